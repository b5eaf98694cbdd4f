data "capacity_block_offerings" "fortnight" {
  instance_type  = "p5.48xlarge"
  instance_count = 16
  duration_days  = 14
}
