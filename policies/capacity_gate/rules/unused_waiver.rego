# METADATA
# description: Such a waiver has a mistake in it, or is left over and may approve something that nobody reviewed.
package capacity_gate.rules.unused_waiver

import data.capacity_gate.calendar
import data.capacity_gate.plan
import data.capacity_gate.text
import data.capacity_gate.waiver
import data.capacity_gate.waiver_scope

title := "A waiver waives nothing"

level := "warn"

facts contains {
	"address": entry.place,
	"entry": entry,
	"expired": plan.now >= calendar.through(entry.expires),
	"if_waiver": {"index": entry.index, "used": false},
} if {
	some entry in waiver.listed
}

wording := {fact: _words(fact.entry, fact.expired) | some fact in facts}

_words(entry, true) := {
	"message": sprintf("%s expired after %s.", [_name(entry), calendar.last_day(entry.expires)]),
	"remedy": "Remove it, or have a reviewer renew it.",
}

_words(entry, false) := {
	"message": sprintf("%s repeats %s, and counts once.", [_name(entry), waiver.repeated[entry.index]]),
	"remedy": "Remove it. To waive more, raise up_to on the first, or give this one a reason of its own.",
} if {
	waiver.repeated[entry.index]
} else := {
	"message": sprintf("%s does not apply, since %s is outside its %s.", [_name(entry), miss.address, miss.keys]),
	"remedy": "Each key narrows a waiver. Change the plan, or have a reviewer correct the waiver.",
} if {
	miss := _misses(entry)[0]
} else := {
	"message": sprintf("%s waives nothing in this plan.", [_name(entry)]),
	"remedy": "If the limit denies the plan, up_to is below the total. If the plan is within the limit, remove it.",
} if {
	entry.address in {"capacity.max_monthly_cost", "capacity.max_non_cancellable"}
	count(_limits(entry)) == 0
} else := {
	"message": sprintf("%s matches nothing in this plan.", [_name(entry)]),
	"remedy": "Check its rule, address, up_to and held_until. Remove it unless it is for another state.",
} if {
	count(_limits(entry)) == 0
} else := {
	"message": sprintf("%s matches nothing in this plan.", [_name(entry)]),
	"remedy": sprintf(
		"Check its rule and address, and %s, which only a commitment can meet. Remove it unless it is for another state.",
		[text.listed(_limits(entry))],
	),
}

_name(entry) := sprintf("The waiver of %s for %s", [entry.rule, entry.address])

_limits(entry) := object.keys(object.filter(entry, waiver.term_keys | waiver.total_keys)) - {"up_to", "held_until"}

_misses(entry) := [{"address": subject.address, "keys": text.listed(keys)} |
	exceeded := waiver_scope.exceeded(entry)
	some subject in waiver_scope.matched(entry)
	not subject.secret
	keys := {key | some key in (waiver.unmet(entry, subject) | exceeded); not _is_declared(entry, key, subject)}
	count(keys) > 0
]

# An unsized waiver is there to give what the plan leaves unknown.
_is_declared(entry, key, subject) if {
	entry.rule == "unsized"
	object.get(subject, replace(key, "up_to", "count"), 0) == null
}

_is_declared(entry, "instance_types", subject) if {
	entry.rule == "unsized"
	null in subject.instance_types
	known := {type | some type in subject.instance_types} - {null}
	count(known - {type | some type in entry.instance_types}) == 0
}
