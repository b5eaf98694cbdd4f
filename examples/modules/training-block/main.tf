locals {
  subnets_in_zone = [
    for subnet in data.aws_subnet.given : subnet.id if subnet.availability_zone == capacity_block.this.availability_zone
  ]
}

resource "aws_launch_template" "this" {
  name                   = var.name
  update_default_version = true
  image_id               = var.image_id
  instance_type          = var.instance_type
  user_data              = var.user_data == null ? null : base64encode(var.user_data)
  tags                   = var.tags

  # EC2 takes security groups on the instance or on its interfaces, never on both.
  vpc_security_group_ids = var.efa_interfaces == 0 ? var.security_group_ids : null

  instance_market_options {
    market_type = "capacity-block"
  }

  # The target is the block's ID. A block cannot join a group until it starts, which would take a second apply.
  capacity_reservation_specification {
    capacity_reservation_target {
      capacity_reservation_id = capacity_block.this.id
    }
  }

  # Only the first card needs an IP address.
  dynamic "network_interfaces" {
    for_each = range(var.efa_interfaces)
    iterator = card

    content {
      network_card_index    = card.value
      device_index          = card.value == 0 ? 0 : 1
      interface_type        = card.value == 0 ? "efa" : "efa-only"
      security_groups       = var.security_group_ids
      delete_on_termination = true
    }
  }

  metadata_options {
    http_endpoint               = "enabled"
    http_tokens                 = "required"
    http_put_response_hop_limit = var.metadata_hop_limit
  }

  dynamic "iam_instance_profile" {
    for_each = var.instance_profile_name[*]

    content {
      name = iam_instance_profile.value
    }
  }

  dynamic "block_device_mappings" {
    for_each = var.root_volume[*]
    iterator = volume

    content {
      device_name = volume.value.device_name

      ebs {
        volume_type           = "gp3"
        volume_size           = volume.value.size_gib
        iops                  = volume.value.iops
        throughput            = volume.value.throughput
        encrypted             = true
        kms_key_id            = volume.value.kms_key_arn
        delete_on_termination = true
      }
    }
  }

  dynamic "tag_specifications" {
    for_each = ["instance", "volume"]

    content {
      resource_type = tag_specifications.value
      tags          = merge({ Name = var.name }, var.tags)
    }
  }
}

resource "aws_autoscaling_group" "this" {
  name     = var.name
  min_size = 0
  max_size = var.instance_count

  # One subnet keeps the nodes of a job on one network.
  vpc_zone_identifier = [local.subnets_in_zone[0]]

  # A group that is made after the start, as for an imported block, has missed its scheduled action.
  desired_capacity = capacity_block.this.state == "active" ? var.instance_count : 0

  # One failed launch during the wait would taint the group, and the next apply would replace every instance.
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.this.id
    version = aws_launch_template.this.latest_version
  }

  # The launch template tags the instances.
  dynamic "tag" {
    for_each = var.tags

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = false
    }
  }

  lifecycle {
    ignore_changes = [desired_capacity]
  }
}
