terraform {
  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
  }
}

variable "instances" {
  type    = number
  default = 4
}

data "capacity_floor" "h100" {
  instance_types = ["p5.48xlarge"]
  unit           = "instance"
  file           = { path = "usage.csv" }
}

resource "capacity_reservation" "serving" {
  name              = "serving"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = var.instances

  lifecycle {
    precondition {
      condition     = var.instances <= data.capacity_floor.h100.floor
      error_message = "That is above the floor."
    }
  }
}

resource "capacity_topology" "serving" {
  source_id = capacity_reservation.serving.id
  slices = {
    research = { instance_count = 1, share_with = ["333333333333"] }
  }
}

resource "capacity_loan" "spare" {
  source_id      = capacity_reservation.serving.id
  instance_count = 1
}

resource "capacity_future_reservation" "growth" {
  name              = "growth"
  instance_type     = "g6e.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 8
  start_date        = "2027-03-01T00:00:00Z"
  commitment_days   = 28
}

resource "capacity_block" "launch" {
  name            = "launch"
  instance_type   = "p5.48xlarge"
  instance_count  = 2
  duration_days   = 14
  max_upfront_fee = 30000
}

resource "capacity_fill" "batch" {
  name               = "batch"
  instance_types     = ["p4d.24xlarge"]
  availability_zones = ["us-east-1a", "us-east-1b"]
  instance_count     = 8
}

resource "capacity_share" "launch" {
  name             = "launch"
  reservation_arns = [capacity_block.launch.arn]
  principals       = ["222222222222"]
}

resource "capacity_group" "gpus" {
  name = "gpus"
  reservation_arns = setunion(capacity_fill.batch.reservation_arns, [
    capacity_reservation.serving.arn,
    capacity_loan.spare.arn,
    capacity_future_reservation.growth.arn,
    capacity_block.launch.arn,
  ])
}
