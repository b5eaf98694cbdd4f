package capacity_gate.finding_test

import data.capacity_gate.made_test as made

import data.capacity_gate.finding

over := made.plan([made.create("capacity_reservation.a", made.reservation(5))], [made.four])

test_a_denial_with_no_words_stands_under_its_title if {
	report := made.wordless_report(over, {})
	report.verdict == "deny"
	some found in report.findings
	[found.rule, found.message] == ["above_floor", "Commit to no more than the floor"]
}

# The unit has no noun, so the pool's figures cannot be worded.
test_one_undefined_phrase_is_no_way_through if {
	odd := made.measured("a", {"unit": "GPU", "units_per_instance": {"p5.48xlarge": 8}})
	made.outcomes(made.plan(over.resource_changes, [odd]), {}) == {"deny above_floor"}
}

test_the_fix_and_the_waivers_are_fields if {
	found := made.finding("above_floor", over, {})
	found.fix == "To pass, set instance_count = 4 on capacity_reservation.a."
	[yaml.unmarshal(line).up_to | some line in found.waivers] == [1]
	startswith(found.remedy, found.fix)
}

test_a_line_that_cannot_be_built_falls_back if {
	finding.line({"rule": "a", "address": 1, "message": "No.", "remedy": ""}) == "No."
	finding.line({"rule": "a", "address": "", "message": 1, "remedy": ""}) == "a"
}

test_words_of_any_shape_leave_the_finding_whole if {
	every words in ["plain", null, [1], {"message": null}, {"message": ""}, {"remedy": [1], "waivers": [2]}] {
		found := finding.new({"rule": "untargeted", "fact": {}, "words": words}, "deny")
		[found.message, found.remedy] == [data.capacity_gate.rules.untargeted.title, ""]
	}
}
