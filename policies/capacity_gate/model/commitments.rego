# METADATA
# title: Commitments, in the one shape that rules read
# description: |
#   A commitment has the keys of adapters.blank, and `key`, `address`, `secret`, `managed` and `binds_from`.
#   It is a holding too, of which nothing is waived yet.
package capacity_gate.commitments

import data.capacity_gate.adapters
import data.capacity_gate.declarations
import data.capacity_gate.fills
import data.capacity_gate.model.floors
import data.capacity_gate.names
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
	change := {
		"address": record.address,
		"type": record.type,
		"fate": record.fate,
		"secret": record.secret,
		"before": before,
		"after": _after(record, before),
		"remains": _remains(record.fate, before),
	}
]

_buying_fates := {"create", "replace", "forget_and_create"}

bought(change) if change.fate in _buying_fates

# The commitments that the plan buys.
purchases := [change.after | some change in changes; change.fate in _buying_fates; change.after != null]

forgotten(change) if change.fate in {"forget", "forget_and_create"}

subject(change) := change.after if {
	change.after != null
} else := change.before

# Whether it commits to spend, and not to a number of instances.
counts_spend(commitment) if commitment.unit != "instance"

holds_capacity(commitment) if {
	not counts_spend(commitment)
	commitment.kind != "discount"
}

is_ec2_reservation(commitment) if {
	commitment.cloud == "aws"
	commitment.kind in ec2_kinds
}

ec2_kinds := {"reservation", "future", "block"}

holds_ec2_capacity(commitment) if is_ec2_reservation(commitment)

holds_ec2_capacity(commitment) if commitment.kind == "host"

# What cannot be known of a commitment's size. It is counted only when this is empty.
unknowns(commitment) := _unknowns(commitment.instance_type, commitment.count, commitment.region)

_unknowns(type, size, region) := ["size in instances"] if {
	unit := adapters.own_pools[type].unit
	not unit in floors.measured_units
} else := [name |
	some name, known in {"instance type": is_string(type), "count": _is_count(size), "region": is_string(region)}
	not known
]

# For each side of a change, the keys of the commitments that have unknowns.
unsized_keys := {side: _unsized_keys(side) | some side in ["before", "after", "remains"]}

_unsized_keys(side) := {commitment.key |
	# A large plan has few distinct sizes, and seldom one with unknowns.
	sizes := {[each.instance_type, each.count, each.region] | some change in changes; each := change[side]; each != null}
	count({size | some size in sizes; _unknowns(size[0], size[1], size[2]) != []}) > 0
	some change in changes
	commitment := change[side]
	unknowns(commitment) != []
}

default _is_count(_) := false

_is_count(value) if {
	is_number(value)
	value >= 0
}

# These two have no default. What cannot be read must be missing from `changes`, where accounting finds it.
_before(record) := null if {
	record.fate == "create"
} else := _unless_ended(_read(record, {"values": record.before, "unknown": {}, "prior": record.before}))

_after(record, before) := null if {
	record.fate in {"delete", "forget"}
} else := _with_new_term(_unless_ended(asked), null) if {
	# A purchase starts afresh, even where it replaces another.
	record.fate != "stay"
	asked := _read(record, {"values": record.after, "unknown": record.unknown, "prior": {}})
} else := before if {
	record.fate == "stay"
	record.after == record.before
} else := _with_new_term(_unless_ended(asked), before) if {
	record.fate == "stay"
	asked := _read(record, {"values": record.after, "unknown": record.unknown, "prior": record.before})
}

_remains(fate, before) := null if {
	before == null
} else := null if {
	fills.holds_nothing(before)
} else := object.union(before, {"key": names.join(before.key, " (forgotten)"), "managed": false}) if {
	forgotten({"fate": fate})
} else := object.union(before, {
	"key": names.join(before.key, " (billed)"),
	"managed": false,
	"end": before.bound_until,
	"match": null,
	"releasable": false,
}) if {
	fate in {"delete", "replace"}
	before.bound_until > plan.now
	not before.free_to_cancel
} else := null

_read(record, side) := object.union_n([alike, object.filter(side.values, {"id", "name"}), identity]) if {
	values := object.filter(side.values, _shaped_by[record.type])
	alike := _read_alike(record.type, values, object.filter(side.prior, {"state"}))
	identity := object.filter(record, _identity_keys)
} else := unwaived(_with_declared_shape(object.union_n(layers))) if {
	resource := object.union(object.filter(record, {"type", "address", "place", "sensitive"}), side)
	layers := array.concat(_adapted(resource), [_managed, object.filter(record, _identity_keys)])
}

# A waiver declares a shape for an address, so where there is one, each resource is read on its own.
_shaped_by := {type: declaration.shaped_by | waiver.declarations == []; some type, declaration in adapters.declared}

# OPA works out a function once for the same arguments.
_read_alike(type, values, prior) := unwaived(object.union_n(array.concat(_adapted(resource), [_managed]))) if {
	resource := {"type": type, "values": values, "prior": prior}
}

_identity_keys := {"key", "address", "secret"}

_managed := {"managed": true, "binds_from": null}

unwaived(commitment) := object.union(commitment, {"counted": commitment.count, "waivers": []})

# The layers of a commitment, each overriding the last. An adapter that is undefined leaves its resource unsized.
_adapted(resource) := _without_adapter(resource) if {
	resource.type in _may_have_no_adapter
	_has_no_adapter(resource.type, resource.address)
} else := [adapters.blank_of(resource.type), nested_keys, commitment] if {
	commitment := adapters.commitment(resource)

	# A team's adapter for 0.1.0 may give keys such as tenancy one level down.
	nested_keys := object.get(commitment, "details", {})
} else := [_unadapted]

_without_adapter(resource) := [_unadapted, {"content": content}, ended] if {
	ended := {"ended": true | adapters.commits_nothing(resource)}
	priced_values := object.remove(resource.values, {"tags", "tags_all", "labels", "timeouts"})
	content := crypto.sha256(json.marshal(priced_values))
}

_unadapted := object.union(adapters.blank, {"kind": "unadapted", "releasable": false})

_may_have_no_adapter contains type if {
	some type in plan.types
	adapters.unadapted(type)
}

_may_have_no_adapter contains type if {
	some type in plan.types
	adapters.blank_of(type).yields_to_waiver
}

_has_no_adapter(type, _) if adapters.unadapted(type)

# A waiver that declares the whole shape must keep its meaning when the type gains an adapter.
_has_no_adapter(type, address) if {
	adapters.blank_of(type).yields_to_waiver
	declarations.gives_whole_shape(address)
}

_with_declared_shape(commitment) := object.union(commitment, declarations.shape(commitment)) if {
	waiver.declarations != []
	unknowns(commitment) != []
} else := commitment

# A plan with no timestamp has no `now`, so nothing in it is taken as past.
_unless_ended(commitment) := null if {
	commitment.ended == true
} else := null if {
	commitment.end <= plan.now
	is_number(commitment.end)
} else := commitment if {
	is_number(commitment.end)
}

# binds_from is where a term that cannot be cancelled is new.
_with_new_term(after, before) := object.union(after, {"binds_from": from}) if {
	after.bound_until > plan.now
	from := max([plan.now, after.start, _already_bound_until(after, before)])
	after.bound_until > from
} else := after

default _already_bound_until(_, _) := 0

# More instances bind anew, but for an AWS future-dated request, whose commitment does not grow with its count.
_already_bound_until(after, before) := before.bound_until if {
	after.count == before.count
} else := before.bound_until if {
	after.kind == "future"
	after.cloud == "aws"
}
