# METADATA
# title: Who holds a pool
package capacity_gate.holders

import data.capacity_gate.groups
import data.capacity_gate.holdings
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
	present := _held_at(pool, pool.after, at)
	ranked := _ranked(pool, present)
	elsewhere := _elsewhere(pool, present)
	first_others := array.slice(sort(array.concat(_keepers(pool, present, ranked), elsewhere.rows)), 0, _most_named)
	shown := sort(array.concat(_adders(pool, at), first_others))
	named := [object.union(holder, {"amount": abs(amount) / size}) | some [amount, holder] in shown]
	rest := [{"others": others, "amount": abs(_total(ranked) - _total(shown)) / size} |
		others := ((count(ranked) - elsewhere.holdings) + count(elsewhere.rows)) - count(shown)
		others > 0
	]
}

# In a pool with one level, all of it is held at the same time.
_held_at(pool, list, at) := list if {
	count(pool.levels) == 1
} else := [held | some held in list; held.start <= at; at < held.end]

# A row has a holding's amount and its index. The amount is negative, so that the largest sorts first.
_ranked(pool, list) := sort([[held.count * weights[held.instance_type], i] | some i, held in list]) if {
	weights := {type: weight | some type, size in pool.units; weight := 0 - size}
}

_total(rows) := sum([amount | some [amount, _] in rows])

_adders(pool, at) := [[amount, _own(adders[i], true)] |
	adders := _held_at(pool, pool.adders, at)
	some [amount, i] in array.slice(_ranked(pool, adders), 0, _most_named)
]

# The largest of the plans' own holdings that add nothing. Only so many rows can come before them.
_keepers(pool, present, ranked) := [[amount, _own(present[i], false)] |
	count(pool.adders) < count(pool.after)
	adding := {held.key | some held in pool.adders}
	depth := (count(adding) + count(_of_other_states(present))) + _most_named
	rows := [[amount, i] |
		some [amount, i] in array.slice(ranked, 0, depth)
		present[i].address != ""
		not present[i].key in adding
	]
	some [amount, i] in array.slice(rows, 0, _most_named)
]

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

_of_other_states(list) := [held | holdings.counts_other_states; some held in list; held.address == ""]

# What other states hold: the number of `holdings`, and `rows` that add them up for each owner.
_elsewhere(pool, present) := {"holdings": count(list), "rows": rows} if {
	list := _of_other_states(present)
	amounts := [(held.count * pool.units[held.instance_type]) | some held in list]
	in_inventories := {_owner(held) | some held in list; held.listed_by == "inventory"}
	owners := [_other(held, _owner(held) in in_inventories) | some held in list]
	rows := [[0 - sum(group), holder] | some holder, group in groups.by_key(amounts, owners)]
}

# An account is named once, under the inventory if both sources count some of it.
_other(held, is_inventoried) := {"source": _sources[is_inventoried], "account": _owner(held)} if {
	held.inventory
} else := {"source": "inventory", "account": _owner(held)} if {
	held.listed_by == "inventory"
} else := {"source": "held_elsewhere", "owner": _owner(held)}

_sources := {true: "inventory", false: "capacity_reservations"}

# An owner in the settings may be an account's number.
_owner(held) := sprintf("%v", [held.owner]) if {
	held.owner != null
} else := ""
