capacity:
  floors:
    - {instance_types: [p5.48xlarge], region: us-east-1, unit: instance, floor: 4, measured_through: "2026-06-01"}
  requirements:
    - {instance_types: [p5.48xlarge], region: us-east-1, single_tenant: true}
  waivers:
    - {rule: big_pool, address: capacity_reservation.serving, expires: "2027-01-01", reason: Agreed}
  severity: {dedicated: deny}
