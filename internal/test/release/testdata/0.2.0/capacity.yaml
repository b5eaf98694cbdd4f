capacity:
  floors:   # optional: zones, units_per_instance
    - {instance_types: [p5.48xlarge], region: us-east-1, unit: instance, floor: 4, measured_through: "2026-12-24"}
    - {unit: hourly_spend, basis: on_demand, floor: 120, measured_through: "2026-12-24"}   # for Savings Plans
  held_elsewhere:   # what other states hold; optional: id, zone, start, end
    - {instance_type: p5.48xlarge, region: us-east-1, count: 1, owner: research}
  evidence:
    min_window_days: 90    # default
    max_age_days: 7        # default
    max_ignored_hours: 0   # default
    sources: [prometheus, athena]   # default: all
    regions: [us-east-1, us-west-2]   # the only regions that an inventory must cover; default: all
    exclusions:            # outages that a floor may leave out
      - {start: "2026-11-24", end: "2026-11-25", reason: Zone outage}
  successors:   # until then, a new type may use the floor of an old one; optional: replaces, the old instances that one new one counts as
    - {from: p5.48xlarge, to: p5en.48xlarge, until: "2027-06-30"}
  quotes:       # prices that you have agreed; a discount of 0.4 or more with swap_right allows a 12-month term
    - {instance_type: p5.48xlarge, region: us-east-1, hourly_rate: 31.5, discount: 0.42, swap_right: true}
  requirements: # what a pool must keep
    - {instance_types: [p5.48xlarge], region: us-east-1, capacity_guarantee: true, single_tenant: false, min_count: 4}
  clusters:     # for the rules on Kueue, KAI and Run:ai queues; optional: address, a pattern for the cluster's kubernetes_manifest resources
    - name: production
      physical_gpus: 64
      flavors: {h100: 32}
      serving: [{queue: serving, min_gpus: 16}]
      exploratory: [research*]
      runai_projects: [{name: vision, deserved_gpus: 8, limit_gpus: 16}]
  savings_plan_discount: 0.3   # default: 0.72
  max_term_months: 6       # default
  max_monthly_cost: 400000       # dollars; default: no limit
  max_non_cancellable: 1000000   # dollars; default: no limit
  allowed_principals: ["222222222222", "arn:aws:organizations::111111111111:ou/o-ours/*"]   # who may be shared with; default: anyone
  waivers:
    - {rule: no_floor, address: capacity_fill.training, instance_types: [p4d.24xlarge, p4de.24xlarge], up_to: 6, expires: "2027-03-01", reason: Training run}
    - {rule: above_floor, address: capacity_block.launch, up_to: 16, expires: "2027-03-01", reason: Model launch}
  severity: {over_committed: deny}   # deny, warn or off
