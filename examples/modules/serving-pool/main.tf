locals {
  held_count = one(concat(capacity_reservation.this[*].held_count, capacity_fill.this[*].held_count))

  # It follows what was asked for. If it followed what is held, a reservation's end would terminate the instances.
  max_size = var.instance_count + var.on_demand_overflow

  # Auto Scaling spreads launches over its zones, so it gets only those in which a fill holds something.
  filled_zones = [for held in flatten(capacity_fill.this[*].reservations) : held.availability_zone]
  launch_zones = coalescelist(local.filled_zones, var.availability_zones)
  launch_subnets = [
    for subnet in data.aws_subnet.given : subnet.id if contains(local.launch_zones, subnet.availability_zone)
  ]

  reserved_only = var.on_demand_overflow == 0
}

resource "aws_launch_template" "this" {
  name                   = var.name
  update_default_version = true
  image_id               = var.image_id
  instance_type          = var.instance_types[0]
  vpc_security_group_ids = var.security_group_ids
  user_data              = var.user_data == null ? null : base64encode(var.user_data)
  tags                   = var.tags

  # With a target alone, a launch that finds the group full runs On-Demand and reports nothing.
  capacity_reservation_specification {
    capacity_reservation_preference = local.reserved_only ? "capacity-reservations-only" : null

    capacity_reservation_target {
      capacity_reservation_resource_group_arn = capacity_group.this.arn
    }
  }

  placement {
    tenancy = var.tenancy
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

# desired_capacity is left out, so that an apply never undoes what an autoscaler has set.
resource "aws_autoscaling_group" "this" {
  name     = var.name
  min_size = coalesce(var.min_size, min(local.held_count, local.max_size))
  max_size = local.max_size

  # This set is launch_subnets, padded with repeats to a length that the plan knows. hashicorp/aws plans a wholly
  # unknown set as unchanged, and the apply would then fail when a fill gains a zone.
  vpc_zone_identifier = [for index, _ in var.subnet_ids : element(local.launch_subnets, index)]

  # Reservations are seldom even across zones. Rebalancing would move instances out of them.
  suspended_processes = ["AZRebalance"]

  # One failed launch during the wait would taint the group, and the next apply would replace every instance.
  wait_for_capacity_timeout = "0"

  target_group_arns         = length(var.target_group_arns) > 0 ? var.target_group_arns : null
  health_check_type         = length(var.target_group_arns) > 0 ? "ELB" : "EC2"
  health_check_grace_period = var.warmup_seconds
  default_instance_warmup   = var.warmup_seconds

  capacity_reservation_specification {
    capacity_reservation_preference = local.reserved_only ? "capacity-reservations-only" : "capacity-reservations-first"

    capacity_reservation_target {
      capacity_reservation_resource_group_arns = [capacity_group.this.arn]
    }
  }

  mixed_instances_policy {
    instances_distribution {
      on_demand_allocation_strategy            = "prioritized"
      on_demand_percentage_above_base_capacity = 100
    }

    launch_template {
      launch_template_specification {
        launch_template_id = aws_launch_template.this.id
        version            = aws_launch_template.this.latest_version
      }

      dynamic "override" {
        for_each = var.instance_types

        content {
          instance_type = override.value
        }
      }
    }
  }

  dynamic "instance_refresh" {
    for_each = var.rolling_update[*]

    content {
      strategy = "Rolling"

      # A full reservation has no slot for a replacement until the old instance has gone.
      preferences {
        min_healthy_percentage = instance_refresh.value.min_healthy_percentage
        max_healthy_percentage = 100
        skip_matching          = true
      }
    }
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
    precondition {
      condition     = coalesce(var.min_size, 0) <= local.max_size
      error_message = "min_size is above ${local.max_size}, which is instance_count plus on_demand_overflow."
    }
  }
}
