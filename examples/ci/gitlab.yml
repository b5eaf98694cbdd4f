# For an image that has terraform, git and capacity.
capacity-gate:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - terraform init && terraform plan -out plan && terraform show -json plan > plan.json
    - git fetch --depth=1 origin "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git show FETCH_HEAD:capacity.yaml > /tmp/capacity.yaml
    - capacity check plan.json --settings /tmp/capacity.yaml --format markdown > capacity.md || true
    - capacity check plan.json --settings /tmp/capacity.yaml
  artifacts:
    when: always
    expose_as: Capacity gate
    paths: [capacity.md]
