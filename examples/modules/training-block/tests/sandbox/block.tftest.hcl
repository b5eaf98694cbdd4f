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
  instance_type      = "p5.48xlarge"
  instance_count     = 2
  duration_days      = 1
  max_upfront_fee    = 5000
  availability_zone  = "us-east-1b"
  image_id           = "ami-00000000000000001"
  abandon_on_destroy = true
}

run "network" {
  module {
    source = "./tests/sandbox/network"
  }
}

run "the_group_waits_for_the_block" {
  variables {
    subnet_ids = run.network.subnet_ids

    # A block cannot be cancelled, and holds its name until it ends.
    name = "training-${run.network.subnet_ids[1]}"
  }

  assert {
    condition     = capacity_block.this.state == "scheduled" && aws_autoscaling_group.this.desired_capacity == 0
    error_message = "The block should be paid for, and the group empty."
  }

  assert {
    condition     = aws_autoscaling_group.this.vpc_zone_identifier == toset([var.subnet_ids[1]])
    error_message = "The Auto Scaling group has a subnet outside the block's zone."
  }

  assert {
    condition     = aws_autoscaling_schedule.scale_out.start_time == output.start_date
    error_message = "The group's next scale-out is not at the block's start."
  }

  assert {
    condition     = aws_autoscaling_schedule.scale_in.start_time == timeadd(output.end_date, "-40m")
    error_message = "The group's next scale-in is not 40 minutes before the block's end."
  }
}
