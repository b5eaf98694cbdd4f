resource "capacity_loan" "training" {
  source_id      = capacity_reservation.serving.id
  instance_count = 1
}
