data "capacity_floor" "long" {
  instance_types = ["p5.48xlarge"]
  unit           = "gpu"
  window_days    = 730
  file           = { path = "year.csv" }
}

data "capacity_backtest" "terms" {
  history        = data.capacity_floor.long.history
  on_demand_rate = 3.99
  committed_rate = 3.19
  term_days      = [90, 180]
}
