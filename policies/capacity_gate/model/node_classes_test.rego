package capacity_gate.node_classes_test

import data.capacity_gate.made_consumers_test as given
import data.capacity_gate.made_test as made

a := given.held("a", {"instance_platform": "Linux/UNIX", "owner_id": "111111111111", "tags": {"team": "ml"}})

selecting := given.selecting([{"id": "cr-a"}])

class := given.manifest("gpu", selecting)

type := "node.kubernetes.io/instance-type"

wrong_pool := given.pool([[type, "In", ["m5.large"]]])

reserved := "karpenter.sh/capacity-type"

test_each_requirement_of_a_pool_is_compared if {
	every requirement, words in {
		[type, "NotIn", ["p5.48xlarge"]]: "rules out the type p5.48xlarge",
		["karpenter.k8s.aws/instance-family", "In", ["g6", "g6e"]]: "the family g6 or g6e, not p5",
		["eks.amazonaws.com/instance-category", "In", ["c", "d", "i", "m", "r", "t"]]: "and 1 more, not p",
		["topology.kubernetes.io/zone", "In", ["us-east-1b"]]: "allow us-east-1a in the topology.kubernetes.io/zone",
	} {
		found := given.warnings([a, class, given.manifest("pool", given.pool([requirement]))])
		given.only(found, ["mismatched_consumer kubernetes_manifest.pool", words])
	}
}

test_one_pool_that_fits_is_enough if {
	fitting := given.pool([[type, "In", ["p5.48xlarge"]], [reserved, "NotIn", ["spot"]], [type, "Exists", null]])
	given.warnings([a, class, given.manifest("general", wrong_pool), given.manifest("gpus", fitting)]) == set()

	spot := given.manifest("gpus", given.pool([[reserved, "In", ["spot"]]]))
	given.only(given.warnings([a, class, spot, given.manifest("general", wrong_pool)]), ["capacity type reserved"])
}

test_both_kinds_are_read_from_both_providers if {
	every body in [selecting, given.auto_mode(selecting)] {
		given.only(given.warnings([a, given.applied("gpu", body), given.applied("pool", wrong_pool)]), ["m5.large"])
	}
	other := given.auto_mode(given.selecting([{"id": "cr-b"}]))
	given.only(given.warnings([a, given.applied("gpu", other)]), ["unselected_reservation", "No NodeClass"])
}

test_auto_mode_takes_open_reservations_until_a_class_selects if {
	open := given.held("a", {"instance_match_criteria": "open"})
	given.warnings([open, given.manifest("gpu", given.auto_mode(given.class({})))]) == set()
	given.only(given.warnings([open, given.manifest("gpu", given.class({}))]), ["unselected_reservation"])
}

test_a_term_may_ask_for_an_owner if {
	every term, count_of_warnings in {
		{"ownerID": "111111111111"}: 0,
		{"ownerID": "222222222222"}: 1,
		{"owner": "222222222222"}: 1,
		{"owner": 111111111111}: 0,
	} {
		tagged := given.selecting([object.union(term, {"tags": {"team": "ml"}})])
		count(given.warnings([a, given.manifest("gpu", tagged)])) == count_of_warnings
	}
}

test_the_image_gives_the_platform if {
	windows := given.held("a", {"instance_platform": "Windows"})
	every pair in [
		[a, object.union(selecting, {"spec": {"amiSelectorTerms": [{"alias": "windows2022@latest"}]}})],
		[a, object.union(selecting, {"spec": {"amiFamily": "Windows2022"}})],
		[windows, object.union(selecting, {"spec": {"amiFamily": "AL2023"}})],
		[windows, given.auto_mode(selecting)],
	] {
		[held, body] := pair
		given.only(given.warnings([held, given.manifest("gpu", body)]), ["mismatched_consumer", "platform"])
	}
}

test_a_fill_is_selected_by_its_tags_and_not_its_id if {
	fill := made.keep("capacity_fill.f", made.filled(2, [made.part("cr-f", "p5.48xlarge", "a", 2)], {}))
	every term in [{"tags": {"capacity:name": "training"}}, {"tags": {"capacity:fill": "fill-1"}}, {"id": "cr-f"}] {
		given.warnings([fill, given.manifest("gpu", given.selecting([term]))]) == set()
	}
	given.only(given.warnings([fill, given.manifest("gpu", given.selecting([{"id": "fill-1"}]))]), ["by its tag"])
}

bought := made.create("capacity_reservation.b", made.reservation(1))

unknown_body := made.unknown(made.create("kubectl_manifest.gpu", {}), {"yaml_body": true})

refers(reference) := given.block(unknown_body.address, {"yaml_body": {"references": [reference]}})

test_an_unknown_body_selects_what_it_refers_to if {
	other := made.create("capacity_reservation.c", made.reservation(1))
	changes := [bought, other, unknown_body]
	given.only(given.lines(given.plan(changes, [], [refers("capacity_reservation.b.id")]), {}), [other.address])
	given.lines(given.plan(changes, [], [refers("aws_iam_role.node.name")]), {}) == set()
}

test_an_unknown_class_has_the_pools_that_depend_on_it if {
	changes := [bought, unknown_body, given.applied("pool", wrong_pool)]
	depending := object.union(given.block("kubectl_manifest.pool", {}), {"depends_on": [unknown_body.address]})
	found := given.lines(given.plan(changes, [], [refers("capacity_reservation.b.id"), depending]), {})
	given.only(found, ["unconsumed capacity_reservation.b", "kubectl_manifest.pool launches the type m5.large"])
	given.lines(given.plan(changes, [], [refers("capacity_reservation.b.id")]), {}) == set()
}

test_an_unknown_body_may_be_a_pool_that_fits if {
	changes := [a, class, given.manifest("pool", wrong_pool)]
	given.warnings(array.concat(changes, [unknown_body])) == set()
	secret := object.union(unknown_body, {"change": {"after": {"api_version": "v1", "kind": "Secret", "name": "s"}}})
	count(given.warnings(array.concat(changes, [secret]))) == 1
}

test_a_sensitive_body_is_compared_and_not_printed if {
	pool := object.union(given.applied("pool", wrong_pool), {"change": {"after": {"yaml_body_parsed": "spec: hidden"}}})
	found := given.warnings([a, class, pool])
	given.only(found, ["kubectl_manifest.pool", "another type", "withheld"])
	not given.only(found, ["m5.large"])
}

test_a_body_that_is_not_yaml_is_left_to_its_provider if {
	given.warnings([a, made.create("kubectl_manifest.gpu", {"yaml_body": "kind: NodeClass\n\t: ["})]) == set()
}

test_an_output_stands_for_a_manifest_that_another_tool_applies if {
	outputs := {
		"class": {"actions": ["create"], "after": selecting, "after_unknown": false},
		"pool": {"actions": ["create"], "after": yaml.marshal(wrong_pool), "after_unknown": false},
		"id": {"actions": ["create"], "after_unknown": true},
	}
	document := object.union(given.plan([a], [], []), {"output_changes": outputs})
	given.only(given.lines(document, {}), ["mismatched_consumer output.pool"])
}
