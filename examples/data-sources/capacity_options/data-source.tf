# By the booking limits alone. It makes no call.
data "capacity_options" "launch" {
  instance_type  = "p5.48xlarge"
  instance_count = 16
  start_date     = timeadd(plantimestamp(), "720h")
  duration_days  = 14
  reason         = "deadline"
}

# The priced table of `capacity advise`. The count is the floor, less what is held.
data "capacity_options" "serving" {
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  start_date        = timeadd(plantimestamp(), "720h")
  duration_days     = 180
  history           = data.capacity_floor.h100.history
  history_region    = data.capacity_floor.h100.region

  on_demand_rate    = 3.99 # for one GPU and hour, since the history counts GPUs
  savings_plan_rate = 3.19
  quotes            = [{ name = "acme", rate = 3.40, term_days = 180 }]
  held              = [{ instance_count = 1 }]
}
