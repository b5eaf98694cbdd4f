# The page's files go in a copy of the policies. Any plan will do for conftest, so this one is empty.
cp -R "$CHECKOUT/policies" "$TESTDATA/../provider.tf" .
terraform init
terraform plan -out plan
terraform show -json plan >plan.json
