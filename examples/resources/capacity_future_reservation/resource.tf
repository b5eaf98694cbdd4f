resource "capacity_future_reservation" "growth" {
  name              = "growth"
  instance_type     = "g6e.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 8
  start_date        = "2027-03-01T00:00:00Z"
  commitment_days   = 28
}
