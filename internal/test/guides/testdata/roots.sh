# Makes three roots that each reserve 10 instances, both as plain Terraform and as Terragrunt units.
shared=$CHECKOUT/internal/test/guides/testdata
for root in live/research live/serving live/training modules/gpu; do
  mkdir -p $root
  cp "$shared/provider.tf" "$shared/reservation.tf" $root
done
for root in live/*; do
  mkdir $root/gpu
  echo 'terraform { source = "../../../modules/gpu" }' >$root/gpu/terragrunt.hcl
done
PATH=$shared:$PATH
