mock_provider "capacity" {
  mock_resource "capacity_topology" {
    defaults = {
      # Every slice gets these.
      slices = {
        id        = "cr-00000000000000005"
        arn       = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000005"
        share_arn = "arn:aws:ram:us-east-1:111111111111:resource-share/00000000-0000-4000-8000-000000000001"
      }
    }
  }
}

run "the_group_has_the_slice" {
  assert {
    condition     = endswith(one(capacity_group.research.reservation_arns), "/cr-00000000000000005")
    error_message = "The group lacks the slice."
  }
}
