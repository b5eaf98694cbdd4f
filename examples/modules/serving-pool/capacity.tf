data "aws_subnet" "given" {
  count = length(var.subnet_ids)

  id = var.subnet_ids[count.index]
}

locals {
  zones_without_subnet = setsubtract(var.availability_zones, data.aws_subnet.given[*].availability_zone)
  no_subnet_message    = <<-EOT
    subnet_ids has no subnet in ${join(", ", local.zones_without_subnet)}, so nothing could launch into capacity there.
    Add a subnet, or change availability_zones.
  EOT
}

resource "capacity_reservation" "this" {
  count = var.fill == null ? 1 : 0

  name              = var.name
  instance_type     = var.instance_types[0]
  availability_zone = var.availability_zones[0]
  instance_count    = var.instance_count
  instance_platform = var.instance_platform
  tenancy           = var.tenancy
  end_date          = var.end_date
  protect_in_use    = var.protect_in_use
  tags              = var.tags

  lifecycle {
    precondition {
      condition     = length(var.instance_types) == 1 && length(var.availability_zones) == 1
      error_message = "A reservation has one instance type and one zone. For several, set fill = {}."
    }

    precondition {
      condition     = length(local.zones_without_subnet) == 0
      error_message = local.no_subnet_message
    }
  }
}

resource "capacity_fill" "this" {
  count = var.fill == null ? 0 : 1

  name               = var.name
  instance_types     = var.instance_types
  availability_zones = var.availability_zones
  instance_count     = var.instance_count
  min_count          = var.fill.min_count
  single_zone        = var.fill.single_zone
  keep_trying_for    = var.fill.keep_trying_for
  instance_platform  = var.instance_platform
  tenancy            = var.tenancy
  end_date           = var.end_date
  protect_in_use     = var.protect_in_use
  tags               = var.tags

  lifecycle {
    precondition {
      condition     = length(local.zones_without_subnet) == 0
      error_message = local.no_subnet_message
    }
  }
}

# Launches target the group, so a fill can gain and lose reservations with no new launch template.
resource "capacity_group" "this" {
  name             = var.name
  reservation_arns = concat(capacity_reservation.this[*].arn, flatten(capacity_fill.this[*].reservation_arns))
  protect_in_use   = var.protect_in_use
  tags             = var.tags
}
