data "capacity_floor" "all_history" {
  instance_types = ["p5.48xlarge"]
  unit           = "gpu"
  window_days    = 1825
  file           = { path = "year.csv" }
}

data "capacity_ladder" "h100" {
  history        = data.capacity_floor.all_history.history
  on_demand_rate = 3.99
  committed_rate = 3.19
  term_days      = 182
  held           = [{ instance_count = 2, expires = "2027-09-01T00:00:00Z" }]
}
