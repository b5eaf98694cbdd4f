# The worst that an apply can do to what a capacity_fill holds, when some of its arguments are not known yet.
package capacity_gate.adapters

# The arguments that decide what a fill keeps.
_fill_deciders := {
	"instance_types", "availability_zones", "availability_zone_ids",
	"min_count", "single_zone", "allow_replace",
}

# It has the `unknown` arguments, the reservations that the fill has `held` in the places that it may keep,
# the IDs of those that are `exposed` to a loss, and the most instances that are `lost` from them in all.
default _fill_doubt(_) := null

_fill_doubt(resource) := object.union(_fill_worst(resource, held), {"unknown": unknown, "held": held}) if {
	unknown := {name | some name in _fill_deciders; _fill_is_unknown(resource, name)}
	count(unknown) > 0
	held := [part | some part in _fill_held(resource); _fill_may_keep(resource, part)]
	held != []
}

_fill_is_unknown(resource, name) if resource.unknown[name] == true

_fill_is_unknown(resource, name) if true in resource.unknown[name]

_fill_may_be_on(resource, name) if resource.values[name] == true

_fill_may_be_on(resource, name) if _fill_is_unknown(resource, name)

# AWS may have nothing more to sell, and a fill that then ends below its min_count gives back all.
_fill_worst(resource, held) := {"exposed": {part.id | some part in held}, "lost": _fill_total(held)} if {
	left := _fill_total(held) - _fill_cuts(resource, held).lost
	left < _fill_highest_min_count(resource)
} else := _fill_cuts(resource, held)

# The provider refuses a min_count above instance_count.
_fill_highest_min_count(resource) := _first([_value(resource, "min_count"), 1]) if {
	not _fill_is_unknown(resource, "min_count")
} else := _first([_value(resource, "instance_count"), _fill_total(_fill_held(resource)) + 1])

# What it gives back before it asks for more: whole reservations in the places that it drops, and then any surplus.
_fill_cuts(resource, held) := {"exposed": {part.id | some part in exposed}, "lost": max([dropped, surplus])} if {
	allowance := _fill_allowance(resource, held)
	droppable := [part | some part in held; part.count <= allowance; _fill_may_drop(resource, held, part)]
	dropped := min([allowance, _fill_total(droppable)])
	surplus := _fill_total(held) - _fill_total(_fill_within_target(held, _value(resource, "instance_count")))

	# A surplus goes from the least preferred, and that order may not be known.
	exposed := array.concat(droppable, [part | surplus > 0; some part in held])
}

# Without allow_replace, the provider drops no more than the count falls by. Known drops use some of that up.
_fill_allowance(resource, held) := max([0, lowered - known_drops]) if {
	not _fill_may_be_on(resource, "allow_replace")
	target := resource.values.instance_count
	is_number(target)
	before := _fill_total(_fill_held(resource))
	lowered := max([resource.prior.instance_count, before]) - target
	known_drops := before - _fill_total(held)
} else := _fill_total(held)

_fill_may_drop(resource, _, part) if not part.instance_type in _fill_list(resource, "instance_types")

_fill_may_drop(resource, _, part) if not _fill_zone_of(part) in _fill_listed_zones(resource)

_fill_may_drop(resource, held, part) if {
	_fill_may_be_on(resource, "single_zone")
	part.zone_id != _fill_fullest_zone(held)
}

_fill_total(parts) := sum([part.count | some part in parts])
