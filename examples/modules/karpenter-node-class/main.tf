# The parts of the two manifests. An optional field that is empty is left out, so that Karpenter's default applies.

locals {
  volume = {
    volumeType          = "gp3"
    volumeSize          = "${var.volume_size_gib}Gi"
    encrypted           = true
    deleteOnTermination = true
  }

  # Bottlerocket keeps its system on a small first volume, and images on a second.
  volumes = startswith(var.ami_alias, "bottlerocket@") ? [
    { deviceName = "/dev/xvda", ebs = merge(local.volume, { volumeSize = "4Gi" }) },
    { deviceName = "/dev/xvdb", ebs = local.volume },
  ] : [{ deviceName = "/dev/xvda", ebs = local.volume }]

  node_settings = merge(
    {
      role                       = var.node_role_name
      amiSelectorTerms           = [{ alias = var.ami_alias }]
      subnetSelectorTerms        = [for id in var.subnet_ids : { id = id }]
      securityGroupSelectorTerms = [for id in var.security_group_ids : { id = id }]
      blockDeviceMappings        = local.volumes
      metadataOptions = {
        httpEndpoint            = "enabled"
        httpProtocolIPv6        = "disabled"
        httpPutResponseHopLimit = 1
        httpTokens              = "required"
      }
    },
    { for field, text in { userData = var.user_data } : field => text if text != null },
    { for field, tags in { tags = var.tags } : field => tags if length(tags) > 0 },
  )

  capacity_types = var.on_demand_fallback ? ["reserved", "on-demand"] : ["reserved"]
  taints         = [for taint in var.taints : { for field, text in taint : field => text if text != null }]

  node_claim = merge(
    {
      nodeClassRef = { group = "karpenter.k8s.aws", kind = "EC2NodeClass", name = var.name }
      expireAfter  = var.expire_after
      requirements = [
        { key = "karpenter.sh/capacity-type", operator = "In", values = local.capacity_types },
        { key = "node.kubernetes.io/instance-type", operator = "In", values = var.instance_types },
        { key = "topology.kubernetes.io/zone", operator = "In", values = var.availability_zones },
      ]
    },
    { for field, taints in { taints = local.taints } : field => taints if length(taints) > 0 },
  )

  node_template = merge(
    { spec = local.node_claim },
    { for field, labels in { metadata = var.labels } : field => { labels = labels } if length(labels) > 0 },
  )

  node_pool_spec = merge(
    {
      weight   = var.weight
      template = local.node_template

      # Packing pods closer saves money only where it can free an On-Demand node.
      disruption = {
        consolidationPolicy = var.on_demand_fallback ? "WhenEmptyOrUnderutilized" : "WhenEmpty"
        consolidateAfter    = var.consolidate_after
      }
    },
    { for field, limits in { limits = var.limits } : field => limits if length(limits) > 0 },
  )
}
