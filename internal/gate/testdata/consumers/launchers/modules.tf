# Each "warns" line gives a rule, an address and a part of the message. Nothing else may draw a warning.

module "held" {
  source   = "./held"
  for_each = toset(["good", "bad", "both", "dynamic_good", "dynamic_bad", "idle"])
  name     = each.key
}

# warns unconsumed module.held["idle"].capacity_reservation.this: Nothing in this plan targets

# warns unconsumed module.held["bad"].capacity_reservation.this: module.keyed["bad"].aws_launch_template.this targets it
module "keyed" {
  source         = "./template"
  for_each       = { good = "p5.48xlarge", bad = "m5.large", both = "p5.48xlarge" }
  reservation_id = module.held[each.key].id
  instance_type  = each.value
}

# warns mismatched_consumer module.second.aws_launch_template.this: the type g6.xlarge, not p5.48xlarge
module "second" {
  source         = "./template"
  reservation_id = module.held["both"].id
  instance_type  = "g6.xlarge"
}

module "dynamic_good" {
  source         = "./dynamic"
  targets        = [module.held["dynamic_good"].id]
  instance_types = ["p5en.48xlarge", "p5.48xlarge"]
}

# warns unconsumed module.held["dynamic_bad"].capacity_reservation.this: this launches the type p4d.24xlarge
module "dynamic_bad" {
  source         = "./dynamic"
  targets        = [module.held["dynamic_bad"].id]
  instance_types = ["p4d.24xlarge"]
}

# A policy that names a reservation launches nothing into it.
resource "aws_iam_policy" "idle" {
  policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "ec2:*", Resource = module.held["idle"].id }] })
}
