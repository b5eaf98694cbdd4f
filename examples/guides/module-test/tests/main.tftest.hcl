mock_provider "capacity" {
  mock_resource "capacity_reservation" {
    defaults = {
      id         = "cr-00000000000000001"
      arn        = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000001"
      owner_id   = "111111111111"
      state      = "active"
      start_date = "2027-01-01T00:00:00Z"
    }
  }

  mock_resource "capacity_future_reservation" {
    defaults = {
      id                  = "cr-00000000000000002"
      arn                 = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000002"
      owner_id            = "111111111111"
      state               = "scheduled"
      commitment_end_date = "2027-03-29T00:00:00Z"
    }
  }

  mock_resource "capacity_block" {
    defaults = {
      id               = "cr-00000000000000003"
      arn              = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000003"
      owner_id         = "111111111111"
      state            = "scheduled"
      start_date       = "2027-02-01T11:30:00Z"
      end_date         = "2027-02-15T11:30:00Z"
      termination_date = "2027-02-15T11:00:00Z"
    }
  }

  mock_resource "capacity_fill" {
    defaults = {
      id               = "fill-00000000000000001"
      owner_id         = "111111111111"
      state            = "active"
      held_count       = 5
      shortfall        = 3
      reservation_arns = ["arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000007"]
      reservations = [{
        id                   = "cr-00000000000000007"
        arn                  = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000007"
        availability_zone    = "us-east-1a"
        availability_zone_id = "use1-az1"
        instance_type        = "p4d.24xlarge"
        instance_count       = 5
      }]
    }
  }

  mock_resource "capacity_loan" {
    defaults = {
      id  = "cr-00000000000000004"
      arn = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000004"
    }
  }

  mock_resource "capacity_topology" {
    defaults = {
      id = "cr-00000000000000001"
    }
  }

  mock_resource "capacity_share" {
    defaults = {
      id  = "arn:aws:ram:us-east-1:111111111111:resource-share/00000000-0000-4000-8000-000000000002"
      arn = "arn:aws:ram:us-east-1:111111111111:resource-share/00000000-0000-4000-8000-000000000002"
    }
  }

  mock_resource "capacity_share_accepter" {
    defaults = {
      owner_id         = "999999999999"
      reservation_arns = ["arn:aws:ec2:us-east-1:999999999999:capacity-reservation/cr-00000000000000006"]
    }
  }

  mock_resource "capacity_group" {
    defaults = {
      arn = "arn:aws:resource-groups:us-east-1:111111111111:group/mock"
    }
  }

  mock_data "capacity_floor" {
    defaults = {
      floor = 4
    }
  }
}

run "the_group_has_every_reservation" {
  assert {
    condition     = length(capacity_group.gpus.reservation_arns) == 5
    error_message = "The group lacks a reservation."
  }

  assert {
    condition     = one(capacity_fill.batch.reservations).availability_zone == "us-east-1a"
    error_message = "The fill holds nothing in its first zone."
  }
}

run "more_than_the_floor_is_refused" {
  command = plan

  variables {
    instances = 5
  }

  expect_failures = [capacity_reservation.serving]
}
