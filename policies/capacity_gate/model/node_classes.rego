# METADATA
# title: Karpenter's and Auto Mode's node classes, as consumers
# description: A class selects reservations, and each of its NodePools is a way to launch into them.
package capacity_gate.node_classes

import data.capacity_gate.aims
import data.capacity_gate.fit
import data.capacity_gate.groups
import data.capacity_gate.manifests
import data.capacity_gate.node_pools
import data.capacity_gate.placements
import data.capacity_gate.plan
import data.capacity_gate.platforms
import data.capacity_gate.references
import data.capacity_gate.sides
import data.capacity_gate.targets

# The classes that select reservations, and what may be one.
selecting(side) := array.concat(
	[class | some class in manifests.of(side, "class"); selects(class)],
	manifests.of(side, "unknown"),
)

_terms_path := ["spec", "capacityReservationSelectorTerms"]

selects(class) if {
	count(object.get(class.body, _terms_path, [])) > 0
} else if {
	_has_unknown_terms(class)
}

_has_unknown_terms(class) if {
	class.unknown == true
} else if {
	sides.is_unknown(class.unknown, _terms_path)
}

# As consumers.rego describes them.
on(side) := [object.union(_aim(class), {
	"address": class.resource.address,
	"aimed_by": class.resource.address,
	"ways": _ways(class, node_pools.usable(side, class)),
	"changing": true in {sides.is_changing(part.resource) | some part in parts},
	"secret": true in {part.secret | some part in parts},
	"is_class": true,
}) |
	some class in selecting(side)
	parts := array.concat([class], node_pools.of(side, class))
]

_ways(class, []) := [{"limits": _limits(class), "set_on": {"class": class.resource.address}}]

_ways(class, pools) := [{
	"limits": array.concat(_limits(class), node_pools.limits(pool)),
	"set_on": {"class": class.resource.address, "pool": pool.resource.address},
} |
	some pool in pools
] if {
	pools != []
}

_limits(class) := fit.placed(groups.joined([_platform(class), subnets, ids]), "class", class.resource) if {
	subnet_ids := [object.get(term, "id", null) | some term in class.body.spec.subnetSelectorTerms]
	subnets := placements.limits_of_ids(subnet_ids, "subnetSelectorTerms")
	ids := [limit | _names_only_a_fills_id(class); some limit in fit.limit("id", "id", ["fill"])]
}

# Auto Mode has only its own image. A family without an alias tells only how a custom image starts.
_platform(class) := fit.limit("platform", "kind", platforms.linux) if {
	class.body.kind == "NodeClass"
} else := fit.limit("platform", "amiSelectorTerms", platforms.of_family(class.body.spec.amiSelectorTerms[0].alias)) if {
	is_string(class.body.spec.amiSelectorTerms[0].alias)
} else := fit.refusal("platform", "amiFamily", platforms.windows) if {
	platforms.of_family(class.body.spec.amiFamily) == platforms.linux
} else := fit.limit("platform", "amiFamily", platforms.windows) if {
	platforms.of_family(class.body.spec.amiFamily) == ["Windows"]
} else := []

_names_only_a_fills_id(class) if {
	[term] := _terms(class)
	startswith(term.known.id, "fill-")
} else if {
	[term] := _terms(class)
	term.unknown.id == true
	aims.reads_only_a_fills_id(references.at(class.resource, [class.argument]))
}

_terms(class) := [{"known": term, "unknown": marks} |
	some i, term in class.body.spec.capacityReservationSelectorTerms
	marks := _marks(class, array.concat(_terms_path, [i]))
]

_marks(class, path) := object.get(class.unknown, path, {}) if {
	is_object(class.unknown)
} else := {}

# The plan lists the references of a manifest as a whole, so those stand for all the terms that are unknown.
_aim(class) := aims.merged(array.concat(known, [_traced(class, count(unknown)) | _is_traced(class, unknown)])) if {
	unknown := [term | some term in _terms(class); plan.any_marked(term.unknown, {"id", "tags"})]
	known := [_selected(term.known) | some term in _terms(class); not term in unknown]
}

_is_traced(class, unknown) if {
	unknown != []
} else if {
	_has_unknown_terms(class)
}

# With no reservation among its references, it may select any by tag, even in another plan.
_traced(class, unknown_terms) := object.union(aim, {"may": {["reservations", ""]}, "whole": false}) if {
	aim := aims.traced(class.resource, [class.argument], "reservations")
	_may_select_more(class, aim, unknown_terms)
} else := aims.traced(class.resource, [class.argument], "reservations")

_may_select_more(_, aim, _) if count(aim.names) == 0

_may_select_more(class, _, unknown_terms) if {
	unknown_terms > 1
	references.has_local(references.at(class.resource, [class.argument]))
}

_selected(term) := aims.of_value(term.id, "reservations") if {
	is_string(term.id)
	term.id != ""
} else := object.union(aims.none, {"names": {target.holder |
	_selects_something(term)
	some target in _candidates(_given(term, "tags", {}))
	_matches(term, target)
}})

# An empty term selects nothing.
_selects_something(term) if [_given(term, "tags", {}), _given(term, "instanceMatchCriteria", null)] != [{}, null]

# Those that may have one of the tags, so that a class for each reservation does not look through them all.
_candidates(tags) := groups.joined([object.get(_by_tag, [entry], []) | some entry in [tag, [tag[0], null], null]]) if {
	tag := [[key, value] | some key, value in tags; value != "*"][0]
} else := targets.managed

_by_tag := groups.of_pairs(pairs) if {
	pairs := [[tag, target] | some target in targets.managed; some tag in _tags_of(target)]
}

_tags_of(target) := [null] if {
	target.tags == null
} else := [[key, value] | some key, value in target.tags]

# Auto Mode's guide spells ownerID as owner.
_matches(term, target) if {
	_agree(_given(term, "instanceMatchCriteria", null), _criteria(target))
	_agree(_as_text(_given(term, "ownerID", _given(term, "owner", null))), target.owner)
	every key, value in _given(term, "tags", {}) {
		_has_tag(target.tags, key, value)
	}
}

_criteria(target) := null if {
	target.match == "unknown"
} else := _given(target, "match", "targeted")

# YAML takes an account's ID without quotes for a number, which has lost its leading zeros.
_as_text(value) := null if {
	is_number(value)
} else := value

_agree(first, second) if count({first, second} - {null}) <= 1

_has_tag(null, _, _) := true

_has_tag(tags, key, value) if value in {"*", tags[key]}

_has_tag(tags, key, _) if tags[key] == null

_given(values, key, fallback) := values[key] if {
	values[key] != null
} else := fallback
