# METADATA
# title: The plan and the settings must be readable
# description: Rules find nothing in input that they cannot read, so such input would otherwise pass.
package capacity_gate.rules.unreadable_plan

import data.capacity_gate.plan
import data.capacity_gate.settings_check

level := "deny"

findings contains {"address": "", "message": _plan_problem[0], "remedy": _plan_problem[1]}

findings contains {
	"address": "",
	"message": sprintf("In the settings, %s.", [problem]),
	"remedy": "Correct the settings file.",
} if {
	some problem in settings_check.problems
}

_make_plan := "Run `terraform plan -out plan && terraform show -json plan > plan.json`, and check that file."

_plan_problem := ["This is a state file, not a plan.", _make_plan] if {
	not input.planned_values
	some key in {"values", "lineage"}
	input[key]
} else := ["This is not a plan.", _make_plan] if {
	not _shaped_like_a_plan
} else := [sprintf("Plan format %s is not supported.", [input.format_version]), "Use a newer release of these rules."] if {
	not startswith(input.format_version, "1.")
} else := ["The plan failed, so resources may be missing from it.", "Fix the errors that it reported, and plan again."] if {
	input.errored
} else := ["The plan has no timestamp to judge dates by.", "Plan with Terraform or OpenTofu 1.8 or later."] if {
	not plan.now
} else := ["The plan's resource_changes are malformed.", _make_plan] if {
	not _changes_readable
}

_shaped_like_a_plan if {
	is_string(input.format_version)
	some key in {"planned_values", "resource_changes", "errored"}
	key in object.keys(input)
}

_changes_readable if {
	is_array(object.get(input, "resource_changes", []))
	every change in plan.all_changes {
		is_string(change.address)
		is_string(change.type)
		change.mode in {"managed", "data", "ephemeral"}
		is_string(change.change.actions[0])
	}
}
