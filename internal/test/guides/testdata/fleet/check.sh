# Adoption buys and cancels nothing, so a new inventory has the same holdings at the same counts.
held() { grep -E '"(id|count|state)":' "$1"; }
capacity inventory --organization --profile platform --format json --output after.json
held inventory.json | grep -q '"cr-'
diff <(held inventory.json) <(held after.json)

# With no profiles, as in a new terminal, the script stops and leaves nothing that could pass for a plan.
mkdir retry && cd retry
if AWS_SHARED_CREDENTIALS_FILE=absent sh ../adopt.sh >log 2>&1; then exit 1; fi
if grep -E 'No changes|Every account' log; then exit 1; fi
test -z "$(find . -name main.tf -o -name plan.json)"
cd ..

# A second run writes the main.tf that is missing, and keeps the others with their edits.
cp serving/main.tf serving.before
rm -r analytics
# The plans were tried above, so a program that does nothing stands in for Terraform.
mkdir idle && ln -s "$(type -P true)" idle/terraform
PATH=$PWD/idle:$PATH sh adopt.sh
cmp serving/main.tf serving.before
test -s analytics/main.tf
