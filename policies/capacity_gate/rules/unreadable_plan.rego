# METADATA
# description: Rules find nothing in input that they cannot read, so such input would otherwise pass.
package capacity_gate.rules.unreadable_plan

import data.capacity_gate.commitments
import data.capacity_gate.inventory_check
import data.capacity_gate.inventory_files
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.records
import data.capacity_gate.settings_check
import data.capacity_gate.text

title := "The plan and the settings must be readable"

level := "deny"

# The rules that the settings may name. `capacity policies schema` lists them too.
adjustable_rules := sort({name | data.capacity_gate.rules[name].level} - {"unreadable_plan"})

facts contains object.union({"address": file.module}, _problem(file.contents)) if some file in plan_files.listed

# Only a commitment has dates to judge, so a plan with none needs no timestamp.
facts contains {"address": file.module, "problem": "too_old", "commitment": plan_files.local(min(addresses))} if {
	some file in plan_files.listed
	not plan.made_at(file)
	not _problem(file.contents)
	addresses := {address | some address in _committing; plan_files.module_of(address) == file.module}
}

facts contains {"problem": "not_a_plan"} if plan_files.listed == []

facts contains mistake if some mistake in settings_check.mistakes

facts contains mistake if some mistake in inventory_check.mistakes

facts contains {"problem": "wrong_value", "path": node.path, "value": node.value, "field": field} if {
	field := {"is": "choice", "of": adjustable_rules}
	some node in settings_check.rule_values
	not _names_a_rule(node.value)
}

facts contains {"problem": "unknown_rule", "path": node.path} if {
	some node in settings_check.rule_keys
	not node.key in adjustable_rules
}

_committing := {address | some address in records.addresses} - {change.address |
	some change in commitments.changes
	[change.before, change.after] == [null, null]
}

_names_a_rule(value) if lower(value) in adjustable_rules

_problem(contents) := {"problem": "state_file"} if {
	not contents.planned_values
	some key in {"values", "lineage"}
	contents[key]
} else := {"problem": "not_a_plan"} if {
	not _shaped_like_a_plan(contents)
} else := {"problem": "format", "version": contents.format_version} if {
	not regex.match(`^[01]\.`, contents.format_version)
} else := {"problem": "errored"} if {
	contents.errored
} else := {"problem": "malformed"} if {
	not _changes_readable(contents)
}

_shaped_like_a_plan(contents) if {
	is_string(contents.format_version)
	some key in {"planned_values", "resource_changes", "errored"}
	key in object.keys(contents)
}

_changes_readable(contents) if {
	is_array(object.get(contents, "resource_changes", []))
	every change in plan.changes_in(contents) {
		is_string(change.address)
		is_string(change.type)
		change.mode in {"managed", "data", "ephemeral"}
		is_string(change.change.actions[0])
	}
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("In the settings, %s looks like a waiver, and belongs under capacity.waivers.", [_entry(fact)]),
	"remedy": `Move it below a line "waivers:", indented once under "capacity:". Add that line if there is none.`,
} if {
	fact.problem == "misplaced_waiver"
} else := {"message": sprintf("In the settings, %s.", [mistake]), "remedy": "Correct the settings file."} if {
	mistake := _mistake(fact.problem, fact)
} else := _inventory_words(fact.problem, fact) if {
	fact.file
} else := _plan_words(fact.problem, fact)

_make_inventory := "Write it again with `capacity inventory --format json`, and do not edit it."

_inventory_words("not_an_inventory", fact) := {
	"message": sprintf("%s is not an inventory: it has no list of holdings.", [fact.file]),
	"remedy": _make_inventory,
}

_inventory_words("newer_inventory", fact) := {
	"message": sprintf(
		"The inventory %s has format_version %v, and these rules read up to %d.",
		[fact.file, fact.version, inventory_files.format_version],
	),
	"remedy": "Use a newer release of these rules, or write the inventory with the same release.",
}

_inventory_words("inventory_lacks", fact) := {
	"message": sprintf("In the inventory %s, %s is missing.", [fact.file, _inventory_place(fact)]),
	"remedy": _make_inventory,
}

