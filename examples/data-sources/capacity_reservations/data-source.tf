# With this in the plan, the gate counts what other states hold in this account.
data "capacity_reservations" "all" {
  instance_types = ["p5.48xlarge"]
}
