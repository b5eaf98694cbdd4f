# METADATA
# title: All that is billed, each holding once
# description: Waived instances are billed like any others, and so is what other states hold.
package capacity_gate.billed

import data.capacity_gate.commitments
import data.capacity_gate.documents
import data.capacity_gate.holdings
import data.capacity_gate.plan
import data.capacity_gate.sighted

before := array.concat(holdings.before, array.concat(_spend_without_floor({"before"}), sighted.unpooled))

after := array.concat(holdings.after, array.concat(_spend_without_floor({"after", "remains"}), sighted.unpooled))

# Whether any of it cannot be cancelled. Most plans have no such term, and then need no search for one.
has_terms if max({held.bound_until | some list in [before, after]; some held in list}) > plan.now

# The commitments that stay and that no total includes, since their size is not known.
unsized := [commitment |
	some commitment in unpooled
	not _states_its_spend(commitment)
]

# The commitments that stay and that no pool includes.
unpooled := [change.after |
	some change in _doubtful
	change.after != null
	commitments.unknowns(change.after) != []
	not _is_read_whole(change)
]

# A stack that stays as it is has no size itself, and the pools count the reservations that it shows.
_is_read_whole(change) if {
	change.after == change.before
	count(change.before.reservations) > 0
	every held in documents.reservations_in(change.before) {
		commitments.unknowns(held) == []
	}
}

# Nearly every change is in a pool, and sets rule those out faster than commitments.unknowns does.
_doubtful := [change |
	count(union({keys | some keys in commitments.unsized_keys})) > 0
	pooled := {held.key | some held in holdings.after}
	some change in commitments.changes
	key := object.get(change, ["after", "key"], null)
	not pooled[key]
]

# No pool counts a Savings Plan unless the settings have a floor for it, and it is billed all the same.
_spend_without_floor(sides) := [commitment |
	some change in _doubtful
	some side in sides
	commitment := change[side]
	_states_its_spend(commitment)
	commitments.unknowns(commitment) != []
]

_states_its_spend(commitment) if is_number(commitment.hourly_spend)

# What the plan buys or changes, each with what it was, or null.
changed := [{"held": held, "previous": previous} |
	by_key := {held.key: held | some held in before}
	some held in after
	held.managed
	previous := object.get(by_key, held.key, null)
	held != previous
]
