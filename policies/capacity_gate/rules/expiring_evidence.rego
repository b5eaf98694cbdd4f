# METADATA
# description: Once a floor or an inventory is too old, the next purchase is denied, and it may be an urgent one.
package capacity_gate.rules.expiring_evidence

import data.capacity_gate.calendar
import data.capacity_gate.inventories
import data.capacity_gate.model.floors
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.settings

title := "A floor or an inventory is about to go stale"

level := "warn"

# Floors that are measured together go stale together, so they are one finding, at the first of them.
facts contains {
	"address": alike[0].address,
	"advisory": true,
	"stale_at": stale_at,
	"others": count(alike) - 1,
	"is_spend": is_spend,
} if {
	some [stale_at, is_spend] in {[entry.stale_at, entry.is_spend] | some entry in _floors}
	alike := [entry | some entry in _floors; [entry.stale_at, entry.is_spend] == [stale_at, is_spend]]
}

facts contains {"address": "", "advisory": true, "stale_at": stale_at, "inventory": outline} if {
	some inventory in inventories.listed
	stale_at := inventories.stale_at(inventory)
	_is_near(stale_at)
	outline := object.remove(inventory, {"gaps"})
}

# A floor in the plan is measured again by every plan, so only those in the settings go stale.
_floors := [{"address": entry.address, "stale_at": stale_at, "is_spend": entry.unit == "hourly_spend"} |
	some entry in floors.given
	entry.origin == "reviewers"
	stale_at := entry.through + (settings.max_age_days * calendar.day)
	_is_near(stale_at)
	not _is_denied_already(entry.address, stale_at)
]

_is_near(stale_at) if stale_at - plan.now <= _notice

# Where evidence may be only a day or two old, two days' notice would be given of the freshest.
_notice := min([2, settings.max_age_days / 2]) * calendar.day

# weak_floor says it.
_is_denied_already(address, stale_at) if {
	plan.now > stale_at
	some pool in pools.measured
	pool.address == address
	pool.adders != []
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf(
		"%s %s. %s",
		[fact.inventory.name, _when(fact.stale_at), _then(fact.stale_at, "that rests on it")],
	),
	"remedy": sprintf("Run `%s`, with any --role that it needs.", [inventories.command(fact.inventory, set(), set())]),
} if {
	fact.inventory
} else := {
	"message": sprintf("This floor %s%s. %s", [_when(fact.stale_at), _others(fact), _then(fact.stale_at, "under it")]),
	"remedy": sprintf("Run `%s`, and merge the change.", [_refresh[fact.is_spend]]),
}

_refresh := {
	false: "capacity floor SOURCE --all-pools --update capacity.yaml",
	true: "capacity floor BILL --unit hourly_spend --update capacity.yaml",
}

_when(stale_at) := sprintf("went stale on %s", [calendar.minute(stale_at)]) if {
	plan.now > stale_at
} else := sprintf("goes stale on %s", [calendar.minute(stale_at)])

_then(stale_at, which) := sprintf("An addition %s is denied.", [which]) if {
	plan.now > stale_at
} else := sprintf("From then on, an addition %s is denied.", [which])

_others(fact) := sprintf(", with %d more of the same date", [fact.others]) if {
	fact.others > 0
} else := ""
