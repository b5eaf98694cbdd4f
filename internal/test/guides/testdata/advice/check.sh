
# With one account's holdings the order is too large, and its file says why before anything else.
capacity advise usage.csv --unit instance --instance-types p5.48xlarge --zones us-east-1a \
  --start 2027-02-01 --duration-days 180 --format hcl >one-account.txt
head -1 one-account.txt | grep -q '^# Warning: Only what this account holds'
grep -q 'Capacity Block for 4 p5.48xlarge' one-account.txt

# An order that is applied needs neither its floor nor the usage file.
terraform apply plan
sed -i.bak '/^data "capacity_floor"/,/^}/d' order-*.tf
rm usage.csv
terraform plan -detailed-exitcode -out plan
terraform show -json plan >plan.json
capacity check plan.json --inventory inventory.json
