resource "capacity_reservation" "serving" {
  name              = "serving"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 6
}

resource "capacity_group" "serving" {
  name             = "serving"
  reservation_arns = [capacity_reservation.serving.arn]
}
