mock_provider "capacity" {
  mock_resource "capacity_block" {
    defaults = {
      id               = "cr-00000000000000003"
      arn              = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000003"
      state            = "scheduled"
      start_date       = "2027-02-01T11:30:00Z"
      end_date         = "2027-02-15T11:30:00Z"
      termination_date = "2027-02-15T11:00:00Z"
    }
  }
}

mock_provider "aws" {
  mock_data "aws_subnet" {
    defaults = { availability_zone = "us-east-1a" }
  }

  mock_data "aws_availability_zones" {
    defaults = { region = "us-east-1", names = ["us-east-1a", "us-east-1b"] }
  }

  mock_resource "aws_launch_template" {
    defaults = { id = "lt-00000000000000001", latest_version = 1 }
  }
}

variables {
  name              = "training"
  instance_type     = "p5.48xlarge"
  instance_count    = 2
  duration_days     = 14
  max_upfront_fee   = 30000
  availability_zone = "us-east-1a"
  subnet_ids        = ["subnet-00000000000000001"]
  image_id          = "ami-00000000000000001"
}

run "a_zone_with_no_subnet_is_refused" {
  command = plan

  variables {
    availability_zone = "us-east-1b"
  }

  expect_failures = [capacity_block.this]
}

run "any_zone_needs_a_subnet_in_each" {
  command = plan

  variables {
    availability_zone = null
  }

  expect_failures = [capacity_block.this]
}

run "a_first_plan_passes" {
  command = plan

  assert {
    condition     = aws_launch_template.this.instance_market_options[0].market_type == "capacity-block"
    error_message = "A block refuses a launch without its market type."
  }
}

run "the_group_follows_the_block" {
  assert {
    condition = (
      aws_launch_template.this.capacity_reservation_specification[0].capacity_reservation_target[0]
      .capacity_reservation_id == output.reservation_id
    )
    error_message = "The launch template does not target the block."
  }

  assert {
    condition     = aws_autoscaling_group.this.desired_capacity == 0
    error_message = "The group would launch before the block starts."
  }

  assert {
    condition     = aws_autoscaling_schedule.scale_out.recurrence == "30 11 1 2 *"
    error_message = "The group does not scale out at the start."
  }

  assert {
    condition     = aws_autoscaling_schedule.scale_in.recurrence == "50 10 15 2 *"
    error_message = "The group does not scale in 10 minutes before AWS terminates the instances."
  }
}

run "each_network_card_gets_an_adapter" {
  variables {
    efa_interfaces     = 4
    security_group_ids = ["sg-00000000000000001"]
  }

  assert {
    condition = (
      aws_launch_template.this.network_interfaces[*].interface_type
      == tolist(["efa", "efa-only", "efa-only", "efa-only"])
    )
    error_message = "The first card should have an IP address, and the others none."
  }

  assert {
    condition     = aws_launch_template.this.network_interfaces[3].security_groups == toset(var.security_group_ids)
    error_message = "An adapter lacks the security groups."
  }
}
