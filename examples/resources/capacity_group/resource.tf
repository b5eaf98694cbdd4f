resource "capacity_group" "gpus" {
  name             = "gpus"
  reservation_arns = [capacity_reservation.serving.arn, capacity_future_reservation.growth.arn]
}
