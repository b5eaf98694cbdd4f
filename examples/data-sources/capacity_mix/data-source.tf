data "capacity_mix" "h100" {
  history             = data.capacity_floor.h100.history
  on_demand_rate      = 3.99
  committed_rate      = 3.19
  spot_rate           = 1.60
  checkpointing_share = 0.5
}
