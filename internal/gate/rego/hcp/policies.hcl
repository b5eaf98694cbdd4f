policy "capacity" {
  query             = "data.capacity_policy.deny"
  enforcement_level = "mandatory"
}

policy "capacity-warnings" {
  query             = "data.capacity_policy.warn"
  enforcement_level = "advisory"
}
