# Each "warns" line gives a rule, an address and a part of the message. Nothing else may draw a warning.

locals {
  fits = { key = "node.kubernetes.io/instance-type", operator = "In", values = ["p5.48xlarge"] }
  pools = {
    by_id       = local.fits
    by_tag      = local.fits
    auto_mode   = { key = "eks.amazonaws.com/instance-family", operator = "In", values = ["g6"] }
    wrong_zone  = { key = "topology.kubernetes.io/zone", operator = "In", values = ["us-east-1b"] }
    on_demand   = { key = "karpenter.sh/capacity-type", operator = "In", values = ["on-demand"] }
    same_family = { key = "karpenter.k8s.aws/instance-family", operator = "NotIn", values = ["p5"] }
  }
}

# warns unconsumed capacity_reservation.held["auto_mode"]: launches the family g6, not p5
# warns unconsumed capacity_reservation.held["wrong_zone"]: launches in the zone us-east-1b, not us-east-1a
# warns unselected_reservation capacity_reservation.held["forgotten"]: No EC2NodeClass in this plan selects it
resource "capacity_reservation" "held" {
  for_each          = toset(["by_id", "by_tag", "auto_mode", "wrong_zone", "on_demand", "forgotten"])
  name              = each.key
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 1
}

resource "kubernetes_manifest" "by_id" {
  for_each = toset(["by_id", "wrong_zone"])
  manifest = {
    apiVersion = "karpenter.k8s.aws/v1"
    kind       = "EC2NodeClass"
    metadata   = { name = each.key }
    spec       = { capacityReservationSelectorTerms = [{ id = capacity_reservation.held[each.key].id }] }
  }
}

# warns unselected_reservation kubernetes_manifest.by_tag["on_demand"]: none of its NodePools allows
resource "kubernetes_manifest" "by_tag" {
  for_each = { by_tag = "by_tag", on_demand = "on_demand", same_family = "by_tag" }
  manifest = {
    apiVersion = "karpenter.k8s.aws/v1"
    kind       = "EC2NodeClass"
    metadata   = { name = each.key }
    spec       = { capacityReservationSelectorTerms = [{ tags = { "capacity:name" = each.value } }] }
  }
}

resource "kubernetes_manifest" "auto_mode" {
  manifest = {
    apiVersion = "eks.amazonaws.com/v1"
    kind       = "NodeClass"
    metadata   = { name = "auto_mode" }
    spec       = { capacityReservationSelectorTerms = [{ id = capacity_reservation.held["auto_mode"].id }] }
  }
}

# warns mismatched_consumer kubernetes_manifest.pool["same_family"]: rules out the family p5
resource "kubernetes_manifest" "pool" {
  for_each = local.pools
  manifest = {
    apiVersion = "karpenter.sh/v1"
    kind       = "NodePool"
    metadata   = { name = each.key }
    spec       = { template = { spec = { nodeClassRef = { name = each.key }, requirements = [each.value] } } }
  }
}
