# This buys capacity, so it runs only in the sandbox's account. The module's README says how to start the sandbox.

provider "capacity" {
  region              = "us-east-1"
  allowed_account_ids = ["111111111111"]
}

provider "aws" {
  region              = "us-east-1"
  allowed_account_ids = ["111111111111"]
}

variables {
  name               = "serving-fill"
  instance_types     = ["p5.48xlarge", "p5en.48xlarge"]
  availability_zones = ["us-east-1b", "us-east-1a"]
  instance_count     = 2
  fill               = {}
  image_id           = "ami-00000000000000001"
}

run "network" {
  module {
    source = "./tests/sandbox/network"
  }
}

run "the_pool_launches_where_the_fill_found_capacity" {
  variables {
    subnet_ids = run.network.subnet_ids
  }

  assert {
    condition     = capacity_group.this.member_arns == toset(output.reservations[*].arn)
    error_message = "The fill's reservations have not joined the group."
  }

  assert {
    condition     = aws_autoscaling_group.this.vpc_zone_identifier == toset([var.subnet_ids[1]])
    error_message = "The Auto Scaling group has a subnet in a zone where nothing is held."
  }

  assert {
    condition     = aws_autoscaling_group.this.desired_capacity == 2
    error_message = "The Auto Scaling group does not run what is held."
  }
}
