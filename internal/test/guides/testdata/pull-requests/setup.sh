# The root already holds 6 instances when the gate is turned on.
cp "$TESTDATA/../provider.tf" "$TESTDATA/../serving.tf" .
terraform init
terraform apply -auto-approve
