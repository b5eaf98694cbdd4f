# shellcheck shell=bash disable=SC2154 # gate.sh sets work.
# Keeps one comment on the pull request for each job and its plans.

# The token goes in through a file, so that no list of processes shows it.
api() {
  curl --fail --silent --show-error --retry 2 --header @<(printf 'Authorization: Bearer %s' "$TOKEN") \
    --header 'Accept: application/vnd.github+json' "${@:2}" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$1"
}

# What tells this job from the others of its matrix, on one line. It is empty for a job that has no matrix or name.
job_name() {
  jq --null-input --raw-output --arg name "${NAME:-}" --argjson matrix "${MATRIX:-null}" '
    if $name != "" then $name else $matrix // {} | to_entries | sort_by(.key) | map("\(.key): \(.value)") | join(", ") end
    | gsub("[`\\s]+"; " ")'
}

comment() {
  local name key marker stamp id page comments
  name=$(job_name) || return
  key=$(printf '%s\n' "${GITHUB_WORKFLOW:-}" "${GITHUB_JOB:-}" "$name" "$PLAN" "$CONFIG_DIR" | git hash-object --stdin)
  marker="<!-- capacity-gate $key -->"
  # A reusable workflow cannot see its caller's matrix, so its jobs share a marker. A comment that this same run has
  # written is then another job's, and is left alone.
  stamp="<!-- run ${GITHUB_RUN_ID:-}.${GITHUB_RUN_ATTEMPT:-} -->"

  jq --raw-input --slurp --arg head "$marker$stamp" --arg name "$name" '
    {body: ($head + "\n\n" + (if $name == "" then "" else "Job: ` \($name[:200]) `\n\n" end) + .)}
  ' "$1" >"$work/body.json" || return

  for ((page = 1; ; page++)); do
    comments=$(api "$PULL_REQUEST/comments?per_page=100&page=$page") || return
    id=$(jq --arg marker "$marker" --arg stamp "$stamp" --arg author "$COMMENT_AUTHOR" '
      map(select(.user.login == $author and (.body | startswith($marker) and (startswith($marker + $stamp) | not))))
      | first.id // empty' <<<"$comments") || return
    if [[ -n $id ]]; then
      api "comments/$id" --request PATCH --data-binary @"$work/body.json" --output /dev/null
      return
    elif [[ $(jq length <<<"$comments") -lt 100 ]]; then
      api "$PULL_REQUEST/comments" --data-binary @"$work/body.json" --output /dev/null
      return
    fi
  done
}
