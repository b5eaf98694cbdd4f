resource "capacity_fill" "training" {
  name                  = "training"
  instance_types        = ["p5.48xlarge"]
  availability_zone_ids = ["use1-az1", "use1-az2"]
  instance_count        = 16
  min_count             = 8
}
