# In the owner's account. Research pays for the slots of its slice that nobody uses, once it accepts.
resource "capacity_billing_assignment" "research" {
  reservation_id = capacity_topology.teams.slices["research"].id
  account_id     = "333333333333"
}
