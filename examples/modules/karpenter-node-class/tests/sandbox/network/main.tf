# Subnets for the test, in two zones.

terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }

    # OpenTofu hands every provider of a test file to each module that it runs.
    capacity = { source = "terraformprovidercapacity/capacity" }
  }
}

resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "this" {
  count = 2

  vpc_id            = aws_vpc.this.id
  availability_zone = ["us-east-1a", "us-east-1b"][count.index]
  cidr_block        = cidrsubnet(aws_vpc.this.cidr_block, 8, count.index)
}

output "subnet_ids" {
  value = aws_subnet.this[*].id
}
