package capacity_gate.rules.lost_consumer_test

import data.capacity_gate.made_consumers_test as given
import data.capacity_gate.made_test as made

a := given.held("a", {})

b := given.held("b", {"availability_zone": "us-east-1b"})

targeting := given.template(given.by_id("cr-a"), {})

grouped := made.keep("aws_launch_template.t", given.template(given.by_group, {}))

dropped := made.update("aws_launch_template.t", targeting, given.untargeted)

lost := "lost_consumer capacity_reservation.a"

test_the_last_target_may_be_dropped_moved_or_removed if {
	every change in [
		dropped,
		made.update("aws_launch_template.t", targeting, given.by_id("cr-b")),
		made.delete("aws_launch_template.t", targeting),
	] {
		given.only(given.warnings([a, b, change]), [lost, "aws_launch_template.t no longer targets it"])
	}
}

test_it_is_quiet_while_the_reservation_has_a_use_or_goes_too if {
	every changes in [
		[a, dropped, made.keep("aws_instance.i", given.by_id("cr-a"))],
		[a, dropped, made.create("capacity_share.s", given.group(["cr-a"]))],
		[a, made.change("aws_launch_template.t", ["forget"], targeting, null), made.delete("aws_instance.i", {})],
		[a, made.update("aws_launch_template.t", targeting, {"description": "GPUs"})],
		[made.delete(a.address, a.change.before), dropped],
		[given.held("a", {"instance_match_criteria": "open"}), dropped],
	] {
		given.warnings(changes) == set()
	}
}

test_a_consumer_that_never_fitted_is_no_loss_and_no_use if {
	wrong := object.union(targeting, {"instance_type": "m5.large"})
	given.warnings([a, made.delete("aws_launch_template.u", wrong)]) == set()
	given.only(given.warnings([a, dropped, made.keep("aws_launch_template.u", wrong)]), [lost])
}

test_a_group_may_drop_it if {
	group := made.update("capacity_group.g", given.group(["cr-a", "cr-b"]), given.group(["cr-b"]))
	given.only(given.warnings([a, b, grouped, group]), [lost])
}

test_a_consumer_may_keep_the_target_and_leave_the_zone if {
	both := given.scaling({"availability_zones": ["us-east-1a", "us-east-1b"]})
	scaling := made.update("aws_autoscaling_group.g", both, {"availability_zones": ["us-east-1b"]})
	found := given.warnings([a, b, grouped, scaling, made.keep("capacity_group.g", given.group(["cr-a", "cr-b"]))])
	given.only(found, [lost, "can no longer run in it", "add us-east-1a to availability_zones"])
}

test_a_group_may_switch_to_another_template if {
	template := made.keep("aws_launch_template.t", targeting)
	switched := made.update("aws_autoscaling_group.g", given.scaling({}), {"launch_template": [{"id": "lt-2"}]})
	given.only(given.warnings([a, template, switched]), [lost, "nothing launches from aws_launch_template.t"])
	given.warnings([a, template, switched, made.keep("aws_autoscaling_group.h", given.scaling({}))]) == set()
}

test_each_slice_is_its_own if {
	slices := {"x": {"id": "cr-x"}, "y": {"id": "cr-y"}}
	topology := made.keep("capacity_topology.t", {"source_id": "cr-a", "slices": slices})
	moved := made.update("aws_launch_template.t", given.template(given.by_id("cr-x"), {}), given.by_id("cr-y"))
	given.only(given.warnings([a, topology, moved]), ["lost_consumer capacity_topology.t", `slices["x"]`])
}

test_a_fill_that_is_topped_up_keeps_its_consumer if {
	before := made.filled(4, [made.part("cr-f", "p5.48xlarge", "a", 2)], {})
	fill := made.change("capacity_fill.f", ["update"], before, object.remove(before, {"reservations"}))
	group := made.change("capacity_group.g", ["update"], given.group(["cr-f"]), {"arn": "arn:group"})
	changes := [made.unknown(fill, {"reservations": true}), made.unknown(group, {"reservation_arns": true})]
	blocks := [given.block(group.address, {"reservation_arns": {"references": ["capacity_fill.f.reservation_arns"]}})]
	given.lines(given.plan(array.concat(changes, [grouped]), [], blocks), {}) == set()

	removed := made.delete(grouped.address, grouped.change.before)
	found := given.lines(given.plan(array.concat(changes, [removed]), [], blocks), {})
	given.only(found, ["lost_consumer capacity_fill.f"])
}

test_a_node_class_may_go if {
	class := made.delete("kubectl_manifest.gpu", given.applied("gpu", given.selecting([{"id": "cr-a"}])).change.after)
	given.only(given.warnings([a, class]), [lost, "kubectl_manifest.gpu"])
}

test_it_can_be_waived if {
	document := given.plan([a, dropped], [], [])
	suggested := made.approved(made.finding("lost_consumer", document, {}).waivers[0])
	given.lines(document, {"waivers": [suggested]}) == set()
}
