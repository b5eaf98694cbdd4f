# METADATA
# title: What a consumer can target
# description: |
#   A target has the `address` of its resource, the `label` that a finding calls it, and its `offer`, as fit.rego
#   describes. A consumer calls it by one of its `names`, and a group by one of its `member_names`. `holder` is what
#   counts as used when it is: the reservations of a fill have one holder, and each slice has its own. For node
#   classes it has `tags`, in which null is an unknown value or unknown tags, `owner` and `match`.
package capacity_gate.targets

import data.capacity_gate.commitments
import data.capacity_gate.fit
import data.capacity_gate.groups
import data.capacity_gate.inventoried
import data.capacity_gate.names
import data.capacity_gate.placements
import data.capacity_gate.plan
import data.capacity_gate.references
import data.capacity_gate.reservation_reads
import data.capacity_gate.sides

# The types of resource whose attributes hold a reservation's ID.
types := {"capacity_fill", "capacity_topology", "capacity_loan"} | {change.type |
	some change in commitments.changes
	commitments.is_ec2_reservation(change.after)
}

# Those that the plans manage.
managed := groups.joined([_purchases, _fills, _slices, _loans])

listed := groups.joined([managed, _held_by_fills, _seen_elsewhere])

# A deposed object that -target skips has the same address as the one that replaced it.
_resources := groups.of_pairs([[resource.address, resource] | some type in types; some resource in plan.staying(type)])

_purchases := [target |
	some change in commitments.changes
	change.type != "capacity_fill"
	held := change.after
	commitments.is_ec2_reservation(held)
	resource := _resources[change.address][0]
	target := object.union(_managed(resource, {held.id}), {
		"offer": _offer(resource, [held.instance_type], _shape(held)),
		"secret": change.secret,
		"match": held.match,
	})
]

_shape(held) := {
	"region": [held.region],
	"zone": [held.zone],
	"zone_id": [held.zone_id],
	"platform": [object.get(held, "platform", null)],
	"tenancy": [_tenancy(held)],
	"market": [object.get(_markets, held.kind, "on-demand")],
}

_markets := {"block": "capacity-block", "loan": "interruptible-capacity-reservation"}

_tenancy(held) := "default" if {
	held.kind == "block"
} else := object.get(held, "tenancy", null)

_managed(resource, ids) := {
	"address": resource.address,
	"label": resource.address,
	"holder": resource.address,
	"names": known,
	"member_names": known,
	"is_new": sides.is_new(resource),
	"is_reshaped": sides.is_new(resource),
	"tags": _tags(resource),
	"owner": object.get(resource.values, "owner_id", null),
} if {
	known := union({
		ids - {null},
		{name | some name in references.names_of(resource.address)},
		references.places(resource.address, "reservations"),
		{name | _has_a_new_id(resource, ids); some name in references.places(resource.address, "new reservations")},
	})
}

_has_a_new_id(resource, ids) if {
	null in ids
} else if {
	plan.any_marked(resource.unknown, {"reservations"})
}

# This provider also tags each purchase with its name.
_tags(resource) := null if {
	resource.unknown.tags == true
} else := object.union_n(groups.joined([given, unknown, name_tag])) if {
	given := [tags | some key in ["tags", "tags_all"]; tags := resource.values[key]; is_object(tags)]
	unknown := [{key: null} | some key, true in resource.unknown.tags]
	name_tag := [{"capacity:name": name} |
		regex.match(`(^|\.)capacity_(reservation|future_reservation|block|fill)\.`, resource.address)
		name := object.get(resource.values, "name", null)
	]
}

_offer(resource, sold, shape) := fit.offer(sold, object.union_n([shape, zones, group]), account) if {
	account := fit.account_of(resource.address, resource.change)
	zones := {to: placements.translated(shape[from], from, to, account) |
		some from, to in {"zone": "zone_id", "zone_id": "zone"}
		null in shape[to]
	}

	# A reservation outside any placement group is not compared with a launch's.
	group := {"placement_group": [name] |
		name := placements.group_name(resource, ["placement_group_arn"])
		name != ""
	}
}

_live_fills := [fill | some fill in plan.staying("capacity_fill"); not fill.values.state == "ended"]

# A fill takes any of its types in any of its zones. A group holds the whole of it, whatever it has today.
_fills := [object.union(whole, {
	"offer": _offer(fill, _list(fill, "instance_types"), _fill_shape(fill)),
	"member_names": whole.names | held,
	"is_reshaped": _is_reshaped(fill),
	"tags": _with_tags(whole.tags, {"capacity:fill": id}),
	"secret": plan.any_marked(fill.sensitive, _fill_places | {"region", "reservations"}),
	"match": object.get(fill.values, "instance_match_criteria", null),
}) |
	some fill in _live_fills
	id := object.get(fill.values, "id", null)
	whole := _managed(fill, {id})
	held := {row.id | some row in _rows(fill)}
]

