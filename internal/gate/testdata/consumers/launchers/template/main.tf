terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "reservation_id" { type = string }
variable "instance_type" { default = "p5.48xlarge" }

resource "aws_launch_template" "this" {
  instance_type = var.instance_type
  capacity_reservation_specification {
    capacity_reservation_target { capacity_reservation_id = var.reservation_id }
  }
}

output "id" { value = aws_launch_template.this.id }
