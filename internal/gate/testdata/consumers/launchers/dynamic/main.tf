# As public modules are written: the plan shows no expression for the target, and only a local for the template.
terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "targets" { type = list(string) }
variable "instance_types" { type = list(string) }

locals {
  template_id = aws_launch_template.this.id
}

resource "aws_launch_template" "this" {
  dynamic "capacity_reservation_specification" {
    for_each = var.targets
    content {
      capacity_reservation_target { capacity_reservation_id = capacity_reservation_specification.value }
    }
  }
}

resource "aws_eks_node_group" "this" {
  cluster_name   = "gpus"
  node_role_arn  = "arn:aws:iam::111111111111:role/node"
  subnet_ids     = ["subnet-1"]
  instance_types = var.instance_types
  launch_template {
    id      = local.template_id
    version = "1"
  }
  scaling_config {
    desired_size = 1
    min_size     = 1
    max_size     = 1
  }
}
