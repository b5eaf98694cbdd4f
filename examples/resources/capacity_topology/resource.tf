resource "capacity_topology" "teams" {
  source_id = capacity_reservation.serving.id
  slices = {
    staging = { instance_count = 1 }
    research = {
      instance_count = 2
      share_with     = ["333333333333"]
      tags           = { team = "research" } # over the tags that it takes from its source
    }
  }
}
