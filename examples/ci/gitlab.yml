# For an image that has terraform, git and capacity.
capacity-gate:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0 # the diff needs the commit that the branch started from
  script:
    - capacity check --settings-only --settings capacity.yaml
    - terraform init
    - terraform plan -out plan
    - terraform show -json plan > plan.json
    # The target branch's settings judge, except where a merge request changes nothing else and adds nothing.
    - git fetch origin "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - |
      if git diff --quiet "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD -- ':!capacity.yaml' &&
        capacity check plan.json --additions; then
        cp capacity.yaml judging.yaml
      else
        git show FETCH_HEAD:capacity.yaml > judging.yaml
      fi
    - capacity check plan.json --settings judging.yaml --format markdown > capacity.md || true
    - capacity check plan.json --settings judging.yaml
  artifacts:
    when: always
    expose_as: Capacity gate
    paths: [capacity.md]
