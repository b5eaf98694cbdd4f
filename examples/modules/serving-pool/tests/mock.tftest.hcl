mock_provider "capacity" {
  mock_resource "capacity_reservation" {
    defaults = {
      id         = "cr-00000000000000001"
      arn        = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000001"
      held_count = 4
    }
  }

  mock_resource "capacity_fill" {
    defaults = {
      id               = "fill-00000000000000001"
      held_count       = 3
      shortfall        = 1
      reservation_arns = ["arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000002"]
      reservations = [{
        id                   = "cr-00000000000000002"
        arn                  = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000002"
        availability_zone    = "us-east-1a"
        availability_zone_id = "use1-az1"
        instance_type        = "p5.48xlarge"
        instance_count       = 3
      }]
    }
  }

  mock_resource "capacity_group" {
    defaults = { arn = "arn:aws:resource-groups:us-east-1:111111111111:group/serving" }
  }
}

mock_provider "aws" {
  mock_data "aws_subnet" {
    defaults = { availability_zone = "us-east-1a" }
  }

  mock_resource "aws_launch_template" {
    defaults = { id = "lt-00000000000000001", latest_version = 1 }
  }
}

variables {
  name               = "serving"
  instance_types     = ["p5.48xlarge"]
  availability_zones = ["us-east-1a"]
  instance_count     = 4
  subnet_ids         = ["subnet-00000000000000001"]
  image_id           = "ami-00000000000000001"
}

run "a_zone_with_no_subnet_is_refused" {
  command = plan

  variables {
    availability_zones = ["us-east-1b"]
  }

  expect_failures = [capacity_reservation.this]
}

run "several_types_need_a_fill" {
  command = plan

  variables {
    instance_types = ["p5.48xlarge", "p5en.48xlarge"]
  }

  expect_failures = [capacity_reservation.this]
}

run "a_minimum_above_the_maximum_is_refused" {
  command = plan

  variables {
    min_size = 5
  }

  expect_failures = [aws_autoscaling_group.this]
}

run "a_reservation_is_filled_and_never_exceeded" {
  assert {
    condition     = capacity_group.this.reservation_arns == toset([capacity_reservation.this[0].arn])
    error_message = "The group lacks the reservation."
  }

  assert {
    condition     = aws_autoscaling_group.this.min_size == 4 && aws_autoscaling_group.this.max_size == 4
    error_message = "The Auto Scaling group is not the reservation's size."
  }

  assert {
    condition = alltrue([
      for launcher in [aws_launch_template.this, aws_autoscaling_group.this] :
      launcher.capacity_reservation_specification[0].capacity_reservation_preference == "capacity-reservations-only"
    ])
    error_message = "A launch could fall back to On-Demand."
  }

  assert {
    condition     = aws_launch_template.this.metadata_options[0].http_tokens == "required"
    error_message = "IMDSv1 is allowed."
  }
}

run "a_short_fill_runs_what_it_holds_in_any_of_its_types" {
  variables {
    instance_types = ["p5.48xlarge", "p5en.48xlarge"]
    fill           = {}
  }

  assert {
    condition     = capacity_group.this.reservation_arns == toset(output.reservations[*].arn)
    error_message = "The group lacks the fill's reservations."
  }

  assert {
    condition     = aws_autoscaling_group.this.min_size == 3 && aws_autoscaling_group.this.max_size == 4
    error_message = "The Auto Scaling group should run the 3 that are held, and have room for the fourth."
  }

  assert {
    condition = (
      aws_autoscaling_group.this.mixed_instances_policy[0].launch_template[0].override[*].instance_type
      == tolist(var.instance_types)
    )
    error_message = "The Auto Scaling group cannot launch every type."
  }
}

run "an_autoscaler_may_overflow_by_a_set_number" {
  variables {
    min_size           = 1
    on_demand_overflow = 2
    rolling_update     = {}
    target_group_arns  = ["arn:aws:elasticloadbalancing:us-east-1:111111111111:targetgroup/serving/0000000000000001"]
  }

  assert {
    condition     = aws_autoscaling_group.this.min_size == 1 && aws_autoscaling_group.this.max_size == 6
    error_message = "The Auto Scaling group's limits are wrong."
  }

  assert {
    condition = (
      aws_autoscaling_group.this.capacity_reservation_specification[0].capacity_reservation_preference
      == "capacity-reservations-first"
    )
    error_message = "The reservation is not used first."
  }

  assert {
    condition     = aws_autoscaling_group.this.instance_refresh[0].preferences[0].max_healthy_percentage == 100
    error_message = "A rolling update would need a slot that is not there."
  }

  assert {
    condition     = aws_autoscaling_group.this.health_check_type == "ELB"
    error_message = "The load balancer's health check is ignored."
  }
}
