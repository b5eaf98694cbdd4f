# METADATA
# description: Capacity above the least that a pool has used will be idle at times, and is paid for all the same.
package capacity_gate.rules.above_floor

import data.capacity_gate.edits
import data.capacity_gate.fixes
import data.capacity_gate.pools
import data.capacity_gate.spend_floors
import data.capacity_gate.text

title := "Commit to no more than the floor"

level := "deny"

facts contains {
	"address": _address(pool, worst.at),
	"pool": pool.key,
	"secret": pool.secret,
	"figures": pools.figures(pool, worst),
	"edits": [edit | some fix in fixes.edits[pool.key]; some edit in edits.of(fix)],
	"waive": [{"address": fix.held.address, "up_to": fix.up_to} | some fix in fixes.waivers[pool.key]],
} if {
	some pool in pools.measured
	worst := pools.violation(pool)
}

_address(pool, at) := cause.address if {
	cause := fixes.cause(pool, at)
} else := pool.address

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": trim_space(sprintf("%s: %s. %s", [pools.label(fact.figures), text.pool_change(fact.figures), note])),
	"restates_pool": true,
	"note": note,
	"remedy": _remedy(fact.edits, fact.figures.unit),
} if {
	note := concat(" ", [notes[fact.pool] | some notes in [_conversions, _without_dips]])
}

_conversions[pool.key] := note if {
	some pool in pools.measured
	note := sprintf("The floor is %s.", [spend_floors.conversion(pool)])
}

# A floor that no outage sets has no suggestion, and nor has one from an earlier release.
_without_dips[pool.key] := note if {
	some pool in pools.measured
	amount := text.amount(_as_committed(pool, pool.values.suggested_exclusion.floor), pool.values.unit)
	note := sprintf("The floor would be %s without the dips in its suggested_exclusion.", [amount])
}

_as_committed(pool, measured) := spend_floors.committed(measured) if {
	pool.on_demand
} else := measured

_remedy([], _) := "Commit to less in this pool."

_remedy(list, unit) := sprintf("To pass, %s.", [concat(", and ", [_edit(edit, unit) | some edit in list])]) if {
	list != []
}

_edit(edit, unit) := sprintf("remove %s (the floor leaves no room for any commitment)", [edit.address]) if {
	edit.remove
	unit == "hourly_spend"
} else := sprintf("add nothing with %s (its min_count of %d is too many)", [edit.address, edit.min_count]) if {
	edit.min_count
} else := sprintf("add nothing with %s (%s)", [edit.address, _why_removed(edit.least)]) if {
	edit.remove
} else := sprintf("remove the slices of %s", [edit.address]) if {
	edit.at_most == 0
} else := sprintf("give the slices of %s at most %s in all", [edit.address, text.figure(edit.at_most)]) if {
	edit.at_most
} else := sprintf("cut %s to %s", [edit.address, text.figure(edit.value)]) if {
	edit.attribute == null
} else := sprintf("remove %s from %s", [edit.attribute, edit.address]) if {
	edit.value == null
} else := sprintf("set %s = %s on %s", [edit.attribute, _written(edit.value), edit.address])

_why_removed(least) := sprintf("it is sold from %s, and that is too many", [text.counted(least, "instance")]) if {
	least > 1
} else := "the largest count that passes is 0"

_written(value) := text.figure(value) if {
	is_number(value)
} else := json.marshal(value)
