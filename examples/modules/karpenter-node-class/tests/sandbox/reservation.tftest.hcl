# This buys capacity, so it runs only in the sandbox's account. The module's README says how to start the sandbox.

provider "capacity" {
  region              = "us-east-1"
  allowed_account_ids = ["111111111111"]
}

provider "aws" {
  region              = "us-east-1"
  allowed_account_ids = ["111111111111"]
}

variables {
  name               = "gpu"
  instance_types     = ["p5.48xlarge"]
  availability_zones = ["us-east-1b"]
  instance_count     = 2
  security_group_ids = ["sg-00000000000000001"]
  node_role_name     = "karpenter-node"
  ami_alias          = "al2023@latest"
}

run "network" {
  module {
    source = "./tests/sandbox/network"
  }
}

run "the_node_class_selects_what_is_held" {
  variables {
    subnet_ids = run.network.subnet_ids
  }

  assert {
    condition     = capacity_reservation.this[0].state == "active" && output.held_count == 2
    error_message = "The reservation is not held."
  }

  assert {
    condition     = output.node_class.spec.capacityReservationSelectorTerms[0].tags["capacity:name"] == var.name
    error_message = "The node class does not select the reservation."
  }

  assert {
    condition = contains(
      output.node_pool.spec.template.spec.requirements[2].values,
      output.reservations[0].availability_zone,
    )
    error_message = "The NodePool rules out the reservation's zone."
  }
}
