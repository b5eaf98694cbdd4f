cp "$TESTDATA/../provider.tf" "$CHECKOUT/examples/resources/capacity_reservation/resource.tf" .
terraform init
