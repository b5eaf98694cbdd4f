resource "capacity_block" "launch" {
  name            = "launch"
  instance_type   = "p5.48xlarge"
  instance_count  = 16
  duration_days   = 14
  earliest_start  = "2027-02-01T00:00:00Z"
  latest_start    = "2027-02-06T00:00:00Z"
  max_upfront_fee = 180000
}
