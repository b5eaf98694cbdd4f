# METADATA
# title: Commitments, in the one shape that rules read
package capacity_gate.commitments

import data.capacity_gate.adapters
import data.capacity_gate.calendar
import data.capacity_gate.limits
import data.capacity_gate.plan
import data.capacity_gate.records
import data.capacity_gate.waiver

# METADATA
# description: |
#   One for each resource. `before` is its commitment now, `after` the one that the plan asks for,
#   and `remains` what is still billed of one that leaves the state. Each is null where there is none.
changes := [change |
	some record in records.listed
	before := _before(record)
	after := _after(record, before)
	change := {
		"address": record.address,
		"type": record.type,
		"fate": record.fate,
		"secret": record.secret,
		"before": before,
		"after": after,
		"remains": _remains(record.fate, before),
	}
]

_purchases := {"create", "replace", "forget_and_create"}

bought(change) if change.fate in _purchases

subject(change) := change.after if {
	change.after != null
} else := change.before

default _before(_) := null

_before(record) := _live(_read(record, record.before, {}, record.before)) if record.fate != "create"

_after(record, before) := null if {
	record.fate in {"delete", "forget"}
} else := _binding(_live(_read(record, record.after, record.unknown, {})), null) if {
	record.fate in _purchases
} else := before if {
	record.after == record.before
} else := _binding(_live(_read(record, record.after, record.unknown, record.before)), before)

_remains(fate, before) := object.union(before, {"key": sprintf("%s (forgotten)", [before.key]), "managed": false}) if {
	fate in {"forget", "forget_and_create"}
} else := object.union(before, billed) if {
	fate in {"delete", "replace"}
	before.bound_until > plan.now
	not before.free_to_cancel
	key := sprintf("%s (billed)", [before.key])
	billed := {"key": key, "managed": false, "end": before.bound_until, "match": null, "releasable": false}
} else := null

_read(record, values, unknown, prior) := _declare(object.union_n([
	adapters.blank,
	_adapt({
		"type": record.type, "address": record.address, "place": record.place,
		"values": values, "unknown": unknown, "sensitive": record.sensitive, "prior": prior,
	}),
	{"key": record.key, "address": record.address, "secret": record.secret, "managed": true, "binds_from": null},
]))

# An adapter that is undefined must not make its resource vanish.
default _adapt(_) := {"kind": "unadapted", "releasable": false}

_adapt(resource) := {"kind": "unadapted", "releasable": false, "details": {"content": content}} if {
	_opaque(resource)
	content := crypto.sha256(json.marshal(object.remove(resource.values, ["tags", "tags_all", "labels", "timeouts"])))
} else := adapters.commitment(resource)

_opaque(resource) if adapters.unadapted(resource.type)

# A waiver that declares the whole shape must keep its meaning when the type gains an adapter.
_opaque(resource) if {
	resource.type in adapters.declarable
	some entry in waiver.declarations
	waiver.matches(entry, resource.address)
	_declares_all(entry)
}

_declares_all(entry) if entry.count == 0

_declares_all(entry) if {
	entry.instance_type
	entry.region
	count({"count", "up_to"} & object.keys(entry)) > 0
}

default _live(_) := null

_live(commitment) := commitment if {
	not commitment.ended
	commitment.end > plan.now
}

# binds_from is where a term that cannot be cancelled is new.
_binding(after, before) := object.union(after, {"binds_from": from}) if {
	from := max([plan.now, after.start, _already_bound(after, before)])
	after.bound_until > from
} else := after

default _already_bound(_, _) := 0

_already_bound(after, before) := before.bound_until if {
	after.count == before.count
} else := before.bound_until if {
	after.kind == "future"
	after.cloud == "aws"
}

# METADATA
# description: What cannot be known of a commitment's size. It is counted only when this is empty.
unknowns(commitment) := ["size in instances"] if {
	commitment.instance_type == "savings_plan"
	not limits.measures_spend
} else := [name |
	some name, known in {
		"instance type": is_string(commitment.instance_type),
		"count": _is_count(commitment.count),
		"region": is_string(commitment.region),
	}
	not known
]

default _is_count(_) := false

_is_count(value) if {
	is_number(value)
	value >= 0
}

# An unsized waiver supplies what the plan does not show. It never overrides what the plan does show.
_declare(commitment) := object.union_n([commitment, size, _declared_dates(commitment, entry)]) if {
	waiver.declarations != []
	unknowns(commitment) != []
	entry := [entry | some entry in waiver.declarations; waiver.matches(entry, commitment.address)][0]
	size := _declared_size(commitment, entry)
} else := commitment

_declared_size(commitment, entry) := {"ended": true} if {
	entry.count == 0
	commitment.kind in {"document", "unadapted"}
} else := {key: value |
	some key, value in {
		"instance_type": object.get(entry, "instance_type", null),
		"region": object.get(entry, "region", null),
		"count": object.get(entry, "count", object.get(entry, "up_to", null)),
	}
	_open_to_declare(commitment, key)
}

_open_to_declare(commitment, key) if commitment[key] == null

_open_to_declare(commitment, _) if commitment.kind == "savings_plan"

_declared_dates(commitment, entry) := {"start": start, "end": end, "bound_until": end, "term_days": days} if {
	commitment.kind in {"block", "savings_plan", "document", "unadapted"}
	start := calendar.seconds_or(object.get(entry, "start", null), plan.now)
	end := _declared_end(entry, start)
	days := ceil((end - start) / calendar.day)
} else := {}

_declared_end(entry, start) := calendar.through(entry.end) if {
	entry.end
} else := start + (round((entry.term_months * 365) / 12) * calendar.day) if {
	entry.term_months
} else := calendar.through(entry.held_until)
