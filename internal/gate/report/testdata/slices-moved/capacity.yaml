capacity:
  floors:
    - {instance_types: [p5.48xlarge], region: us-east-1, unit: instance, floor: 12, measured_through: "2026-12-31"}
  severity: {unconsumed: "off"}
