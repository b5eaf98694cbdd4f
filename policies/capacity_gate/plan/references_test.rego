package capacity_gate.references_test

import data.capacity_gate.made_consumers_test as given
import data.capacity_gate.made_test as made
import data.capacity_gate.references

refers(written) := {"references": written}

template := given.placed(made.create(`module.user["x"].aws_launch_template.t`, {}))

# A module that is called with `argument`, whose template reads it, beside a module that holds a reservation.
calling(argument) := object.union(made.plan([template], []), {"configuration": {"root_module": {"module_calls": {
	"owner": {"module": {"outputs": {"id": {"expression": refers(["capacity_block.b.id", "capacity_block.b"])}}}},
	"user": {
		"expressions": {"id": argument},
		"for_each_expression": refers(["capacity_reservation.pool"]),
		"module": {"resources": [given.block("aws_launch_template.t", {"target": refers(["var.id"])})]},
	},
}}}})

test_a_reference_is_followed_to_the_instance_with_the_same_key if {
	every written, address in {
		["each.value.id", "each.value"]: `capacity_reservation.pool["x"]`,
		["module.owner", "each.key"]: `module.owner["x"].capacity_block.b`,
		[`module.owner["a.b"].id`, `module.owner["a.b"]`]: `module.owner["a.b"].capacity_block.b`,
		["local.id"]: "local.id",
	} {
		references.followed(template, "target") == {address} with input as calling(refers(written))
	}
}

test_a_key_that_looks_up_another_may_lead_to_any_instance if {
	written := ["capacity_reservation.pool", "var.pools", "each.key"]
	"capacity_reservation.pool" in references.followed(template, "target") with input as calling(refers(written))
}

test_a_module_reaches_what_it_is_given_or_with_locals_anything if {
	module := `module.user["x"].`
	given_one := references.reach(module, {"capacity_block"}) with input as calling(refers(["module.owner.id"]))
	given_one == {"addresses": {"module.owner.capacity_block.b"}, "modules": {module}}
	given_a_local := references.reach(module, {"capacity_block"}) with input as calling(refers(["local.id"]))
	given_a_local == {"addresses": set(), "modules": {module, ""}}
}
