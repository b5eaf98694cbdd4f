capacity:
  floors:   # optional: zones, units_per_instance
    - {instance_types: [p5.48xlarge], region: us-east-1, unit: instance, floor: 4, measured_through: "2026-12-24"}
    - {unit: hourly_spend, floor: 120, measured_through: "2026-12-24"}   # for Savings Plans, in dollars
  held_elsewhere:   # optional: id, zone, start, end
    - {instance_type: p5.48xlarge, region: us-east-1, count: 1, owner: research}
  evidence:
    min_window_days: 90    # default
    max_age_days: 7        # default
    max_ignored_hours: 0   # default
    sources: [prometheus, athena]   # default: all
    exclusions:            # outages that a floor may leave out
      - {start: "2026-11-24", end: "2026-11-25", reason: Zone outage}
  successors:   # a new type shares the old one's floor until then; optional: replaces, old instances per new one
    - {from: p5.48xlarge, to: p5en.48xlarge, until: "2027-06-30"}
  quotes:       # what you have agreed: hourly_rate prices the report, and the other two can earn a 12-month term
    - {instance_type: p5.48xlarge, region: us-east-1, hourly_rate: 31.5, discount: 0.42, swap_right: true}
  requirements:
    - {instance_types: [p5.48xlarge], region: us-east-1, capacity_guarantee: true, single_tenant: false, min_count: 4}
  clusters:     # optional: address, a pattern for the cluster's kubernetes_manifest resources
    - name: production
      physical_gpus: 64
      flavors: {h100: 32}
      serving: [{queue: serving, min_gpus: 16}]
      exploratory: [research*]
      runai_projects: [{name: vision, deserved_gpus: 8, limit_gpus: 16}]
  max_term_months: 6       # default
  allowed_principals: ["222222222222", "arn:aws:organizations::111111111111:ou/o-ours/*"]
  waivers:
    - {rule: above_floor, address: capacity_block.launch, up_to: 16, expires: "2027-03-01", reason: Model launch}
  severity: {over_committed: deny}   # deny, warn or off
