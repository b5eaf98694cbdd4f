#!/usr/bin/env bash
# Judges the plans in $PLAN, and reports in annotations, the job's summary and one comment.
# action.yml sets the variables. The helpers are written for the bash 3 of macOS too.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=.github/actions/gate/settings.sh
source "$here/settings.sh"
# shellcheck source=.github/actions/gate/inventory.sh
source "$here/inventory.sh"
# shellcheck source=.github/actions/gate/comment.sh
source "$here/comment.sh"

work=$(mktemp -d "$RUNNER_TEMP/capacity.XXXXXX")
base_inventories=$work/inventories/
: >"$work/note.md"

# Sets `plans` from the lines of $PLAN. A pattern that matches nothing is kept, so that the report names it.
find_plans() {
  local line IFS=$'\n'
  plans=()
  while read -r line; do
    if [[ -e $line ]]; then
      plans+=("$line")
    else
      [[ $line != *'**'* ]] || shopt -s globstar
      # shellcheck disable=SC2206 # The line is a pattern, and IFS keeps its spaces.
      plans+=($line)
    fi
  done < <(lines "$PLAN")
  # With no plan at all, capacity would validate the settings and pass.
  [[ ${#plans[@]} -gt 0 ]] || plans=("")
}

# Prints the report in a format, by the settings in $rules.
judge() {
  check_by "$rules" --format="$1" ${CONFIG_DIR:+"--config-dir=$CONFIG_DIR"} \
    ${inventories[@]+"${inventories[@]}"} -- "${plans[@]}" | as_in_repository "$base_inventories"
}

find_plans
status=0
rules=
if [[ -n $BASE_REF && -n $SETTINGS$POLICY${INVENTORY:-} ]]; then
  fetch_base
  rules=$base
fi
find_inventories
judge markdown >"$work/report.md" || status=$?

if [[ $status != 0 ]] && only_repairs_inventories; then
  refer_inventories_to_reviewers
  inventories=("${proposed_inventories[@]}")
  judge markdown >"$work/report.md"
  status=0
fi

if [[ -n $rules ]] && changes_the_rules; then
  if ! proposal_is_valid; then
    refuse_proposal
    status=2
  elif [[ $status != 0 ]] && proposal_only_repairs; then
    refer_to_reviewers
    rules=$proposed
    judge markdown >"$work/report.md"
    status=0
  elif [[ $status != 0 ]]; then
    explain_unmerged_proposal
  fi
fi
if [[ $status != 0 && -n $rules ]] && base_lacks_files; then
  echo "::error::The base branch lacks the settings or the policy directory." \
    "Merge them first, in a pull request of their own."
fi

cat "$work/note.md" "$work/report.md" >"$work/comment.md"
cat "$work/comment.md" >>"$GITHUB_STEP_SUMMARY"
judge github || true
judge sarif >"$work/capacity.sarif" || true
echo "sarif=$work/capacity.sarif" >>"$GITHUB_OUTPUT"

if [[ -n $PULL_REQUEST && -n $TOKEN ]]; then
  comment "$work/comment.md" || echo "::warning::Could not comment." \
    "The job needs pull-requests: write, which a fork's does not get. The report is in the job's summary."
fi

# Nobody reads a scheduled run that passes, and no change of code says that demand has fallen.
if [[ $status == 0 && $GITHUB_EVENT_NAME == schedule ]] &&
  judge json | jq --exit-status 'any(.findings[]; .rule == "over_committed")' >/dev/null; then
  echo "::error::A pool is above its floor. Shrink it, or waive over_committed."
  status=1
fi
exit "$status"
