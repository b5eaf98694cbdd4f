# EKS node groups on a block, which needs both the template's market and the group's capacity_type.

resource "capacity_block" "training" {
  name              = "training"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 1
  duration_days     = 2
  max_upfront_fee   = 9000
}

resource "aws_launch_template" "training" {
  instance_market_options { market_type = "capacity-block" }
  capacity_reservation_specification {
    capacity_reservation_target { capacity_reservation_id = capacity_block.training.id }
  }
}

# warns mismatched_consumer aws_eks_node_group.training["on_demand"]: a block takes only launches in the capacity-block
# warns mismatched_consumer aws_eks_node_group.training["spot"]: Spot
# warns mismatched_consumer aws_eks_node_group.training["windows"]: the platform Windows, not Linux/UNIX
resource "aws_eks_node_group" "training" {
  for_each = {
    fits      = { capacity = "CAPACITY_BLOCK", image = "AL2023_x86_64_NVIDIA" }
    on_demand = { capacity = "ON_DEMAND", image = "AL2023_x86_64_NVIDIA" }
    spot      = { capacity = "SPOT", image = "BOTTLEROCKET_x86_64_NVIDIA" }
    windows   = { capacity = "CAPACITY_BLOCK", image = "WINDOWS_CORE_2022_x86_64" }
  }
  cluster_name   = "gpus"
  node_role_arn  = "arn:aws:iam::111111111111:role/node"
  subnet_ids     = [aws_subnet.zone["a"].id]
  instance_types = ["p5.48xlarge"]
  capacity_type  = each.value.capacity
  ami_type       = each.value.image
  launch_template {
    id      = aws_launch_template.training.id
    version = aws_launch_template.training.latest_version
  }
  scaling_config {
    desired_size = 1
    min_size     = 1
    max_size     = 1
  }
}

# warns mismatched_consumer aws_eks_node_group.defaults: the type t3.medium, not p5.48xlarge
resource "aws_eks_node_group" "defaults" {
  cluster_name  = "gpus"
  node_role_arn = "arn:aws:iam::111111111111:role/node"
  subnet_ids    = [aws_subnet.zone["a"].id]
  launch_template {
    id      = aws_launch_template.training.id
    version = "1"
  }
  scaling_config {
    desired_size = 1
    min_size     = 1
    max_size     = 1
  }
}
