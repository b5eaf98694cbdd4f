data "aws_subnet" "given" {
  count = length(var.subnet_ids)

  id = var.subnet_ids[count.index]
}

data "aws_availability_zones" "all" {
  count = var.availability_zone == null ? 1 : 0

  filter {
    name   = "zone-type"
    values = ["availability-zone"]
  }
}

locals {
  possible_zones       = concat(var.availability_zone[*], flatten(data.aws_availability_zones.all[*].names))
  zones_without_subnet = setsubtract(local.possible_zones, data.aws_subnet.given[*].availability_zone)
}

resource "capacity_block" "this" {
  name               = var.name
  instance_type      = var.instance_type
  instance_count     = var.instance_count
  instance_platform  = var.instance_platform
  availability_zone  = var.availability_zone
  duration_days      = var.duration_days
  earliest_start     = var.earliest_start
  latest_start       = var.latest_start
  latest_end         = var.latest_end
  max_upfront_fee    = var.max_upfront_fee
  extension_days     = one(var.extension[*].days)
  max_extension_fee  = one(var.extension[*].max_fee)
  abandon_on_destroy = var.abandon_on_destroy
  tags               = var.tags

  # A destroy must stop at the plan. The apply would delete the Auto Scaling group before it came to the block.
  protect_in_use = !var.abandon_on_destroy

  # With no zone to go by, this keeps the block in the subnets' region if the two providers differ.
  region = one(data.aws_availability_zones.all[*].region)

  lifecycle {
    # The zone is known only once the block is paid for, so every zone that it could be in is checked first.
    precondition {
      condition     = length(local.zones_without_subnet) == 0
      error_message = <<-EOT
        subnet_ids has no subnet in ${join(", ", local.zones_without_subnet)}, so a block there could not be used.
        Add subnets, or set availability_zone to a zone that has one. For a block that is bought, that is its own zone.
      EOT
    }
  }
}
