resource "capacity_reservation" "this" {
  name              = basename(abspath(path.root))
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 10
}
