data "capacity_quota" "p" {
  instance_type = "p5.48xlarge"
}

data "capacity_quota" "gp3" {
  service_code = "ebs"
  quota_code   = "L-7A658B76"
}
