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
  history        = "h1:eJzskjFqw0AQRfscY-tvsdqZkS2dI1WMMSJRoSLCWEplfPcwQiFit00T-DwXZhk-D_Qe4Wsal9CFgPXffL0N9-s4zUs_vQ-hezwR5qW_-0mKqTnE9lDXrzF26-8tIHwO_TSH7iwJIhCFGKSBHCuDnCAtNEJraIIKVCuDGrSBHqEnaAuLsLoyWIIJTGGGnzUf2fb2az6y7e3X_Hnb269Vv3v7NX_O7aB-XdjBkgvmdpB1O7eD-nVhB219JLeD-HVhB_Hrwg7a-HNuBxPfzu0gfl3YQf26sINFH8ntIH5d2EH9urCD-pcv7GD-LQs7dsJO2Ak7YSfshJ2wE3bCTtgJO2En7ISdsBN2wk7YCTthJ-yEnbATdvLHnVwQPsbbHLpzBCGEEEIIIYQQQsi_5vJ8-Q4AAP__c0984Q"
}

output "from_history" {
  value = [for key in ["utilization", "cost_share", "recommended_quantity", "optimal_quantity"] : data.capacity_break_even.stored[key]]
}

resource "capacity_reservation" "serving" {
  name              = "serving"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 4
}

resource "capacity_topology" "teams" {
  source_id = capacity_reservation.serving.id
  slices = {
    staging  = { instance_count = 1 }
    research = { instance_count = 2, share_with = ["333333333333"] }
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
