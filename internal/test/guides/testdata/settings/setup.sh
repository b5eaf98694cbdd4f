cp "$TESTDATA/../provider.tf" "$TESTDATA/../serving.tf" .
terraform init
terraform plan -out plan
terraform show -json plan >plan.json
bash "$TESTDATA/../bill.sh" >bill.csv
