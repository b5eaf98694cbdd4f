resource "capacity_reservation" "gpus" {
  name              = "gpus"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 6
}

resource "capacity_topology" "teams" {
  source_id = capacity_reservation.gpus.id
  slices    = { research = { instance_count = 2 } }
}
