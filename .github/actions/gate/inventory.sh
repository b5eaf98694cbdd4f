# shellcheck shell=bash disable=SC2154,SC2034 # gate.sh sets the variables, and reads what is set here.
# Which copy of an inventory counts. One that an earlier step wrote is taken as it is. The author of a pull request
# can edit one that is committed, so the base branch's copy of that is taken.

# Sets `inventories` to the flags for the copies that count, and `proposed_inventories` to those for the job's own.
find_inventories() {
  local path
  inventories=()
  proposed_inventories=()
  while IFS= read -r path; do
    proposed_inventories+=("--inventory=$path")
    if [[ -n $rules ]] && is_as_committed "$path" && copy_from_base "$path"; then
      path=$base_inventories$path
    fi
    inventories+=("--inventory=$path")
  done < <(lines "${INVENTORY:-}")
}

is_as_committed() {
  git ls-files --error-unmatch -- "$1" >/dev/null 2>&1 && git diff --quiet HEAD -- "$1"
}

committed_inventories() {
  local path
  while IFS= read -r path; do
    ! is_as_committed "$path" || echo "$path"
  done < <(lines "${INVENTORY:-}")
}

copy_from_base() {
  mkdir -p "$(dirname "$base_inventories$1")"
  git show "$tip:./$1" >"$base_inventories$1" 2>/dev/null
}

# A pull request that only replaces a broken inventory buys nothing, and could otherwise never merge.
only_repairs_inventories() {
  [[ ${inventories[*]-} != "${proposed_inventories[*]-}" ]] || return 1
  changes_only_settings || return 1
  capacity check --additions ${POLICY:+"--policy=$rules$POLICY"} -- "${plans[@]}" >/dev/null 2>&1 || return 1
  check_by "$rules" "${proposed_inventories[@]}" -- "${plans[@]}" >/dev/null
}

refer_inventories_to_reviewers() {
  local reason="It replaces an inventory by which the plans fail, and adds no commitment."
  echo "::notice title=capacity inventory::This pull request goes to the settings' reviewers. $reason"
  printf "**This pull request goes to the settings' reviewers.** %s Once it is merged, the gate will say:\n\n" \
    "$reason" >"$work/note.md"
}
