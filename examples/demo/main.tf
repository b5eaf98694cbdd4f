terraform {
  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
  }
}

provider "capacity" {
  region = "us-east-1"
}

data "capacity_floor" "h100" {
  instance_types = ["p5.48xlarge"]
  unit           = "gpu"
  file           = { path = "usage.csv" }
}

data "capacity_break_even" "quote" {
  on_demand_rate = 3.99
  committed_rate = 3.19
  history        = data.capacity_floor.h100.history
}

resource "capacity_reservation" "serving" {
  name              = "serving"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 4
}

output "break_even_utilization" {
  value = data.capacity_break_even.quote.break_even_utilization
}

output "reservation" {
  value = "${capacity_reservation.serving.id} (${capacity_reservation.serving.state})"
}
