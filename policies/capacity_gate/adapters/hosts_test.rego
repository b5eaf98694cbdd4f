package capacity_gate.adapters.hosts_test

import data.capacity_gate.catalog
import data.capacity_gate.made_test as made

host(values) := object.union({"region": "us-east-1", "availability_zone": "us-east-1a"}, values)

outcomes(changes, type, size) := made.outcomes(
	made.plan(changes, []),
	{"floors": [made.floor_of(type, "us-east-1", size)]},
)

test_how_many_instances_fill_a_host if {
	every type, want in {"p4d.24xlarge": 1, "m5.large": 48, "g4dn.xlarge": 8, "p99.large": 1} {
		catalog.per_host(type) == want
	}
}

test_a_host_counts_as_its_instances if {
	every address in ["aws_ec2_host.a", "awscc_ec2_host.a"] {
		new := [made.create(address, host({"instance_type": "m5.12xlarge"}))]
		outcomes(new, "m5.12xlarge", 2) == set()
		outcomes(new, "m5.12xlarge", 1) == {"deny above_floor"}
	}
}

test_a_host_for_a_family_counts_as_the_floors_type if {
	new := [made.create("aws_ec2_host.a", host({"instance_family": "m5"}))]
	outcomes(new, "m5.large", 48) == set()
	outcomes(new, "m5.large", 47) == {"deny above_floor"}
}

test_with_no_floor_a_host_only_warns if {
	typed := host({"instance_type": "p4d.24xlarge"})
	every change, want in {
		made.create("aws_ec2_host.a", typed): {"warn no_floor"},
		made.create("aws_ec2_host.a", host({"instance_family": "p99"})): {"warn unsized"},
		made.keep("aws_ec2_host.a", typed): set(),
		made.change("aws_ec2_host.a", ["delete", "create"], typed, typed): {"warn replaces_capacity"},
	} {
		made.outcomes(made.plan([change], []), {}) == want
	}
}

test_a_host_of_unknown_type_may_be_under_a_floor if {
	outcomes([made.create("aws_ec2_host.a", host({}))], "m5.large", 1) == {"deny unsized"}
}
