# Auto Scaling groups and instances. The template fits, so each warning is of what a launch adds to it.

resource "capacity_reservation" "serving" {
  name              = "serving"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 1
}

resource "aws_launch_template" "serving" {
  name          = "serving"
  instance_type = "p5.48xlarge"
  capacity_reservation_specification {
    capacity_reservation_target { capacity_reservation_id = capacity_reservation.serving.id }
  }
}

resource "aws_subnet" "zone" {
  for_each          = toset(["a", "b"])
  vpc_id            = "vpc-1"
  availability_zone = "us-east-1${each.key}"
}

# warns mismatched_consumer aws_autoscaling_group.subnet["b"]: the zone us-east-1b, not us-east-1a
resource "aws_autoscaling_group" "subnet" {
  for_each            = aws_subnet.zone
  min_size            = 0
  max_size            = 1
  vpc_zone_identifier = [each.value.id]
  launch_template { id = aws_launch_template.serving.id }
}

resource "aws_autoscaling_group" "every_subnet" {
  min_size            = 0
  max_size            = 1
  vpc_zone_identifier = [for subnet in aws_subnet.zone : subnet.id]
  launch_template { id = aws_launch_template.serving.id }
}

# warns mismatched_consumer aws_autoscaling_group.zones: the zone us-east-1b or us-east-1c, not us-east-1a
resource "aws_autoscaling_group" "zones" {
  min_size           = 0
  max_size           = 1
  availability_zones = ["us-east-1b", "us-east-1c"]
  launch_template { name = "serving" }
}

# warns mismatched_consumer aws_autoscaling_group.mixed["type"]: the type m5.large, not p5.48xlarge
# warns mismatched_consumer aws_autoscaling_group.mixed["spot"]: Spot
resource "aws_autoscaling_group" "mixed" {
  for_each = {
    fits = { types = ["m5.large", "p5.48xlarge"], base = 1 }
    type = { types = ["m5.large"], base = 1 }
    spot = { types = ["p5.48xlarge"], base = 0 }
  }
  min_size            = 0
  max_size            = 1
  vpc_zone_identifier = ["subnet-1"]
  mixed_instances_policy {
    instances_distribution {
      on_demand_base_capacity                  = each.value.base
      on_demand_percentage_above_base_capacity = 0
    }
    launch_template {
      launch_template_specification { launch_template_id = aws_launch_template.serving.id }
      dynamic "override" {
        for_each = each.value.types
        content { instance_type = override.value }
      }
    }
  }
}

resource "aws_autoscaling_group" "no_share_given" {
  min_size            = 0
  max_size            = 1
  vpc_zone_identifier = ["subnet-1"]
  mixed_instances_policy {
    instances_distribution { on_demand_allocation_strategy = "prioritized" }
    launch_template {
      launch_template_specification { launch_template_id = aws_launch_template.serving.id }
    }
  }
}

# warns mismatched_consumer aws_autoscaling_group.opted_out: capacity_reservation_preference that is none
resource "aws_autoscaling_group" "opted_out" {
  min_size            = 0
  max_size            = 1
  vpc_zone_identifier = ["subnet-1"]
  launch_template { id = aws_launch_template.serving.id }
  capacity_reservation_specification { capacity_reservation_preference = "none" }
}

resource "aws_instance" "inherits" {
  launch_template { id = aws_launch_template.serving.id }
}

# warns mismatched_consumer aws_instance.overrides: dedicated tenancy, not default
resource "aws_instance" "overrides" {
  tenancy = "dedicated"
  launch_template { id = aws_launch_template.serving.id }
}

# warns mismatched_consumer aws_instance.own: the zone us-east-1b, not us-east-1a
resource "aws_instance" "own" {
  ami           = "ami-1"
  instance_type = "p5.48xlarge"
  subnet_id     = aws_subnet.zone["b"].id
  capacity_reservation_specification {
    capacity_reservation_target { capacity_reservation_id = capacity_reservation.serving.id }
  }
}

# The group has the target and the type, and its template has neither.
resource "aws_placement_group" "cluster" {
  name     = "cluster"
  strategy = "cluster"
}

resource "aws_ec2_capacity_reservation" "clustered" {
  instance_type           = "p5.48xlarge"
  instance_platform       = "Linux/UNIX"
  availability_zone       = "us-east-1a"
  instance_count          = 1
  instance_match_criteria = "targeted"
  placement_group_arn     = aws_placement_group.cluster.arn
}

resource "aws_launch_template" "plain" {
  instance_type = "m5.large"
}

resource "aws_autoscaling_group" "own_target" {
  min_size           = 0
  max_size           = 1
  availability_zones = ["us-east-1a"]
  placement_group    = aws_placement_group.cluster.id
  capacity_reservation_specification {
    capacity_reservation_preference = "capacity-reservations-only"
    capacity_reservation_target { capacity_reservation_ids = [aws_ec2_capacity_reservation.clustered.id] }
  }
  mixed_instances_policy {
    launch_template {
      launch_template_specification { launch_template_id = aws_launch_template.plain.id }
      override { instance_type = "p5.48xlarge" }
    }
  }
}

# warns mismatched_consumer aws_launch_template.unclustered: no placement group, not in cluster
resource "aws_launch_template" "unclustered" {
  instance_type = "p5.48xlarge"
  capacity_reservation_specification {
    capacity_reservation_target { capacity_reservation_id = aws_ec2_capacity_reservation.clustered.id }
  }
}
