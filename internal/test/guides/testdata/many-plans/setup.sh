capacity sandbox --listen 127.0.0.1:4599 --scenario fleet &
. "$TESTDATA/../roots.sh"

# The plan and the settings of "Count every account".
cp "$TESTDATA/../provider.tf" .
sed 's/p5.48xlarge/p4d.24xlarge/; s/= 10/= 1/' "$TESTDATA/../reservation.tf" >main.tf
terraform init
terraform plan -out plan
terraform show -json plan >plan.json
cat >fleet.yaml <<'END'
capacity:
  floors:
    - {instance_types: [p4d.24xlarge], region: us-east-1, unit: instance, floor: 50, measured_through: "2026-12-30"}
END
