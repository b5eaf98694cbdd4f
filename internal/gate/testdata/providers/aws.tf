resource "aws_bedrock_provisioned_model_throughput" "over" {
  provisioned_model_name = "over"
  model_arn              = "arn:aws:bedrock:us-east-1::foundation-model/amazon.nova-pro-v1:0"
  commitment_duration    = "SixMonths"
  model_units            = 3
}

resource "aws_savingsplans_savings_plan" "over" {
  savings_plan_offering_id = "00000000-0000-4000-8000-000000000000"
  commitment               = "100.5"
}

# One host holds two of these instances.
resource "aws_ec2_host" "over" {
  instance_type     = "m5.12xlarge"
  availability_zone = "us-east-1a"
}
