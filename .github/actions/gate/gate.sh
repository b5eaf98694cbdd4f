#!/usr/bin/env bash
# Judges $PLAN, and reports in annotations, the job's summary and one comment. action.yml sets the variables.
set -euo pipefail
work=$(mktemp -d "$RUNNER_TEMP/capacity.XXXXXX")

# The author of a pull request can edit its copy of the settings, so only the base branch's count.
trusted=
if [[ -n $BASE_REF && -n $SETTINGS$POLICY ]]; then
  trusted=$work/base/
  mkdir "$trusted"
  # --depth would make a full clone shallow for the steps after this one.
  depth=
  [[ $(git rev-parse --is-shallow-repository) == false ]] || depth=1
  git fetch --quiet --no-tags ${depth:+--depth=1} origin "refs/heads/${BASE_REF#refs/heads/}"
  git archive --output="$work/base.tar" FETCH_HEAD -- ${SETTINGS:+"$SETTINGS"} ${POLICY:+"$POLICY"} || {
    echo "::error::The base branch lacks the settings or the policy directory. Merge them first, in a pull request of their own."
    exit 2
  }
  tar -xf "$work/base.tar" -C "$trusted"
fi

judge() {
  capacity check --format="$1" ${SETTINGS:+"--settings=$trusted$SETTINGS"} ${POLICY:+"--policy=$trusted$POLICY"} ${CONFIG_DIR:+"--config-dir=$CONFIG_DIR"} -- "$PLAN"
}

# judge, with the paths of the base branch's files as the repository has them.
located() {
  local report
  report=$(judge "$1") || true
  report=${report//"file://${trusted:-$work}"/}
  printf '%s\n' "${report//"${trusted:-$work}"/}"
}

# The token goes in through a file, so that no list of processes shows it.
api() {
  curl --fail --silent --show-error --retry 2 --header @<(printf 'Authorization: Bearer %s' "$TOKEN") \
    --header 'Accept: application/vnd.github+json' "${@:2}" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$1"
}

comment() {
  local marker id page comments
  # Each plan of a repository has its own comment.
  marker="<!-- capacity-gate $(printf '%s' "$PLAN $CONFIG_DIR" | git hash-object --stdin) -->"
  jq --raw-input --slurp --arg marker "$marker" '{body: ($marker + "\n" + .)}' "$work/comment.md" >"$work/body.json" || return
  for ((page = 1; ; page++)); do
    comments=$(api "$PULL_REQUEST/comments?per_page=100&page=$page") || return
    id=$(jq --arg marker "$marker" --arg author "$COMMENT_AUTHOR" 'first(.[] | select(.user.login == $author and (.body | startswith($marker))) | .id)' <<<"$comments")
    if [[ -n $id ]]; then
      api "comments/$id" --request PATCH --data-binary @"$work/body.json" --output /dev/null
      return
    elif [[ $(jq length <<<"$comments") -lt 100 ]]; then
      api "$PULL_REQUEST/comments" --data-binary @"$work/body.json" --output /dev/null
      return
    fi
  done
}

status=0
judge markdown >"$work/comment.md" || status=$?
cat "$work/comment.md" >>"$GITHUB_STEP_SUMMARY"
located github
located sarif >"$work/capacity.sarif"
echo "sarif=$work/capacity.sarif" >>"$GITHUB_OUTPUT"

if [[ -n $PULL_REQUEST && -n $TOKEN ]]; then
  comment || echo "::warning::Could not comment. The job needs pull-requests: write, which a fork's does not get. The report is in the job's summary."
fi

# Nobody reads a scheduled run that passes, and no change of code says that demand has fallen.
if [[ $status == 0 && $GITHUB_EVENT_NAME == schedule ]] && judge json | jq --exit-status 'any(.findings[]; .rule == "over_committed")' >/dev/null; then
  echo "::error::A pool is above its floor. Shrink it, or waive over_committed."
  status=1
fi
exit "$status"
