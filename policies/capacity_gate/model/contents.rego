# METADATA
# title: Holdings that count as what they hold
# description: |
#   A Google machine holds its attached accelerators, and a Dedicated Host for a family holds any type of it.
#   So their size in a pool is their own, and not their type's.
package capacity_gate.contents

import data.capacity_gate.catalog
import data.capacity_gate.holdings
import data.capacity_gate.model.floors
import data.capacity_gate.names

# METADATA
# description: |
#   Takes a floor, and the holdings of its own types before and after the plan. It gives the floor's pools,
#   each as an `entry` whose `units` size all of its `members`.
pools_of(entry, members) := [{"entry": entry, "members": members}] if {
	_holders_under(entry) == {"before": [], "after": []}
} else := array.concat(_discounts(entry, members), [_machines(entry, members)])

_holders := {
	"before": [held | some held in holdings.before; held.holds],
	"after": [held | some held in holdings.after; held.holds],
}

# Whether any holding counts as what it holds, and so may be under a floor for another type.
exist if _holders != {"before": [], "after": []}

_holders_under(entry) := {side: under |
	some side, list in _holders
	under := [held |
		some held in list
		held.region == entry.region
		floors.names_type_of(entry, held)
		floors.may_be_in(entry.zones, held)
	]
}

# A discount on GPUs pays for the reserved ones, so each is held to the floor apart and they are not added up.
_discounts(entry, members) := [{"entry": object.union(entry, {"key": key}), "members": discounts} |
	_has_discounts(members)
	key := names.join(entry.address, " (discounts)")
	discounts := {side: [held | some held in list; catalog.counted_in(held.instance_type) != "instance"] |
		some side, list in members
	}
]

_has_discounts(members) if {
	some list in members
	some held in list
	held.kind == "discount"
}

_machines(entry, members) := {"entry": object.union(entry, {"units": sizes}), "members": typed} if {
	holders := _holders_under(entry)
	machines := {side: array.concat(plain, holders[side]) |
		some side, list in members
		plain := [held | some held in list; not held.holds; held.kind != "discount"]
	}
	shapes := {{"type": held.instance_type, "size": _size(entry, held)} | some list in machines; some held in list}
	sizes := {_name(shape, shapes): shape.size | some shape in shapes}
	typed := {side: [_typed(entry, held, shapes) | some held in list] | some side, list in machines}
}

_typed(entry, held, shapes) := object.union(held, {"instance_type": _name(shape, shapes)}) if {
	shape := {"type": held.instance_type, "size": _size(entry, held)}
}

# A pool has one size for each type, so the larger machines of a type get a name with their size in it.
_name(shape, shapes) := shape.type if {
	shape.size == min({other.size | some other in shapes; other.type == shape.type})
} else := names.indexed(shape.type, shape.size)

# Where there are several ways to count it, the largest holds.
_size(entry, held) := entry.units[held.instance_type] if {
	not held.holds
} else := max(_sizes_held(entry, held)) if {
	held.kind == "host"
} else := max(array.concat(_sizes_as_machine(entry, held), [sum(_sizes_held(entry, held))]))

_sizes_held(entry, held) := [(number * entry.units[type]) | some type, number in held.holds]

_sizes_as_machine(entry, held) := [size |
	own := entry.units[held.instance_type]
	attached := sum([number | entry.unit == "gpu"; some number in held.holds])
	some size in [own, attached]
]
