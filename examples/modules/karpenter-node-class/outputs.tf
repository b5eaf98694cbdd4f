output "node_class" {
  description = "The EC2NodeClass, for kubernetes_manifest or, through yamlencode, kubectl_manifest."
  value = {
    apiVersion = "karpenter.k8s.aws/v1"
    kind       = "EC2NodeClass"
    metadata   = { name = var.name }
    spec = merge(local.node_settings, {
      # Unlike an ID, the tag is known at plan time, and also selects the reservations that a fill gains later.
      capacityReservationSelectorTerms = [{
        tags = { "capacity:name" = one(concat(capacity_reservation.this[*].name, capacity_fill.this[*].name)) }
      }]
    })
  }
}

output "node_pool" {
  description = "The NodePool that launches into the capacity, to hand over in the same way."
  value = {
    apiVersion = "karpenter.sh/v1"
    kind       = "NodePool"
    metadata   = { name = var.name }
    spec       = local.node_pool_spec
  }

  precondition {
    condition     = !var.on_demand_fallback || length(var.limits) > 0
    error_message = "With on_demand_fallback, nothing else bounds the bill. Set limits."
  }
}

output "held_count" {
  description = "Instances that are reserved now. A fill may hold fewer than `instance_count`."
  value       = one(concat(capacity_reservation.this[*].held_count, capacity_fill.this[*].held_count))
}

output "reservations" {
  description = "Each reservation's `id`, `arn`, `instance_type`, `availability_zone` and `instance_count`."
  value = [
    for held in concat(capacity_reservation.this[*], flatten(capacity_fill.this[*].reservations)) : {
      id                = held.id
      arn               = held.arn
      instance_type     = held.instance_type
      availability_zone = held.availability_zone
      instance_count    = held.instance_count
    }
  ]
}