_fill_places := {"instance_types", "availability_zones", "availability_zone_ids"}

_fill_shape(fill) := {
	"region": _list(fill, "region"),
	"zone": _list(fill, "availability_zones"),
	"zone_id": _list(fill, "availability_zone_ids"),
	"platform": _list(fill, "instance_platform"),
	"tenancy": _list(fill, "tenancy"),
	"market": ["on-demand"],
}

_list(resource, attribute) := resource.values[attribute] if {
	is_array(resource.values[attribute])
} else := [object.get(resource.values, attribute, null)]

# A fill that is short has an update in every plan, which changes nothing for its consumers.
_is_reshaped(fill) if {
	object.filter(fill.change.change.before, _fill_places) != object.filter(fill.values, _fill_places)
} else := sides.is_new(fill)

# While an update leaves them unknown, its reservations are those that it had.
_rows(fill) := fill.values.reservations if {
	is_array(fill.values.reservations)
} else := fill.change.change.before.reservations if {
	not sides.is_new(fill)
} else := []

# One reservation of a fill, for a consumer that names its ID.
_held_by_fills := [object.union(whole, {
	"names": {row.id},
	"member_names": set(),
	"is_reshaped": false,
	"offer": _offer(fill, [row.instance_type], object.union(_fill_shape(fill), place)),
}) |
	some whole in _fills
	fill := _resources[whole.address][0]
	some row in _rows(fill)
	place := {"zone": [row.availability_zone], "zone_id": [row.availability_zone_id]}
]

_with_tags(tags, more) := null if {
	null in [tags, more]
} else := object.union(tags, more)

# A slice takes what its source does. A reference to a topology may mean any of its slices.
_slices := [object.union_n([object.remove(source, {"tags"}), own, {
	"holder": holder,
	"label": holder,
	"names": own.names | {holder},
	"tags": _with_tags(_with_tags(_inherited(topology, source), own.tags), _slice_tags(name, slice)),
	"owner": source.owner,
}]) |
	some topology in plan.staying("capacity_topology")
	source := _source_of(topology, _purchases_by_name)
	some name, slice in topology.values.slices
	holder := names.indexed(names.join(topology.address, ".slices"), name)
	own := _managed(topology, {object.get(slice, "id", null)})
]

_inherited(topology, source) := {} if {
	topology.values.inherit_tags == false
} else := null if {
	source.tags == null
} else := object.remove(source.tags, {"capacity:name"})

_slice_tags(name, slice) := object.union_n(array.concat(given, [reserved])) if {
	given := [tags | some key in ["tags", "tags_all"]; tags := slice[key]; is_object(tags)]
	reserved := {"capacity:slice": name, "capacity:source": null, "capacity:topology": null}
}

# A loan takes what its source does, in a market of its own.
_loans := [object.union_n([object.remove(source, {"tags"}), own, {
	"offer": {"market": {_markets.loan}},
	"match": "targeted",
}]) |
	some loan in plan.staying("capacity_loan")
	source := _source_of(loan, _lenders_by_name)
	own := _managed(loan, {object.get(loan.values, "id", null)})
]

_purchases_by_name := _by_name(_purchases)

_lenders_by_name := _by_name(array.concat(_purchases, _slices))

# Where the plan does not tell the source, or tells several that differ, nothing is known of it.
_source_of(resource, index) := candidates[0] if {
	candidates := _sources_of(resource, index)
	count({candidate.offer | some candidate in candidates}) == 1
} else := {"offer": fit.offer([], {}, null), "secret": false, "tags": null, "owner": null, "match": null}

_sources_of(resource, index) := index[resource.values.source_id] if {
	is_string(resource.values.source_id)
} else := [candidate |
	some source in references.at(resource, ["source_id"])
	some candidate in index[references.name_in(index, source.address)]
]

# Maps each name to the targets that have it.
_by_name(list) := groups.of_pairs([[name, target] | some target in list; some name in target.names])

# What other states and accounts hold is known by its ID alone. An inventory has its owner's names for zones.
_seen_elsewhere := [target |
	known := {name | some each in managed; some name in each.member_names}
	some held in array.concat(reservation_reads.sightings, inventoried.sightings)
	is_string(held.id)
	not held.id in known
	target := {
		"address": "", "label": held.id, "holder": held.id, "names": {held.id}, "member_names": {held.id},
		"offer": fit.offer([held.instance_type], _shape(held), _reader_of(held)),
		"is_new": false, "is_reshaped": false, "secret": false,
	}
]

_reader_of(held) := fit.account_of(held.inventory, {}) if {
	regex.match(`(^|\.)data\.capacity_reservations\.`, held.inventory)
} else := null
