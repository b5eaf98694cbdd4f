# The model-based test at full size, on sequences that no earlier run has played.
name: Sequences
on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: The first seed, to replay a run. Leave it empty for a new one.

permissions:
  contents: read

jobs:
  sequences:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: .ci/sequences
        env:
          SEED: ${{ inputs.seed }}
