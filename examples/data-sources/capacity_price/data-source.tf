data "capacity_price" "p5" {
  instance_type = "p5.48xlarge"
}

data "capacity_break_even" "savings_plan" {
  on_demand_rate = data.capacity_price.p5.on_demand_gpu_rate
  committed_rate = data.capacity_price.p5.options["instance_savings_plan_1yr_no_upfront"].gpu_hour_rate
  history        = data.capacity_floor.h100.history
}
