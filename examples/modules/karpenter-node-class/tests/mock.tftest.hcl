mock_provider "capacity" {
  mock_resource "capacity_reservation" {
    defaults = {
      id         = "cr-00000000000000001"
      arn        = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000001"
      held_count = 4
    }
  }

  mock_resource "capacity_fill" {
    defaults = {
      id               = "fill-00000000000000001"
      held_count       = 3
      shortfall        = 1
      reservation_arns = ["arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000002"]
      reservations = [{
        id                   = "cr-00000000000000002"
        arn                  = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/cr-00000000000000002"
        availability_zone    = "us-east-1a"
        availability_zone_id = "use1-az1"
        instance_type        = "p5.48xlarge"
        instance_count       = 3
      }]
    }
  }
}

mock_provider "aws" {
  mock_data "aws_subnet" {
    defaults = { availability_zone = "us-east-1a" }
  }
}

variables {
  name               = "gpu"
  instance_types     = ["p5.48xlarge"]
  availability_zones = ["us-east-1a"]
  instance_count     = 4
  subnet_ids         = ["subnet-00000000000000001"]
  security_group_ids = ["sg-00000000000000001"]
  node_role_name     = "karpenter-node"
  ami_alias          = "al2023@latest"
}

run "a_zone_with_no_subnet_is_refused" {
  command = plan

  variables {
    availability_zones = ["us-east-1b"]
    fill               = {}
  }

  expect_failures = [capacity_fill.this]
}

run "a_fallback_needs_limits" {
  command = plan

  variables {
    on_demand_fallback = true
  }

  expect_failures = [output.node_pool]
}

run "both_manifests_are_known_at_plan_time" {
  command = plan

  assert {
    condition     = strcontains(jsonencode(output.node_class), jsonencode([{ tags = { "capacity:name" = "gpu" } }]))
    error_message = "The node class does not select the reservation."
  }

  assert {
    condition = jsonencode(output.node_pool.spec.template.spec.requirements) == jsonencode([
      { key = "karpenter.sh/capacity-type", operator = "In", values = ["reserved"] },
      { key = "node.kubernetes.io/instance-type", operator = "In", values = ["p5.48xlarge"] },
      { key = "topology.kubernetes.io/zone", operator = "In", values = ["us-east-1a"] },
    ])
    error_message = "The NodePool could launch something else than what is reserved."
  }

  assert {
    condition     = length(regexall("null|{}|\\[]", jsonencode([output.node_class, output.node_pool]))) == 0
    error_message = "A manifest has an empty field."
  }
}

run "a_fill_with_a_bounded_fallback" {
  variables {
    instance_types     = ["p5.48xlarge", "p5en.48xlarge"]
    fill               = {}
    on_demand_fallback = true
    limits             = { "nvidia.com/gpu" = 48 }
    labels             = { team = "serving" }
    ami_alias          = "bottlerocket@latest"
  }

  assert {
    condition = (
      jsonencode(output.node_pool.spec.template.spec.requirements[*].values)
      == jsonencode([["reserved", "on-demand"], var.instance_types, var.availability_zones])
    )
    error_message = "The NodePool should allow On-Demand, and every type of the fill."
  }

  assert {
    condition     = output.node_pool.spec.limits["nvidia.com/gpu"] == "48"
    error_message = "The NodePool has no limit."
  }

  assert {
    condition     = output.node_pool.spec.template.metadata.labels.team == "serving"
    error_message = "The nodes lack their label."
  }

  assert {
    condition     = output.node_class.spec.blockDeviceMappings[*].ebs.volumeSize == tolist(["4Gi", "200Gi"])
    error_message = "Bottlerocket keeps images on its second volume."
  }

  assert {
    condition     = output.held_count == 3
    error_message = "held_count is not what the fill holds."
  }
}
