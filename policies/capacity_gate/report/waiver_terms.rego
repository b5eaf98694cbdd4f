# METADATA
# title: The keys that hold a waiver to what a plan shows
# description: Printed waivers and the baseline's both take them, so that neither approves a larger purchase later.
package capacity_gate.waiver_terms

import data.capacity_gate.adapters
import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.fills
import data.capacity_gate.plan
import data.capacity_gate.settings_schema
import data.capacity_gate.waiver

# Several subjects are a deposed object and its successor, and a key must fit them both.
of(subjects) := {key: value |
	some key in ["instance_type", "instance_types", "region", "start", "held_until", "term_days", "max_fee"]
	[value] := sort({_value(key, subject) | some subject in subjects})
	value != null
}

default _value(_, _) := null

_value(key, subject) := subject[key] if {
	key in {"instance_type", "region"}
	commitments.unknowns(subject) == []
	not adapters.own_pools[subject.instance_type]
	not _has_a_choice_of(key, subject)
	regex.match(settings_schema.fields[concat(".", ["waivers", "*", key])].like, subject[key])
}

_value(key, subject) := sort(subject.instance_types) if {
	key == "instance_types"
	commitments.unknowns(subject) == []
	_has_a_choice_of("instance_type", subject)
	every type in subject.instance_types {
		regex.match(settings_schema.fields["waivers.*.instance_types.*"].like, type)
	}
}

_value(key, subject) := calendar.date(subject.start) if {
	key == "start"
	subject.start > plan.now
}

_value(key, subject) := calendar.date(subject.end - 1) if {
	key == "held_until"
	_has_fixed_end(subject)
}

_value(key, subject) := waiver.binding_days(subject) if {
	key == "term_days"
	_can_bind(subject)
	subject.bound_until < calendar.never
	not _is_bought_to_its_end(subject)
}

_value(key, subject) := ceil(waiver.unpaid_fees(subject)) if {
	key == "max_fee"
	waiver.unpaid_fees(subject) > 0
	not true in {fee.secret | some fee in subject.fees}
}

_has_a_choice_of("instance_type", subject) if count(fills.types(subject)) > 1

_can_bind(subject) if subject.bound_until > plan.now

_can_bind(subject) if subject.term_attribute

# held_until says all of it, and does not change from day to day as the days that are left do.
_is_bought_to_its_end(subject) if {
	subject.id != null
	subject.bound_until >= subject.end
}

# Some ends are counted from the time of the plan, and the waiver must still hold when it is made again tomorrow.
_has_fixed_end(subject) if {
	subject.end < calendar.never
	_end_is_a_date(subject)
}

_end_is_a_date(subject) if subject.id != null

_end_is_a_date(subject) if {
	commitments.is_ec2_reservation(subject)
	subject.kind != "block"
}

_end_is_a_date(subject) if min([subject.latest_start, subject.latest_end]) < calendar.never
