package capacity_gate.hosts_test

import data.capacity_gate.made_test as made

import data.capacity_gate.hosts
import data.capacity_gate.verdict

run(changes) := {
	"spacelift": {"request": {"timestamp_ns": time.parse_rfc3339_ns(made.now)}},
	"terraform": {"resource_changes": [json.remove(change, ["mode", "change/after_unknown"]) | some change in changes]},
}

denials(document) := hosts.spacelift_denials(document, findings) if {
	plan := hosts.spacelift_plan(document)
	findings := verdict.findings with input as plan
}

test_spacelift_is_told_where_the_floor_goes if {
	[line] = sort(denials(run([made.create("capacity_reservation.a", made.reservation(1))])))
	contains(line, "put the floor in capacity.floors")
}

test_hashed_values_are_refused if {
	[line] = sort(denials(run([made.create(
		"capacity_reservation.a",
		{"instance_type": "0123456789abcdef", "instance_count": 1},
	)])))
	contains(line, "smart sanitization")
}

test_no_plan_is_refused if startswith(min(denials({})), "[unreadable_plan]")
