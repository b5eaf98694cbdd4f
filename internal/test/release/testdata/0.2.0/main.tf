terraform {
  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
  }
}

provider "capacity" {
  region = "us-east-1"
}

data "capacity_break_even" "stored" {
  on_demand_rate = 3.99
  committed_rate = 3.19
  quantity       = 45
  history        = "h1:eJzsltFK80AQhe__x5jr6c8Yt3HZ5_DKUkrQUAIaQjYFofTdJabWLERpTdyO4fDNTUN32DlzWM6edmXRkKNttSN-_-E3VV5vitI3WfmYk9tTtfxv7OtzVm9zcvbA5Jusbg8lkqSLG1lIci_GiTiRB2J6ybPSk1vdJvxVGWFjeZlyavguCSo17Xdj2_980yFoJceGQX18P6fJVH1Ox7vR-nUc6ry5-vp01SkTtLqwzxidT30G5_rZffpXunSuYF8ysKyr7H1-Omvz8-e-7FBdde9z0lmbn3_lnR_xbsxVZ21-nn7v496Nueqszc_IdXF01uZn5Lo4OmvzM3JdHJ21-Rm5Lo7O2vyMXBdHZ21-Rq6Lo7M2PyPXxdFZm5-R66bTec30VFSe3EoYAAAAAAAAAAAA4E-zPvx7CwAA__8wyAGi"
}

output "from_history" {
  value = [for key in ["utilization", "cost_share", "recommended_quantity", "optimal_quantity"] : data.capacity_break_even.stored[key]]
}

resource "capacity_reservation" "serving" {
  name              = "serving"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 4
  protect_in_use    = true
  tags              = { project = "llm" }
}

resource "capacity_topology" "teams" {
  source_id = capacity_reservation.serving.id
  slices = {
    staging  = { instance_count = 1 }
    research = { instance_count = 2, share_with = ["333333333333"], tags = { team = "research" } }
  }
}

resource "capacity_block" "launch" {
  name            = "launch"
  instance_type   = "p5.48xlarge"
  instance_count  = 16
  duration_days   = 14
  earliest_start  = "2027-02-01T00:00:00Z"
  latest_end      = "2027-02-20T00:00:00Z"
  max_upfront_fee = 900000
}

resource "capacity_future_reservation" "growth" {
  name              = "growth"
  instance_type     = "g6e.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 8
  start_date        = "2027-03-01T00:00:00Z"
  commitment_days   = 28
}

resource "capacity_group" "gpus" {
  name             = "gpus"
  reservation_arns = [capacity_reservation.serving.arn, capacity_future_reservation.growth.arn]
}

resource "capacity_share" "launch" {
  name             = "launch"
  reservation_arns = [capacity_block.launch.arn]
  principals       = ["222222222222"]
}

resource "capacity_reservation" "lender" {
  name              = "lender"
  instance_type     = "g5.xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 2
  tags              = { team = "research" }
}

resource "capacity_loan" "training" {
  source_id      = capacity_reservation.lender.id
  instance_count = 1
}

resource "capacity_share" "partner" {
  name                      = "partner"
  reservation_arns          = [capacity_reservation.lender.arn]
  principals                = ["999999999999"]
  allow_external_principals = true
}

provider "capacity" {
  alias  = "partner"
  region = "us-east-1"
  assume_role {
    role_arn = "arn:aws:iam::999999999999:role/capacity"
  }
}

resource "capacity_share_accepter" "partner" {
  provider  = capacity.partner
  share_arn = capacity_share.partner.arn
}

provider "capacity" {
  alias  = "research"
  region = "us-east-1"
  assume_role {
    role_arn = "arn:aws:iam::333333333333:role/capacity"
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

resource "capacity_fill" "training" {
  name                  = "training"
  instance_types        = ["p4d.24xlarge", "p4de.24xlarge"]
  availability_zone_ids = ["use1-az1", "use1-az2"]
  instance_count        = 6
  min_count             = 2
  keep_trying_for       = "10m"
  tags                  = { team = "research" }
}

resource "capacity_group" "training" {
  name             = "training"
  reservation_arns = capacity_fill.training.reservation_arns
}
