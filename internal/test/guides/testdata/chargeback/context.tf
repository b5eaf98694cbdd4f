resource "capacity_reservation" "gpus" {
  name              = "gpus"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 6
}

resource "capacity_share" "gpus" {
  name             = "gpus"
  reservation_arns = [capacity_reservation.gpus.arn]
  principals       = ["333333333333"]
}
