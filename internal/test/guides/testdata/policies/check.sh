# The sample rule fires on the failing example of its page, and not on the passing one.
example() {
  sed -n "/^## $1/,/^\`\`\`\$/p" policies/capacity_gate/rules/endless.md | grep -v '^##\|^```'
}
example Given >capacity.yaml
for side in Fails Passes; do
  example $side >main.tf
  terraform plan -out plan
  terraform show -json plan >$side.json
done
conftest test --no-color -p policies --data capacity.yaml Fails.json Passes.json >findings
grep 'Fails.json.*\[endless\].*600 instances' findings
if grep 'Passes.json.*\[endless\]' findings; then exit 1; fi
