# METADATA
# title: Whether a launch can run in a reservation
# description: |
#   An offer is what a reservation takes. It maps each key that is known to a set of values, which has several for a
#   fill. A limit is what a consumer launches: its `key`, the `values` that it allows or else `refuses`, the `argument`
#   that sets it, and which resource that is `on`. Neither has an address, so alike ones are compared once.
#
#   The keys are instance_type, family, category, size, region, zone, zone_id, platform, tenancy, placement_group,
#   market, capacity_type, preference, id, version and template. What is missing on either side is taken to fit.
#   A limit is `unsure` if correct code can give the same plan, and its warning then says so.
package capacity_gate.fit

import data.capacity_gate.configuration
import data.capacity_gate.plan
import data.capacity_gate.plan_files

# A list of one limit, or of none if any of the values is not known.
limit(key, argument, values) := [{"key": key, "argument": argument, "values": allowed, "refuses": false}] if {
	allowed := {value | some value in values}
	count(allowed) > 0
	not null in allowed
} else := []

refusal(key, argument, values) := [object.union(each, {"refuses": true}) | some each in limit(key, argument, values)]

unsure(limits) := [object.union(each, {"unsure": true}) | some each in limits]

# Says which resource some limits are on, and in which account their zones are named.
placed(limits, role, resource) := [object.union(each, {"on": role, "account": account}) |
	account := account_of(resource.address, resource.change)
	some each in limits
]

# Zone names differ between accounts. Another provider is taken for another account only where something is shared.
account_of(address, place) := [plan_files.module_of(address), configuration.alias(place)] if {
	count(plan.types & {"capacity_share", "capacity_share_accepter", "capacity_topology"}) > 0
} else := [plan_files.module_of(address), ""]

# An offer for some instance types. A value of `known` is a list, which counts only if it is wholly known.
offer(types, known, account) := object.union(sets, {"account": account}) if {
	parts := {part: [_part(pattern, type) | some type in types] | some part, pattern in _parts}
	sets := {key: {value | some value in values} |
		some key, values in object.union_n([_always, parts, known])
		values[0]
		not null in values
	}
}

_always := {
	"capacity_type": ["reserved"],
	"preference": ["capacity-reservations-only"],
	"id": ["reservation"],
	"version": ["latest"],
	"template": ["targeted"],
}

_parts := {"instance_type": `^(.+)$`, "family": `^([^.]+)\.`, "category": `^([a-z]+)`, "size": `\.(.+)$`}

_part(pattern, type) := regex.find_all_string_submatch_n(pattern, type, 1)[0][1] if {
	is_string(type)
} else := null

# The limits that keep a launch out, each with what the reservation `needs`.
misfits(limits, offered) := [object.union(each, {"needs": offered[each.key]}) |
	some each in limits
	_conflicts(each, offered)
	not _is_settled_otherwise(each, limits, offered)
]

_conflicts(each, offered) if {
	not each.refuses
	count(each.values & offered[each.key]) == 0
}

_conflicts(each, offered) if {
	each.refuses
	count(offered[each.key] - each.values) == 0
}

_is_settled_otherwise(each, _, offered) if {
	each.key == "zone"
	each.account != offered.account
}

# Subnets give both a name and an ID. An ID that fits is enough.
_is_settled_otherwise(each, limits, offered) if {
	each.key == "zone"
	offered.zone_id
	some other in limits
	[other.key, other.argument] == ["zone_id", each.argument]
	not _conflicts(other, offered)
}

# Where both conflict, the name says it.
_is_settled_otherwise(each, limits, offered) if {
	each.key == "zone_id"
	some other in limits
	[other.key, other.argument, other.account] == ["zone", each.argument, offered.account]
	_conflicts(other, offered)
}
