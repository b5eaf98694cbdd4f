# METADATA
# title: What was and was not counted
package capacity_gate.coverage

import data.capacity_gate.billed
import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.fills
import data.capacity_gate.inventory_coverage
import data.capacity_gate.model.floors
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.settings
import data.capacity_gate.text

# The names of the plans, where several are judged together.
plans := [file.name | plan_files.several; some file in plan_files.listed]

# The addresses of the commitments that no pool counts.
unsized := sort({held.address | some held in billed.unpooled})

# `counted` names the sources other than the plans, and `not_counted` what they leave out.
of_pool(pool) := {
	"counts_other_states": counted != [],
	"counted": counted,
	"not_counted": array.concat(_beyond(covering, declared, files.counted), missing),
} if {
	declared := [entry | some entry in settings.entries("held_elsewhere"); _is_in(pool, entry)]
	covering := [inventory | some inventory in _inventories; not _misses(inventory, pool)]
	files := inventory_coverage.of_pool(pool)
	counted := array.concat(files.counted, array.concat(_declared_words(declared), _inventory_words(covering)))
	missing := array.concat(files.not_counted, _missing_words(pool, covering, files.counted))
}

_is_in(pool, entry) if {
	entry.region == pool.region
	entry.instance_type in pool.instance_types
	not _has_ended(entry)
	zone := object.get(entry, "zone", null)
	floors.may_be_in(pool.zones, object.union({"zone": null, "zone_id": null}, {catalog.zone_key(zone): zone}))
}

_has_ended(entry) if calendar.through(entry.end) <= plan.now

_declared_words(entries) := [] if {
	entries == []
} else := [sprintf("held_elsewhere (%s)", [text.some_of(owners)])] if {
	owners := {sprintf("%v", [object.get(entry, "owner", "no owner given")]) | some entry in entries}
}

_inventories := [inventory |
	some resource in plan.results("capacity_reservations", "reservations")
	inventory := {
		"address": resource.address,
		"values": object.remove(resource.values, {"reservations", "ids"}),
		"account": _account(resource.values),
		"secret": plan.any_marked(plan.sensitive_marks(resource), _arguments),
	}
]

_arguments := {"region", "instance_types", "availability_zones", "states", "kinds", "tags", "owner"}

# A result from before account_id shows its account only if it lists something that the account owns.
_account(values) := values.account_id if {
	is_string(values.account_id)
} else := account if {
	account := min({row.owner_id | some row in values.reservations; row.owned})
} else := null

# Why a result has nothing to say of a pool. It is undefined for one that has.
_misses(inventory, pool) := "another region" if {
	object.get(inventory.values, "region", pool.region) != pool.region
} else := "other types" if {
	_has_none(inventory.values.instance_types, pool.instance_types)
} else := "EC2 only" if {
	not "instance" in {catalog.counted_in(type) | some type in pool.instance_types}
} else := "other zones" if {
	zones := array.concat(inventory.values.availability_zones, pool.zones)

	# A name and an ID may be the same zone.
	count({catalog.zone_key(zone) | some zone in zones}) == 1
	_has_none(inventory.values.availability_zones, pool.zones)
}

_has_none(filter, wanted) if {
	count(filter) > 0
	count(wanted) > 0
	{item | some item in filter} & {item | some item in wanted} == set()
}

# Many roots may each list the same account, and that is said once.
_inventory_words(inventories) := [sprintf("%s (%s)", [_first_of(addresses), scope]) |
	scopes := [[_scope(inventory), inventory.address] | some inventory in inventories]
	some scope in {row[0] | some row in scopes}
	addresses := [row[1] | some row in scopes; row[0] == scope]
]

_first_of(addresses) := addresses[0] if {
	count(addresses) == 1
} else := sprintf("%s and %d more", [min(addresses), count(addresses) - 1])

_scope(inventory) := "its filters are sensitive" if {
	inventory.secret
} else := concat(", ", [part | some parts in [place, _filters(inventory.values), age]; some part in parts]) if {
	place := array.concat([_account_words(inventory.account)], [region | region := inventory.values.region])
	age := ["from an earlier run" | inventory.values.measured_at; plan.is_left_over(inventory.address, inventory.values)]
}

_account_words(null) := "account not recorded"

_account_words(account) := sprintf("account %s", [account]) if account != null

_filters(values) := array.concat(lists, array.concat(tags, owner)) if {
	lists := [sprintf("only %s", [concat(" or ", values[name])]) |
		some name in ["instance_types", "availability_zones", "kinds", "states"]
		count(values[name]) > 0
	]
	tags := [sprintf("only tag %s=%s", [name, value]) | some name, value in values.tags]
	owner := [phrase | phrase := _owner_filters[values.owner]]
}

_owner_filters := {"self": "only its own", "others": "only those shared with it"}

_beyond(covering, declared, files) := ["other accounts"] if {
	files != []
} else := ["other accounts"] if {
	some inventory in covering
	_is_unfiltered(inventory)
} else := ["other accounts", "what the filters leave out"] if {
	covering != []
} else := ["any other state"] if {
	declared != []
} else := ["other states"]

# A filter by type hides nothing of the types that it has, and _missing_words names those that it lacks.
_is_unfiltered(inventory) if {
	not inventory.secret
	_filters(object.remove(inventory.values, {"instance_types"})) in [[], [_owner_filters.self]]
}

_missing_words(pool, covering, files) := array.concat(types, array.concat(elsewhere, deferred)) if {
	types := [sprintf("other states' %s", [type]) |
		files == []
		covering != []
		some type in pool.instance_types
		every inventory in covering {
			not inventory.secret
			_has_none(inventory.values.instance_types, [type])
		}
	]

	# A result for another pool is worth a word only where it might be taken for this pool's.
	elsewhere := [sprintf("%s (%s)", [_first_of(addresses), reason]) |
		covering == []
		reasons := [[_misses(inventory, pool), inventory.address] | some inventory in _inventories]
		some reason in {row[0] | some row in reasons}
		addresses := [row[1] | some row in reasons; row[0] == reason]
	]
	deferred := [sprintf("%s (not read until apply)", [_first_of(_deferred)]) | _deferred != []]
}

_deferred := [read.address | some read in plan.deferred_reads("capacity_reservations", "reservations")]

# Holdings that count in a zonal pool only because they may be in it.
zone_caveats(pool) := [sprintf("It counts %s that may be in another zone: %s.", [amount, _doubts[reason]]) |
	pool.zones != []
	doubtful := [held | some held in pool.after; floors.zone_doubt(pool, held)]
	some reason in {_doubt(held) | some held in doubtful}
	size := sum([(held.count * pool.units[held.instance_type]) | some held in doubtful; _doubt(held) == reason])
	amount := text.amount(size / text.scale(pool).size, text.scale(pool).unit)
]

_doubt(held) := "unknown" if {
	{"zone": null, "zone_id": null} in fills.zones(held)
} else := "name_and_id"

_doubts := {
	"unknown": "the zone is not known",
	"name_and_id": "one side gives a zone's name and the other its ID, and names differ between accounts",
}
