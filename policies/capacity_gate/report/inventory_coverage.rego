# METADATA
# title: What the inventories did and did not count of a pool
package capacity_gate.inventory_coverage

import data.capacity_gate.calendar
import data.capacity_gate.inventories
import data.capacity_gate.text

# Phrases for coverage.of_pool. An account behind a gap is never among those that are `counted`.
of_pool(pool) := {"counted": counted, "not_counted": array.concat(gaps, elsewhere)} if {
	_may_be_listed(pool)
	need := inventories.need_of(pool.instance_types[0], pool.region)
	covering := [inventory | some inventory in inventories.listed; inventories.covers(inventory, need)]
	read := union({inventories.accounts_read(inventory, need) | some inventory in covering})
	counted := [_counted(inventory, need) | some inventory in covering]
	gaps := [sprintf("what %s could not read of %s", [inventory.name, _accounts(hidden)]) |
		some inventory in covering
		hidden := (inventory.accounts | {gap.account | some gap in inventories.hiding(inventory, need)}) - (read | {""})
		count(hidden) > 0
	]
	elsewhere := [sprintf("%s (other regions)", [inventory.name]) | covering == []; some inventory in inventories.listed]
} else := {"counted": [], "not_counted": []}

# An inventory lists only EC2's instance types, which have a dot, and Savings Plans.
_may_be_listed(pool) if regex.match(`^(savings_plan|[a-z0-9-]+\.[a-z0-9-]+)$`, pool.instance_types[0])

_counted(inventory, need) := sprintf("%s (%s; %s; taken %s%s)", [
	inventory.name,
	_accounts(inventories.accounts_read(inventory, need)),
	_where(inventory, need.region),
	calendar.minute(inventory.at),
	concat("", [_date_notes[problem] | problem := inventories.date_problem(inventory)]),
])

_date_notes := {"old": ", stale", "future_dated": ", after the plan"}

_where(inventory, null) := sprintf("plans that apply in %s", [text.some_of(inventory.regions)])

_where(_, region) := region if region != null

_accounts(accounts) := "no account in full" if {
	count(accounts) == 0
} else := sprintf("account %s", [min(accounts)]) if {
	count(accounts) == 1
} else := sprintf("accounts %s", [text.some_of(accounts)])
