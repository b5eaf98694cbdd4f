data "capacity_ramp" "next_year" {
  instance_type      = "p5.48xlarge"
  history            = data.capacity_floor.h100.history
  start_date         = plantimestamp()
  data_growth        = 0.05
  headroom           = 0.15
  held               = [{ instance_count = 4, expires = "2027-09-01T00:00:00Z" }]
  acceptable_regions = ["us-east-1", "us-west-2"]
}
