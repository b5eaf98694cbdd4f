name: Capacity gate
on:
  pull_request:
  schedule:
    - cron: "17 6 * * 1" # fails when demand has fallen below what you hold

permissions:
  contents: read
  id-token: write # to log in to AWS with OIDC
  pull-requests: write

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false # it would print other text into plan.json
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: arn:aws:iam::111111111111:role/capacity-plan
          aws-region: us-east-1
      # Install the provider here.
      - run: terraform init && terraform plan -out plan && terraform show -json plan > plan.json
      - uses: terraformprovidercapacity/terraform-provider-capacity/.github/actions/gate@main # pin a commit
        with:
          plan: plan.json
          settings: capacity.yaml # read from the base branch
          # inventory: inventory.json # what every account holds, from capacity inventory --format json
