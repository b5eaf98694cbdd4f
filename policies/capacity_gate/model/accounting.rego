# METADATA
# title: Resources that commit money, and that the model lost on the way
# description: |
#   In Rego, a step that is undefined drops its item with no error. This counts what went in against what came out,
#   and the rule unsized denies the difference.
package capacity_gate.accounting

import data.capacity_gate.commitments
import data.capacity_gate.fills
import data.capacity_gate.pools
import data.capacity_gate.records

# It was never read as a commitment. An address can have several, where objects are deposed.
lost contains address if {
	count(records.addresses) != count(commitments.changes)
	some address in records.addresses
	expected := [other | some other in records.addresses; other == address]
	read := [change | some change in commitments.changes; change.address == address]
	count(read) < count(expected)
}

# It has a size, and no pool counts it.
lost contains change.address if {
	some side in ["after", "remains"]
	keys := {change[side].key | some change in commitments.changes}
	unpooled := (keys - _pooled_keys) - commitments.unsized_keys[side]
	count(unpooled) > 0
	some change in commitments.changes
	change[side].key in unpooled
	not _is_pooled_by_id(change[side])
}

_pooled_keys := {held.key | some pool in pools.listed; some held in pool.after}

# A second record of one reservation is counted by the first.
_is_pooled_by_id(commitment) if commitment.id in _pooled_ids

# A fill that is forgotten is counted as its reservations.
_is_pooled_by_id(commitment) if {
	fills.is_fill(commitment)
	not commitment.managed
	every part in commitment.parts {
		part.id in _pooled_ids
	}
}

_pooled_ids := ({held.id | some pool in pools.listed; some held in pool.after} | _pooled_part_ids) - {null}

_pooled_part_ids := {part.id | some pool in pools.listed; some held in pool.after; some part in held.parts}
