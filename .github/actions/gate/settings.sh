# shellcheck shell=bash disable=SC2154 # gate.sh sets work, plans and rules.
# Which copy of the settings counts. The author of a pull request can edit its copy, so the base branch's judges the
# plans, and the pull request's is only validated.

# Prints the lines of an input that are not blank, without the space around them.
lines() {
  sed -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//' -e '/^$/d' <<<"$1"
}

# Runs `capacity check` with the settings and the policy under a directory, which ends in a slash or is empty.
check_by() {
  local dir=$1 path command=(capacity check)
  while IFS= read -r path; do
    command+=("--settings=$dir$path")
  done < <(lines "$SETTINGS")
  "${command[@]}" ${POLICY:+"--policy=$dir$POLICY"} "${@:2}" | as_in_repository "$dir"
}

# Takes a directory off the paths in a report, in which Markdown may have escaped it.
as_in_repository() {
  jq --raw-input --raw-output --arg dir "$1" '
    def without($text): split($text) | join("");
    if $dir == "" then . else without("file://" + $dir) | without($dir) | without($dir | gsub("_"; "\\_")) end'
}

rule_paths() {
  lines "$SETTINGS"$'\n'"$POLICY"
}

# Copies a commit's settings and policy to a directory. What the commit lacks is left for capacity to report.
# `git archive` would leave out what .gitattributes marks export-ignore, as it often does .github/.
extract() {
  local commit=$1 dir=$2 path
  mkdir "$dir"
  while IFS= read -r path; do
    GIT_INDEX_FILE=$work/index git --work-tree="$dir" restore --source="$commit" -- "$path" || true
  done < <(rule_paths)
}

# Sets `base` and `proposed` to the directories of the two copies, `tip` to the base branch's commit, and `fork` to
# what the pull request changes.
fetch_base() {
  local depth=''
  # --depth would make a full clone shallow for the steps after this one.
  [[ $(git rev-parse --is-shallow-repository) == false ]] || depth=1
  git fetch --quiet --no-tags ${depth:+--depth=1} origin "refs/heads/${BASE_REF#refs/heads/}"
  tip=$(git rev-parse FETCH_HEAD)
  # A shallow clone has no history, but GitHub checks out the pull request merged into the tip.
  fork=$(git merge-base "$tip" HEAD) || fork=$tip
  base=$work/base/
  proposed=$work/proposed/
  extract "$tip" "$base"
}

base_lacks_files() {
  local path
  while IFS= read -r path; do
    [[ -e $base$path ]] || return 0
  done < <(rule_paths)
  return 1
}

changes_the_rules() {
  local path
  while IFS= read -r path; do
    git diff --quiet "$fork" HEAD -- "$path" || return 0
  done < <(rule_paths)
  return 1
}

changes_only_settings() {
  local path others=(':(top)')
  while IFS= read -r path; do
    others+=(":(exclude,literal)$path")
  done < <(lines "$SETTINGS"; committed_inventories)
  git diff --quiet "$fork" HEAD -- "${others[@]}"
}

# Validates the pull request's copy, with a report in a format. A policy with no settings is tried on the defaults.
validate_proposal() {
  local defaults=
  if [[ -z $SETTINGS ]]; then
    defaults=$work/defaults.yaml
    echo "capacity: {}" >"$defaults"
  fi
  check_by "$proposed" --settings-only ${defaults:+"--settings=$defaults"} --format="$1"
}

proposal_is_valid() {
  extract HEAD "$proposed"
  validate_proposal text >"$work/validation.txt" 2>&1
}

refuse_proposal() {
  validate_proposal github || true
  {
    printf '**Failed: this pull request breaks the settings or the policy.** Once merged, it would block the others.\n\n'
    # Indented, it is code whatever it holds. The report that follows leaves this much of a comment's limit.
    jq --raw-input --slurp --raw-output '("\n" + . | gsub("\r?\n|\r"; "\n    "))[1:4000]' "$work/validation.txt"
    printf '\nBy the settings of the base branch:\n\n'
  } >"$work/note.md"
}

# Such a pull request buys nothing, so letting it through relaxes no rule. It could otherwise never merge.
proposal_only_repairs() {
  changes_only_settings || return 1
  capacity check --additions ${POLICY:+"--policy=$proposed$POLICY"} -- "${plans[@]}" >/dev/null 2>&1 || return 1
  check_by "$proposed" ${inventories[@]+"${inventories[@]}"} -- "${plans[@]}" >/dev/null
}

refer_to_reviewers() {
  local reason="It changes nothing but the settings and adds no commitment, and the base branch's settings refuse it."
  echo "::notice title=capacity settings::This pull request goes to the settings' reviewers. $reason"
  printf "**This pull request goes to the settings' reviewers.** %s Once it is merged, the gate will say:\n\n" \
    "$reason" >"$work/note.md"
}

# An author who has pasted the printed waiver would otherwise get the same denial again, with no reason.
explain_unmerged_proposal() {
  local reason="This pull request's changes to the settings or the policy count only once they are merged."
  local remedy="Merge them first, in a pull request that changes nothing else and whose plans add no commitment."
  echo "::notice title=capacity settings::$reason $remedy"
  printf '**%s** %s\n\n' "$reason" "$remedy" >"$work/note.md"
}
