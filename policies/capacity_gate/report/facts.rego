# METADATA
# title: What the rules found
# description: An item has its `rule`, the `fact`, and the rule's `words` for it, which are {} if they cannot be built.
package capacity_gate.facts

import data.capacity_gate.plan_files

rule_names := {name | data.capacity_gate.rules[name].level}

listed := [item | some rule in rule_names; some item in of(rule)]

# A team's rule may give `findings` that are worded already, in place of `facts` and `wording`.
of(rule) := [_from_finding(rule, found) | some found in _in_all_plans(rule, worded)] if {
	worded := data.capacity_gate.rules[rule].findings
} else := [{"rule": rule, "fact": _as_fact(fact), "words": object.get(wording, [fact], {})} |
	wording := _wording(rule)
	some fact in data.capacity_gate.rules[rule].facts
]

# Such a rule may read `input` as one plan, so it is run on each. It may also read pools, which several plans fill
# together, so what it finds in all of them at once stands too, at the addresses that have no finding yet.
_in_all_plans(_, worded) := worded if not plan_files.several

_in_all_plans(rule, worded) := alone | together if {
	plan_files.several
	alone := {_placed(file, as_object(found)) |
		some file in plan_files.listed
		some found in _found_alone(rule, file)
	}
	places := {object.get(found, "address", "") | some found in alone}
	known := places | {plan_files.local(place) | some place in places}

	# What it finds in a list of no plans comes from reading the list as a plan, such as `not input.variables`.
	misread := _found_in_no_plan(rule)
	together := {found |
		some found in worded
		not found in misread
		not object.get(as_object(found), "address", "") in known
	}
}

_found_alone(rule, file) := found if {
	named := {"file": {"name": file.name, "dir": ""}}

	# regal ignore:external-reference
	found := data.capacity_gate.rules[rule].findings with input as file.contents with data.conftest as named
}

_found_in_no_plan(rule) := found if {
	found := data.capacity_gate.rules[rule].findings with input as []
}

# A place in the settings is in no plan.
_placed(file, found) := object.union(found, {"address": plan_files.within(file, place)}) if {
	place := object.get(found, "address", "")
	not startswith(place, "capacity.")
} else := found

# A fact that is only text or a number still stands.
_as_fact(fact) := fact if {
	is_object(fact)
} else := {"value": fact}

_wording(rule) := wording if {
	wording := data.capacity_gate.rules[rule].wording
	is_object(wording)
} else := {}

_from_finding(rule, found) := {
	"rule": rule,
	"fact": object.filter(finding, {"address", "pool", "secret", "advisory"}),
	"words": object.filter(finding, {"message", "remedy", "waivers"}),
} if {
	finding := as_object(found)
}

# conftest takes a finding as text, or as an object with `msg`.
as_object(found) := object.union({"message": object.get(found, "msg", "")}, found) if {
	is_object(found)
} else := {"message": found} if {
	is_string(found)
} else := {"message": message} if {
	message := sprintf("%v", [found])
} else := {}

address(item) := object.get(item.fact, "address", "")
