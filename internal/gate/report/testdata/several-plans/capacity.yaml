capacity:
  floors:
    - {instance_types: [p5.48xlarge], region: us-east-1, unit: instance, floor: 16, measured_through: "2026-12-31"}
  held_elsewhere:
    - {instance_type: p5.48xlarge, region: us-east-1, count: 1, owner: research}
    - {instance_type: p5.48xlarge, region: us-east-1, count: 8, owner: launch, start: "2027-03-01"}
  severity: {unconsumed: "off"}
