package capacity_gate.rules.not_single_tenant_test

import data.capacity_gate.made_test as made

required(type, region, least) := {"requirements": [{
	"instance_types": [type],
	"region": region,
	"single_tenant": true,
	"min_count": least,
}]}

test_tenancy_must_be_dedicated if {
	every tenancy, want in {"default": {"deny not_single_tenant", "warn below_requirement"}, "dedicated": set()} {
		made.check(
			[made.create("capacity_reservation.a", made.sized(4, {"tenancy": tenancy}))],
			required("p5.48xlarge", "us-east-1", 4),
		) == want
	}
}

nodes(values) := made.check(
	[
		made.keep(
			"google_compute_node_template.a",
			{"id": "a", "node_type": "g2-node-96-384", "region": "us-central1"},
		),
		made.create(
			"google_compute_node_group.a",
			object.union({"node_template": "a", "zone": "us-central1-a", "maintenance_policy": "DEFAULT"}, values),
		),
	],
	required("g2-node-96-384", "us-central1", 20),
)

test_google_holds_back_one_node_in_twenty if {
	nodes({"initial_size": 20}) == set()
	nodes({"initial_size": 21, "maintenance_policy": "MIGRATE_WITHIN_NODE_GROUP"}) == {"deny not_single_tenant"}
	nodes({"size": 22, "maintenance_policy": "MIGRATE_WITHIN_NODE_GROUP"}) == set()
}

test_only_the_nodes_that_are_certain_count if {
	nodes({"initial_size": 20, "autoscaling_policy": [{"mode": "ON", "min_nodes": 2}]}) == {"deny not_single_tenant"}
	nodes({"zone": null}) == {"deny not_single_tenant"}
}
