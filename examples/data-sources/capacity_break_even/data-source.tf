data "capacity_break_even" "quote" {
  on_demand_rate = 3.99
  committed_rate = 3.19
  history        = data.capacity_floor.h100.history
}
