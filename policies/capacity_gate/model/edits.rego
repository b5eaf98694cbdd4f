# METADATA
# title: A fix as edits to the configuration
# description: |
#   An edit has an `address`, and either an `attribute` with its new `value` or `remove`. A value of null unsets it.
#   `least`, `min_count`, `slices` and `at_most` are for the wording.
package capacity_gate.edits

import data.capacity_gate.fill_changes
import data.capacity_gate.fill_edits
import data.capacity_gate.fills
import data.capacity_gate.links
import data.capacity_gate.plan
import data.capacity_gate.records

# Takes an item of fixes.edits.
of(fix) := array.concat(_term_undone(fix), count_undone) if {
	fix.undo_term
	count_undone := [edit |
		fix.undo_count
		fix.held.count > fix.previous.count
		some edit in _count_set(fix.held, fix.previous.count)
	]
} else := fill_edits.narrowing(fix.held.key, fix.pools) if {
	fix.narrow
} else := _additions_undone(fill_changes.by_key[fix.held.key]) if {
	fix.undo_places
} else := _left_out(fix) if {
	_is_too_few(fix)
} else := _count_lowered(fix)

_additions_undone(change) := array.concat(fill_edits.places_undone(change.after.key), array.concat(fewer, sooner)) if {
	fix := {"held": change.after, "previous": change.before, "count": change.before.count}
	fewer := [edit | change.after.count > fix.count; some edit in _count_lowered(fix)]
	sooner := [edit | change.after.end > change.before.end; some edit in _term_undone(fix)]
}

_count_lowered(fix) := array.concat(_count_set(fix.held, fix.count), _min_count_undone(fix))

# A new fill can stay, in whichever of its types and zones have room.
_left_out(fix) := edits if {
	fills.is_fill(fix.held)
	edits := fill_edits.leaving(fix.held.key, fix.pools)
} else := [{"address": fix.held.address, "remove": true, "min_count": fix.held.least_count}] if {
	fills.is_fill(fix.held)
	fix.held.least_count > 1
} else := [{"address": fix.held.address, "remove": true, "least": _least(fix.held)}]

# A fill's min_count cannot be above its instance_count.
_min_count_undone(fix) := [{"address": fix.held.address, "attribute": "min_count", "value": least} |
	fills.is_fill(fix.held)
	fix.count < fix.held.least_count
	least := min([fix.count, fix.previous.least_count])
]

_is_too_few(fix) if fix.count <= 0

_is_too_few(fix) if {
	fix.held.id == null
	fix.count < _least(fix.held)
}

_least(held) := held.count if {
	true in {held.count_is_fixed, object.get(held, "ultraserver", false)}
} else := held.least_count

_count_set(held, to) := array.concat(
	[{"address": held.address, "attribute": held.count_attribute, "value": to}],
	[{"address": topology.address, "attribute": "slices", "at_most": to - 1} |
		some topology in plan.staying("capacity_topology")
		some source in links.targets(topology, "source_id")
		source.address == held.address

		# A source must keep one instance.
		sum([slice.instance_count | some slice in topology.values.slices; is_number(slice.instance_count)]) >= to
	],
)

_term_undone(fix) := [{"address": fix.held.address, "attribute": attribute, "value": was} |
	some record in records.listed
	record.key == fix.held.key
	some attribute in sort(_term_attributes(fix.held, fix.previous))
	was := object.get(record.before, attribute, null)
	_is_edited(record, attribute, fix.held)
]

# A block's dates are results. An end that came sooner is no part of the addition, so it stays.
_term_attributes(held, previous) := {held.end_attribute} if {
	held.kind == "block"
} else := (_start_attributes | _end_attributes) | {held.end_attribute} if {
	held.end > previous.end
} else := (_start_attributes | {held.end_attribute}) - _end_attributes

_start_attributes := {"start_date", "commitment_days"}

_end_attributes := {"end_date", "end_date_type"}

_is_edited(record, attribute, held) if {
	record.unknown[attribute] == true
	attribute == held.end_attribute
}

_is_edited(record, attribute, _) if {
	not record.unknown[attribute] == true
	object.get(record.after, attribute, null) != object.get(record.before, attribute, null)
}
