# A pool that works as it is. Each variable can break it.

variable "zones" {
  type    = set(string)
  default = ["a", "b"]
}

variable "members" {
  type    = set(string)
  default = ["a", "b"]
}

variable "instance_type" { default = "p5.48xlarge" }

resource "capacity_reservation" "zone" {
  for_each          = toset(["a", "b"])
  name              = each.key
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1${each.key}"
  instance_count    = 1
}

resource "capacity_group" "pool" {
  name             = "pool"
  reservation_arns = [for zone in var.members : capacity_reservation.zone[zone].arn]
}

resource "aws_vpc" "pool" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "zone" {
  for_each          = { a = "10.0.1.0/24", b = "10.0.2.0/24" }
  vpc_id            = aws_vpc.pool.id
  cidr_block        = each.value
  availability_zone = "us-east-1${each.key}"
}

resource "aws_launch_template" "pool" {
  image_id      = "ami-0123456789abcdef0"
  instance_type = var.instance_type
  capacity_reservation_specification {
    capacity_reservation_target { capacity_reservation_resource_group_arn = capacity_group.pool.arn }
  }
}

resource "aws_autoscaling_group" "pool" {
  min_size                  = 0
  max_size                  = 2
  wait_for_capacity_timeout = "0"
  vpc_zone_identifier       = [for zone in var.zones : aws_subnet.zone[zone].id]
  launch_template {
    id      = aws_launch_template.pool.id
    version = aws_launch_template.pool.latest_version
  }
}
