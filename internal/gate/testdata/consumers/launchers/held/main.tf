# A reservation of p5.48xlarge in us-east-1a.
terraform {
  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
  }
}

variable "name" { type = string }

resource "capacity_reservation" "this" {
  name              = var.name
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 1
}

output "id" { value = capacity_reservation.this.id }
