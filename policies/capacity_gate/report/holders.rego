# METADATA
# title: Who holds a pool
package capacity_gate.holders

import data.capacity_gate.in_use
import data.capacity_gate.plan_files
import data.capacity_gate.plan_names
import data.capacity_gate.text

# This many of those that add are named, and as many of the rest, so that neither hides the other.
_most_named := 3

# METADATA
# description: |
#   The largest holders at an instant after the plan, each with its `amount` in the unit that the pool is shown in.
#   One in a plan has its `address`, and `adds` if the plan adds with it. One in another state has its `owner` or
#   `account`, and the `source` that counted it. The last may stand for a number of `others`.
largest(pool, at) := array.concat(named, rest) if {
	size := text.scale(pool).size
	adding := {held.key | some held in pool.adders}

	# A negative amount sorts the largest first.
	own := sort([[(held.count * pool.units[held.instance_type]) * -1, i, held.key in adding] |
		some i, held in pool.after
		held.address != ""
		held.start <= at
		at < held.end
	])
	adders := [row | some row in own; row[2]]
	keepers := [row | some row in own; not row[2]]
	elsewhere := _elsewhere(pool, at)
	first_adders := [[row[0], _own(pool.after[row[1]], true)] | some row in array.slice(adders, 0, _most_named)]
	first_keepers := [[row[0], _own(pool.after[row[1]], false)] | some row in array.slice(keepers, 0, _most_named)]
	first_others := array.slice(sort(array.concat(first_keepers, elsewhere)), 0, _most_named)
	shown := sort(array.concat(first_adders, first_others))
	named := [object.union(holder, {"amount": abs(amount) / size}) | some [amount, holder] in shown]
	rest := [{"others": others, "amount": abs(amount) / size} |
		others := (count(own) + count(elsewhere)) - count(shown)
		others > 0
		amount := (_total(own) + _total(elsewhere)) - _total(shown)
	]
}

_total(rows) := sum([row[0] | some row in rows])

_own(held, adds) := {
	"plan": plan_names.of(held.address),
	"address": plan_files.local(held.address),
	"account": _account(held),
	"adds": adds,
}

default _account(_) := ""

_account(held) := account if {
	account := in_use.stored(held).owner_id
	is_string(account)
}

# What other states hold, added up for each owner.
_elsewhere(pool, at) := [[0 - sum([row[1] | some row in rows; row[0] == holder]), holder] |
	rows := [[_other(held), held.count * pool.units[held.instance_type]] |
		some held in pool.after
		held.address == ""
		held.start <= at
		at < held.end
	]
	some holder in {row[0] | some row in rows}
]

_other(held) := {"source": "capacity_reservations", "account": _owner(held)} if {
	held.inventory
} else := {"source": "held_elsewhere", "owner": _owner(held)}

# An owner in the settings may be an account's number.
_owner(held) := sprintf("%v", [held.owner]) if {
	held.owner != null
} else := ""
