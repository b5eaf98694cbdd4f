# A fill takes any of its types, in any of its zones.

resource "capacity_fill" "scarce" {
  name               = "scarce"
  instance_types     = ["p5.48xlarge", "p5en.48xlarge"]
  availability_zones = ["us-east-1a", "us-east-1b"]
  instance_count     = 2
}

resource "capacity_group" "scarce" {
  name             = "scarce"
  reservation_arns = capacity_fill.scarce.reservation_arns
}

# warns mismatched_consumer aws_launch_template.scarce["c"]: the zone us-east-1c, not us-east-1a or us-east-1b
resource "aws_launch_template" "scarce" {
  for_each      = toset(["b", "c"])
  instance_type = "p5en.48xlarge"
  placement { availability_zone = "us-east-1${each.key}" }
  capacity_reservation_specification {
    capacity_reservation_target { capacity_reservation_resource_group_arn = capacity_group.scarce.arn }
  }
}

module "first_of_the_fill" {
  source         = "./template"
  reservation_id = capacity_fill.scarce.reservations[0].id
}

# warns mismatched_consumer module.id_of_the_fill.aws_launch_template.this: not a reservation's ID
module "id_of_the_fill" {
  source         = "./template"
  reservation_id = capacity_fill.scarce.id
}
