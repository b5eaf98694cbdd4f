check "reservations" {
  data "capacity_health" "all" {
    max_idle_slots = 1
  }

  assert {
    condition     = data.capacity_health.all.ok
    error_message = join("\n", concat(data.capacity_health.all.findings[*].message, data.capacity_health.all.gaps[*].reason))
  }
}
