# METADATA
# title: Waivers in the settings
package capacity_gate.waiver

import data.capacity_gate.calendar
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.settings

listed := [object.union_n([filled_in, found_by, _patterns(entry.address)]) |
	some i, entry in settings.entries("waivers")
	filled_in := {key: value | some key, value in entry; not value in placeholders}
	found_by := {"index": i, "place": names.indexed("capacity.waivers", i)}
]

# What a suggested unsized waiver has for the reviewer to fill in.
placeholders := {"instance_type": "(type)", "region": "(region)", "count": "(count)"}

# Its reason is still one that was printed: "Say why", or the longer form that names an earlier waiver.
is_unexplained(entry) if regex.match(`^say why(.*waivers\[\d+\])?$`, lower(trim_space(entry.reason)))

active := [entry |
	some entry in _unexpired
	not repeated[entry.index]
]

_unexpired := [entry |
	some entry in listed
	plan.now < calendar.through(entry.expires)
]

# Waivers of the floor add up, so one that is pasted twice must count once. This maps each repeat to the first.
repeated := {entry.index: earlier[0] |
	floor_waivers := [entry | some entry in _unexpired; entry.rule == "above_floor"]
	approvals := [_approval(entry) | some entry in floor_waivers]
	count({approval | some approval in approvals}) < count(approvals)
	some i, entry in floor_waivers
	earlier := [floor_waivers[j].place | some j, approval in approvals; j < i; approval == approvals[i]]
}

# The other keys are left out, or adding one to a repeat would make it count.
_approval(entry) := [entry.address, entry.up_to, calendar.through(entry.expires), lower(trim_space(entry.reason))]

# An unsized waiver declares the shape that the plan does not show.
declarations := [entry |
	some entry in active
	entry.rule == "unsized"
]

# An address may be written PLAN:ADDRESS. A colon inside an index is part of the address.
_patterns(address) := {"pattern": names.pattern(local), "modules": plan_files.modules_named(name)} if {
	[[_, name, local]] := regex.find_all_string_submatch_n(`^([^"]+):([^:"]+(?:".*)?)$`, address, 1)
} else := {"pattern": names.pattern(address), "modules": null}

matches(entry, address) if {
	regex.match(entry.pattern, plan_files.local(address))
	_in_its_plan(entry.modules, address)
}

_in_its_plan(null, _) := true

_in_its_plan(modules, address) if plan_files.module_of(address) in modules

covers(entry, commitment) if {
	matches(entry, commitment.address)
	fits(entry, commitment)
}

# The keys that hold each commitment to something. Those in total_keys hold all that the address matches.
term_keys := {
	"instance_type", "instance_types", "region",
	"start", "end", "held_until", "term_months", "term_days", "max_fee",
}

total_keys := {"up_to", "count"}

fits(entry, commitment) if count(unmet(entry, commitment)) == 0

# The term keys of a waiver that a commitment is outside of, or that its unknown values cannot be held to.
unmet(entry, commitment) := {key |
	some key, value in object.filter(entry, term_keys)
	not _meets(key, value, commitment)
}

_meets("instance_type", value, commitment) if _has_only([value], commitment)

_meets("instance_types", value, commitment) if _has_only(value, commitment)

_meets("region", value, commitment) if lower(commitment.region) == value

_meets("start", value, commitment) if _start(commitment) >= calendar.seconds(value)

_meets("end", value, commitment) if commitment.end <= calendar.through(value)

_meets("held_until", value, commitment) if commitment.end <= calendar.through(value)

_meets("term_months", value, commitment) if term_months(commitment) <= value

_meets("term_days", value, commitment) if binding_days(commitment) <= value

_meets("max_fee", value, commitment) if unpaid_fees(commitment) <= value

# A fill may land in any of its types, so each must be named.
_has_only(types, commitment) if {
	every type in object.get(commitment, "instance_types", [commitment.instance_type]) {
		lower(type) in types
	}
}

# The most that a block's purchase and extension may yet cost. It is undefined for anything else, or an unknown cap.
unpaid_fees(commitment) := sum(caps) if {
	is_array(commitment.fees)
	caps := [fee.dollars | some fee in commitment.fees; fee.cap]
	not null in caps
}

# The days for which it cannot be cancelled. A block that starts at once runs some hours over its days.
binding_days(commitment) := 0 if {
	commitment.bound_until <= plan.now
} else := min([commitment.term_days, _term_days(commitment)]) if {
	commitment.kind == "block"
	commitment.term_days != null
} else := _term_days(commitment)

_start(commitment) := max([commitment.start, plan.now])

# The months of its binding term or, if it has none, for which it is held. Six calendar months can have 184 days.
term_months(commitment) := (_term_days(commitment) - 0.99) / 30.6

# A term that is not bought yet may fall anywhere between its dates.
_term_days(commitment) := ceil((commitment.end - _start(commitment)) / calendar.day) if {
	commitment.bound_until <= plan.now
} else := commitment.term_days if {
	commitment.id == null
	commitment.term_days != null
	commitment.bound_until < calendar.never
} else := ceil((commitment.bound_until - _start(commitment)) / calendar.day)

# The rest is wording: a waiver as a line for the settings.
suggest(rule, address, bounds) := written(rule, address, bounds, suggested_expiry, "Say why")

written(rule, address, bounds, expires, reason) := line if {
	sizes := _pairs(object.remove(bounds, _after_expiry(rule)))
	terms := _pairs(object.filter(bounds, _after_expiry(rule)))
	line := sprintf(
		`{rule: %s, address: %s, %sexpires: "%s", %sreason: "%s"}`,
		[rule, json.marshal(address), sizes, expires, terms, reason],
	)
}

# What is to be filled in, or counted, comes first.
_after_expiry(rule) := set() if {
	rule == "unsized"
} else := term_keys

_pairs(keys) := concat("", [sprintf("%s: %s, ", [key, json.marshal(value)]) | some key, value in keys])

# The first of the month after next. It stays the same for a month, since some hosts tie an approval to the exact text.
suggested_expiry := time.format([time.add_date(month_start, 0, 2, 0), "UTC", "2006-01-02"]) if {
	month_start := time.parse_ns("2006-01", substring(calendar.date(plan.now), 0, 7))
}
