# What teams' own modules ask of hashicorp/aws, in one configuration.
terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

provider "aws" {
  default_tags {
    tags = { team = "ml" }
  }
}

variable "size" {
  type    = number
  default = 1
}

data "aws_availability_zones" "all" {
  state = "available"
  filter {
    name   = "opt-in-status"
    values = ["opt-in-not-required"]
  }
}

data "aws_vpc" "default" {
  default = true
}

data "aws_subnets" "default" {
  filter {
    name   = "vpc-id"
    values = [data.aws_vpc.default.id]
  }
}

data "aws_subnet" "first" {
  availability_zone_id = "use1-az1"
  default_for_az       = true
}

data "aws_ssm_parameter" "image" {
  name = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
}

data "aws_ami" "gpu" {
  most_recent = true
  owners      = ["amazon"]
  filter {
    name   = "name"
    values = ["Deep Learning Base*"]
  }
}

resource "aws_vpc" "main" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
}

resource "aws_subnet" "main" {
  count             = 2
  vpc_id            = aws_vpc.main.id
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
  availability_zone = data.aws_availability_zones.all.names[count.index]
}

resource "aws_security_group" "nodes" {
  name   = "nodes"
  vpc_id = aws_vpc.main.id
  ingress {
    protocol  = "-1"
    from_port = 0
    to_port   = 0
    self      = true
  }
  ingress {
    description = "Serving"
    protocol    = "tcp"
    from_port   = 8000
    to_port     = 8000 + var.size
    cidr_blocks = ["10.0.0.0/24", "10.0.1.0/24"]
  }
  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_security_group" "admin" {
  name = "admin"
}

resource "aws_vpc_security_group_ingress_rule" "ssh" {
  security_group_id = aws_security_group.admin.id
  ip_protocol       = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_ipv4         = "10.0.${var.size}.0/24"
}

resource "aws_placement_group" "near" {
  name     = "near"
  strategy = "cluster"
}

resource "aws_ec2_capacity_reservation" "serving" {
  instance_type           = "p5.48xlarge"
  instance_platform       = "Linux/UNIX"
  availability_zone       = aws_subnet.main[0].availability_zone
  instance_count          = 4
  instance_match_criteria = "targeted"
  placement_group_arn     = aws_placement_group.near.arn
}

resource "aws_launch_template" "serving" {
  name_prefix            = "serving-"
  description            = "Size ${var.size}"
  image_id               = data.aws_ami.gpu.id
  instance_type          = "p5.48xlarge"
  user_data              = base64encode("#!/bin/sh\necho '<${var.size}>'")
  update_default_version = true
  tags                   = { size = var.size }

  iam_instance_profile {
    name = "serving"
  }
  metadata_options {
    http_tokens = "required"
  }
  monitoring {
    enabled = true
  }
  placement {
    group_name = aws_placement_group.near.name
  }
  block_device_mappings {
    device_name = "/dev/xvda"
    ebs {
      volume_size = 500
      encrypted   = true
    }
  }
  dynamic "network_interfaces" {
    for_each = range(12)
    content {
      network_card_index = network_interfaces.value
      interface_type     = "efa"
      security_groups    = [aws_security_group.nodes.id]
    }
  }
  tag_specifications {
    resource_type = "instance"
    tags          = { role = "serving" }
  }
  capacity_reservation_specification {
    capacity_reservation_target {
      capacity_reservation_id = aws_ec2_capacity_reservation.serving.id
    }
  }
}

resource "aws_autoscaling_group" "serving" {
  name                  = "serving"
  min_size              = 0
  max_size              = 8
  desired_capacity      = var.size
  vpc_zone_identifier   = [aws_subnet.main[0].id]
  suspended_processes   = ["AZRebalance"]
  enabled_metrics       = ["GroupInServiceInstances"]
  protect_from_scale_in = true

  launch_template {
    id      = aws_launch_template.serving.id
    version = aws_launch_template.serving.latest_version
  }
  instance_refresh {
    strategy = "Rolling"
  }
  initial_lifecycle_hook {
    name                 = "drain"
    lifecycle_transition = "autoscaling:EC2_INSTANCE_TERMINATING"
  }
  tag {
    key                 = "size"
    value               = var.size
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_schedule" "mornings" {
  autoscaling_group_name = aws_autoscaling_group.serving.name
  scheduled_action_name  = "mornings"
  recurrence             = "0 7 * * MON-FRI"
  time_zone              = "Europe/Paris"
  min_size               = -1
  max_size               = -1
  desired_capacity       = var.size
}

resource "aws_autoscaling_policy" "load" {
  autoscaling_group_name = aws_autoscaling_group.serving.name
  name                   = "load"
  policy_type            = "TargetTrackingScaling"
  target_tracking_configuration {
    target_value = 60
    predefined_metric_specification {
      predefined_metric_type = "ASGAverageCPUUtilization"
    }
  }
}

resource "aws_launch_template" "batch" {
  name     = "batch"
  image_id = data.aws_ssm_parameter.image.insecure_value
}

resource "aws_autoscaling_group" "batch" {
  name                = "batch"
  min_size            = var.size
  max_size            = 8
  vpc_zone_identifier = data.aws_subnets.default.ids
  force_delete        = true

  capacity_reservation_specification {
    capacity_reservation_preference = "capacity-reservations-first"
  }
  mixed_instances_policy {
    launch_template {
      launch_template_specification {
        launch_template_name = aws_launch_template.batch.name
      }
      override {
        instance_type = "g6.xlarge"
      }
      override {
        instance_type = "g5.xlarge"
      }
    }
  }
}

resource "aws_instance" "from_template" {
  launch_template {
    id = aws_launch_template.serving.id
  }
  availability_zone = aws_subnet.main[0].availability_zone
  tags              = { role = "serving" }
  lifecycle {
    # hashicorp/aws reads back the template's user data, and replaces the instance for each new default version.
    ignore_changes = [launch_template, user_data]
  }
}

resource "aws_instance" "admin" {
  ami                    = data.aws_ami.gpu.id
  instance_type          = "g5.xlarge"
  subnet_id              = data.aws_subnet.first.id
  vpc_security_group_ids = [aws_security_group.admin.id]
  user_data              = "#!/bin/sh"
  tags                   = { size = var.size }

  root_block_device {
    volume_size = 100
    encrypted   = true
  }
}
