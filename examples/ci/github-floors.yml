name: Refresh the floors
on:
  schedule:
    - cron: "23 5 * * *" # a floor is trusted for seven days from the end of its data
  workflow_dispatch:

permissions:
  contents: write
  # id-token: write # if you log in to AWS with OIDC
  pull-requests: write

concurrency: capacity-floors

jobs:
  floors:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      # Install capacity here. Then fetch usage.csv, or log in to AWS and measure with --capacity-manager instead.
      - name: Measure
        run: capacity floor usage.csv --all-pools --update capacity.yaml >"$RUNNER_TEMP/floors.txt"
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: capacity-floors
        run: |
          git add capacity.yaml
          if git diff --cached --quiet; then
            exit
          fi
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message 'Refresh the usage floors'
          git push --quiet --force origin "HEAD:refs/heads/$BRANCH"

          # An indented block shows the table as text. GitHub takes a body of up to 65,536 characters.
          sed 's/^/    /' "$RUNNER_TEMP/floors.txt" | head -c 60000 >"$RUNNER_TEMP/body.md"
          open=$(gh pr list --head "$BRANCH" --json number,isCrossRepository \
            --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          if [ -n "$open" ]; then
            gh pr edit "$open" --body-file "$RUNNER_TEMP/body.md"
          else
            gh pr create --head "$BRANCH" --title 'Refresh the usage floors' --body-file "$RUNNER_TEMP/body.md"
          fi
