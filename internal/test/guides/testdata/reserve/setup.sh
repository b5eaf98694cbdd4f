cp "$TESTDATA/../provider.tf" main.tf
terraform init
