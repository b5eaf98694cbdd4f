terraform {
  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
    aws      = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

locals {
  accounts = { production = "111111111111", staging = "222222222222", research = "333333333333" }
}

variable "instances" {
  description = "How the instances are divided. The one that is left stays in the source."
  type        = object({ production = number, staging = number, research = number })
  default     = { production = 10, staging = 2, research = 3 }
}

# Production owns the reservation.
provider "capacity" {
  region = "us-east-1"
}

provider "capacity" {
  alias  = "staging"
  region = "us-east-1"
  assume_role {
    role_arn = "arn:aws:iam::${local.accounts.staging}:role/capacity"
  }
}

provider "capacity" {
  alias  = "research"
  region = "us-east-1"
  assume_role {
    role_arn = "arn:aws:iam::${local.accounts.research}:role/capacity"
  }
}

provider "aws" {
  region = "us-east-1"
  assume_role {
    role_arn = "arn:aws:iam::${local.accounts.research}:role/capacity"
  }
}

resource "capacity_reservation" "h100" {
  name                 = "h100"
  instance_type        = "p5.48xlarge"
  availability_zone_id = "use1-az1"
  instance_count       = 16
}

resource "capacity_topology" "h100" {
  source_id = capacity_reservation.h100.id
  slices = {
    production = { instance_count = var.instances.production }
    staging    = { instance_count = var.instances.staging, share_with = [local.accounts.staging] }
    research   = { instance_count = var.instances.research, share_with = [local.accounts.research] }
  }
}

resource "capacity_group" "production" {
  name             = "h100"
  reservation_arns = [capacity_reservation.h100.arn, capacity_topology.h100.slices["production"].arn]
}

resource "capacity_group" "staging" {
  provider         = capacity.staging
  name             = "h100"
  reservation_arns = [capacity_topology.h100.slices["staging"].arn]
}

resource "capacity_group" "research" {
  provider         = capacity.research
  name             = "h100"
  reservation_arns = [capacity_topology.h100.slices["research"].arn]
}

resource "aws_launch_template" "research" {
  name          = "h100"
  instance_type = "p5.48xlarge"

  capacity_reservation_specification {
    # Without this, a launch that finds the group full runs at On-Demand cost.
    capacity_reservation_preference = "capacity-reservations-only"
    capacity_reservation_target {
      capacity_reservation_resource_group_arn = capacity_group.research.arn
    }
  }
}
