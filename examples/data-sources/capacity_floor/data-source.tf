data "capacity_floor" "h100" {
  instance_types = ["p5.48xlarge"]
  unit           = "gpu"
  file           = { path = "usage.csv" }
}
