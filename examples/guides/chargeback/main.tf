terraform {
  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
  }
}

provider "capacity" {
  region = "us-east-1"
}

provider "capacity" {
  alias  = "research"
  region = "us-east-1"
  assume_role {
    role_arn = "arn:aws:iam::333333333333:role/terraform"
  }
}

resource "capacity_reservation" "gpus" {
  name              = "gpus"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 6
  tags              = { project = "llm", team = "platform" }
}

resource "capacity_topology" "teams" {
  source_id = capacity_reservation.gpus.id
  slices = {
    research = {
      instance_count = 2
      share_with     = ["333333333333"]
      tags           = { team = "research" } # and project = "llm", from the source
    }
  }
}

resource "capacity_billing_assignment" "research" {
  reservation_id = capacity_topology.teams.slices["research"].id
  account_id     = "333333333333"
}

resource "capacity_billing_accepter" "research" {
  provider       = capacity.research
  reservation_id = capacity_billing_assignment.research.reservation_id
}