_inventory_words("wrong_in_inventory", fact) := {
	"message": sprintf(
		"In the inventory %s, %s must be %s, not %s.",
		[fact.file, _inventory_place(fact), _inventory_kinds[fact.wanted], substring(json.marshal(fact.value), 0, 80)],
	),
	"remedy": _make_inventory,
}

_inventory_place(fact) := trim_prefix(concat("", [_selector(step) | some step in fact.path]), ".")

_inventory_kinds := object.union(_kinds, {
	"map": "an object",
	"name": "text that is not blank",
	"names": "a list of text in quotes",
	"count": "a number of 0 or more",
	"time": "a time such as 2027-03-01T00:00:00Z",
})

_make_plan := "Run `terraform plan -out plan && terraform show -json plan > plan.json`, and check that file."

_plan_words("state_file", _) := {"message": "This is a state file, not a plan.", "remedy": _make_plan}

_plan_words("not_a_plan", _) := {"message": "This is not a plan.", "remedy": _make_plan}

_plan_words("format", fact) := {
	"message": sprintf("Plan format %s is not supported.", [fact.version]),
	"remedy": "Use a newer release of these rules.",
}

_plan_words("errored", _) := {
	"message": "The plan failed, so resources may be missing from it.",
	"remedy": "Fix the errors that it reported, and plan again.",
}

_plan_words("too_old", fact) := {
	"message": sprintf("The plan is too old: it has no timestamp to judge the dates of %s by.", [fact.commitment]),
	"remedy": "Plan with Terraform or OpenTofu 1.8 or later.",
}

_plan_words("malformed", _) := {"message": "The plan's resource_changes are malformed.", "remedy": _make_plan}

_mistake("not_a_map", _) := "capacity must be a map of settings"

_mistake("under_no_key", _) := `the settings must be under the key "capacity"`

_mistake("under_another_key", fact) := sprintf(
	`the settings are under the key %q, and must be under "capacity"`,
	[fact.key],
)

_mistake("unknown_key", fact) := sprintf("%s is not a setting; use %s", [_place(fact), text.listed(fact.known)])

_mistake("unknown_rule", fact) := sprintf(
	"%s is not a rule that can be changed; use %s",
	[_place(fact), text.listed(adjustable_rules)],
)

_mistake("wrong_value", fact) := sprintf(
	"%s must be %s, not %s",
	[_place(fact), _wanted(fact.field), json.marshal(fact.value)],
)

_mistake("missing_key", fact) := sprintf("%s needs %s", [_place(fact), fact.key])

_mistake("type_without_size", fact) := sprintf(
	"%s counts in %s, and the catalog has none for %s; correct the type, or set units_per_instance",
	[_place(fact), fact.unit, fact.type],
)

_mistake("needless_basis", fact) := sprintf("%s has a basis, which is only for the unit hourly_spend", [_place(fact)])

_mistake("unbounded_waiver", fact) := sprintf("%s needs up_to, the number of instances that it waives", [_place(fact)])

_mistake("empty_requirement", fact) := sprintf("%s needs capacity_guarantee or single_tenant", [_place(fact)])

_mistake("projects_without_gpus", fact) := sprintf(
	"%s needs physical_gpus, to hold its runai_projects to",
	[_place(fact)],
)

_mistake("ends_before_start", fact) := sprintf("%s must end after it starts", [_place(fact)])

_place(fact) := concat("", array.concat(["capacity"], [_selector(step) | some step in fact.path]))

_entry(fact) := "the entry under capacity" if {
	fact.path == []
} else := _place(fact)

_selector(step) := sprintf("[%d]", [step]) if {
	is_number(step)
} else := sprintf(".%s", [step])

_wanted(field) := sprintf("one of %s", [concat(", ", field.of)]) if {
	field.is == "choice"
} else := sprintf("a name such as %s", [field.example]) if {
	field.example
} else := "a share from 0 to 1, such as 0.4" if {
	field.most
} else := sprintf("a number of %v or more", [field.least]) if {
	field.least
} else := _kinds[field.is]

_kinds := {
	"list": "a list",
	"map": "a map",
	"flag": "true or false",
	"text": "text",
	"label": "text",
	"number": "a number of 0 or more, with a decimal point and no thousands separator",
	"time": "a date with the year first, such as 2027-03-01",
}
