# METADATA
# title: Moves between the slices of a reservation
# description: They change no pool's total, and they are the whole of some pull requests.
package capacity_gate.slices

import data.capacity_gate.commitments
import data.capacity_gate.configuration
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.plan_names
import data.capacity_gate.pools
import data.capacity_gate.text

# METADATA
# description: |
#   One for each capacity_topology whose slices change size. It has the `pool` of its source if that is known, and
#   its `changes` in the `unit` that the pool is shown in. `to_source` is what the source gains, or loses if negative.
moves := [object.union(place, _details(change, sizes)) |
	some change in plan.changes_of("capacity_topology")
	change.mode == "managed"
	change.change.actions != ["forget"]
	sizes := _sizes(change.change)
	sizes != []
	place := {"plan": plan_names.of(change.address), "address": plan_files.local(change.address)}
]

# A slice that is not there has 0, and one whose size is not known until apply has null.
_sizes(change) := [{"slice": "", "before": sum([size | some size in _by_name(change.before)]), "after": null}] if {
	change.after_unknown.slices == true
} else := [size |
	before := _by_name(change.before)
	after := _by_name(change.after)
	some name in (object.keys(before) | object.keys(after))
	size := {"slice": name, "before": object.get(before, name, 0), "after": object.get(after, name, 0)}
	size.before != size.after
]

_by_name(values) := {name: _size(slice) | some name, slice in values.slices}

# A slice whose slots have ended holds fewer than it asks for.
_size(slice) := slice.held_count if {
	is_number(slice.held_count)
} else := object.get(slice, "instance_count", null)

_details(change, sizes) := {"sensitive": true} if {
	some side in ["before_sensitive", "after_sensitive"]
	plan.slices_marked(change.change[side])
} else := _in_pool(_sources(change)[0], sizes) if {
	_sources(change) != []
} else := object.union(_scaled(sizes, 1, "instance"), {"to_source": 0}) if {
	change.change.before.source_id in _cancelled_ids
} else := _scaled(sizes, 1, "instance")

# A source that the same plan cancels gets nothing back.
_cancelled_ids := {change.before.id | some change in commitments.changes; change.fate in {"delete", "replace"}}

_in_pool(source, sizes) := {"sensitive": true} if {
	source.secret
} else := object.union(_scaled(sizes, source.size, source.unit), {"pool": source.pool})

# The source is named by its ID, or by a reference if it is bought in the same plan.
_sources(change) := [source |
	ids := {change.change[side].source_id | some side in ["before", "after"]} - {null}
	addresses := {address | count(ids) == 0; some address in configuration.referred(change, "source_id")}
	some pool in pools.listed
	some held in pool.after
	true in {held.id in ids, held.address in addresses}
	by := text.scale(pool)
	size := pool.units[held.instance_type] / by.size
	source := {"pool": pool.key, "secret": pool.secret, "unit": by.unit, "size": size}
]

_scaled(sizes, factor, unit) := {"unit": unit, "changes": changes, "to_source": _to_source(changes)} if {
	changes := [{"slice": size.slice, "before": size.before * factor, "after": _times(size.after, factor)} |
		some size in sizes
	]
}

_times(size, factor) := size * factor if {
	is_number(size)
} else := null

_to_source(changes) := null if {
	null in {size.after | some size in changes}
} else := sum([(size.before - size.after) | some size in changes])
