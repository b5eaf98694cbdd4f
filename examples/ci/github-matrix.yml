name: Capacity gate
on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  plan:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write # to log in to AWS with OIDC
    strategy:
      matrix:
        root: [research, serving, training]
    steps:
      - uses: actions/checkout@v5
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false # it would print other text into the JSON
      # Log in to this root's account and install the provider here.
      - working-directory: live/${{ matrix.root }}
        run: terraform init && terraform plan -out plan && terraform show -json plan > plan.json
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.root }}
          path: live/${{ matrix.root }}/plan.json
          retention-days: 1 # a plan holds sensitive values in clear text

  gate:
    needs: plan
    if: ${{ !cancelled() }} # a required check that is skipped counts as passed
    runs-on: ubuntu-latest
    steps:
      - name: Fail if a root has no plan
        if: needs.plan.result != 'success'
        run: exit 1
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v4
        with:
          path: plans
      - uses: terraformprovidercapacity/terraform-provider-capacity/.github/actions/gate@main # pin a commit
        with:
          plan: plans/*/plan.json
          config-dir: live
          settings: capacity.yaml
