terraform {
  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
  }
}

resource "capacity_topology" "serving" {
  source_id = "cr-0123456789abcdef0"
  slices = {
    research = { instance_count = 1, share_with = ["333333333333"] }
  }
}

resource "capacity_group" "research" {
  name             = "research"
  reservation_arns = [capacity_topology.serving.slices["research"].arn]
}
