data "capacity_options" "launch" {
  instance_type  = "p5.48xlarge"
  instance_count = 16
  start_date     = "2027-03-01T00:00:00Z"
  duration_days  = 14
  reason         = "deadline"
}
