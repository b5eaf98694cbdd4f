provider "google" {
  project      = "example"
  region       = "us-central1"
  access_token = "made-up"
}

resource "google_compute_reservation" "fits" {
  name                          = "fits"
  zone                          = "us-central1-a"
  specific_reservation_required = true
  specific_reservation {
    count = 4
    instance_properties { machine_type = "a3-highgpu-8g" }
  }
}

resource "google_compute_reservation" "over" {
  name = "over"
  zone = "us-central1-b"
  specific_reservation {
    count = 3
    instance_properties { machine_type = "g2-standard-8" }
  }
}

# The two machines fit their floor, and their eight GPUs do not.
resource "google_compute_reservation" "attached" {
  name                          = "attached"
  zone                          = "us-central1-a"
  specific_reservation_required = true
  specific_reservation {
    count = 2
    instance_properties {
      machine_type = "n1-standard-8"
      guest_accelerators {
        accelerator_type  = "nvidia-tesla-t4"
        accelerator_count = 4
      }
    }
  }
}

resource "google_compute_region_commitment" "year" {
  name = "year"
  plan = "TWELVE_MONTH"
  type = "GRAPHICS_OPTIMIZED"
  resources {
    type             = "ACCELERATOR"
    accelerator_type = "nvidia-l4"
    amount           = "8"
  }
}

resource "google_compute_node_template" "own" {
  name      = "own"
  region    = "us-central1"
  node_type = "g2-node-96-384"
}

resource "google_compute_node_group" "own" {
  name               = "own"
  zone               = "us-central1-a"
  node_template      = google_compute_node_template.own.id
  initial_size       = 4
  maintenance_policy = "MIGRATE_WITHIN_NODE_GROUP"
}
