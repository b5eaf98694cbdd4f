# Slices, loans and groups.

resource "capacity_reservation" "source" {
  name              = "source"
  instance_type     = "g6.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 4
}

resource "capacity_topology" "teams" {
  source_id = capacity_reservation.source.id
  slices    = { research = { instance_count = 2 } }
}

resource "capacity_loan" "idle" {
  source_id      = capacity_topology.teams.slices["research"].id
  instance_count = 1
}

# warns mismatched_consumer module.slice.aws_launch_template.this: capacity_topology.teams.slices["research"]
module "slice" {
  source         = "./template"
  reservation_id = capacity_topology.teams.slices["research"].id
}

# warns mismatched_consumer module.borrower.aws_launch_template.this: interruptible-capacity-reservation market
module "borrower" {
  source         = "./template"
  reservation_id = capacity_loan.idle.id
  instance_type  = "g6.48xlarge"
}

resource "capacity_group" "mixed" {
  name             = "mixed"
  reservation_arns = [capacity_reservation.source.arn, capacity_reservation.serving.arn]
}

resource "capacity_group" "partly_elsewhere" {
  name = "partly-elsewhere"
  reservation_arns = [
    capacity_reservation.serving.arn,
    "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-0123456789abcdef0",
  ]
}

# warns mismatched_consumer aws_launch_template.grouped["m5.large"]: the type m5.large
resource "aws_launch_template" "grouped" {
  for_each      = toset(["g6.48xlarge", "p5.48xlarge", "m5.large"])
  instance_type = each.key
  capacity_reservation_specification {
    capacity_reservation_target { capacity_reservation_resource_group_arn = capacity_group.mixed.arn }
  }
}

resource "aws_launch_template" "partly_elsewhere" {
  instance_type = "m5.large"
  capacity_reservation_specification {
    capacity_reservation_target { capacity_reservation_resource_group_arn = capacity_group.partly_elsewhere.arn }
  }
}

resource "aws_resourcegroups_group" "plain" {
  name = "plain"
  configuration { type = "AWS::EC2::CapacityReservationPool" }
}

resource "aws_resourcegroups_resource" "plain" {
  group_arn    = aws_resourcegroups_group.plain.arn
  resource_arn = capacity_reservation.serving.arn
}

# warns mismatched_consumer aws_launch_template.windows: the platform Windows, not Linux/UNIX
resource "aws_launch_template" "windows" {
  image_id = "resolve:ssm:/aws/service/ami-windows-latest/Windows_Server-2022-English-Full-Base"
  capacity_reservation_specification {
    capacity_reservation_target { capacity_reservation_resource_group_arn = aws_resourcegroups_group.plain.arn }
  }
}
