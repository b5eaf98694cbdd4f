capacity:
  floors:
    - {instance_types: [p5.48xlarge], region: us-east-1, unit: gpu, floor: 96, measured_through: "2026-12-31"}
    - {instance_types: [g6.48xlarge], region: us-east-1, unit: instance, floor: 2, measured_through: "2026-12-31"}
  max_monthly_cost: 400000
  max_non_cancellable: "50000"
  severity: {unconsumed: "off"}
