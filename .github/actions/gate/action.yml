name: Capacity gate
description: Deny Terraform plans that commit above the usage floor or leave a reservation untargeted.
inputs:
  plan:
    description: The output of `terraform show -json`. Several paths or patterns, one a line, are judged together.
    default: plan.json
  settings:
    description: The reviewers' settings, from the top of the repository. Several, one a line, are merged. A pull request is judged by its base branch's. Empty for none.
    default: capacity.yaml
  inventory:
    description: Files of `capacity inventory --format json`, one a line, whose holdings count too. One that is committed is read from the base branch.
    default: ""
  policy:
    description: A directory of your team's own rules, also read from the base branch.
    default: ""
  config-dir:
    description: The root module's directory, or a tree of them, for annotations. The default is each plan's.
    default: ""
  name:
    description: What tells this job's comment from another's. The default is the job's matrix values.
    default: ""
  token:
    description: A token that may write to pull requests. Empty for no comment.
    default: ${{ github.token }}
  comment-author:
    description: The login that the token comments as.
    default: github-actions[bot]
outputs:
  sarif:
    description: The path of the findings in SARIF.
    value: ${{ steps.gate.outputs.sarif }}
runs:
  using: composite
  steps:
    - name: Build capacity, unless it is installed
      shell: bash
      run: |
        command -v capacity && exit
        GOTOOLCHAIN=auto go build -C "$GITHUB_ACTION_PATH/../../.." -o "$RUNNER_TEMP/capacity-bin/capacity" .
        echo "$RUNNER_TEMP/capacity-bin" >>"$GITHUB_PATH"
    - name: Judge the plans
      id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/gate.sh"'
      env:
        PLAN: ${{ inputs.plan }}
        SETTINGS: ${{ inputs.settings }}
        INVENTORY: ${{ inputs.inventory }}
        POLICY: ${{ inputs.policy }}
        CONFIG_DIR: ${{ inputs.config-dir }}
        NAME: ${{ inputs.name }}
        MATRIX: ${{ toJSON(matrix) }}
        TOKEN: ${{ inputs.token }}
        COMMENT_AUTHOR: ${{ inputs.comment-author }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        BASE_REF: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_ref }}
