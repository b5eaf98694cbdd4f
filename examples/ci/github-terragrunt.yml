name: Capacity gate
on: pull_request

permissions:
  contents: read
  id-token: write # to log in to AWS with OIDC
  pull-requests: write

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      # Install Terragrunt, Terraform and the provider, and log in to your cloud, here.
      - name: Plan every unit
        run: terragrunt run --all --working-dir live --out-dir "$RUNNER_TEMP/plans" --json-out-dir "$PWD/plans" -- plan
      - uses: terraformprovidercapacity/terraform-provider-capacity/.github/actions/gate@main # pin a commit
        with:
          plan: plans/**/tfplan.json
          config-dir: live
          settings: capacity.yaml
