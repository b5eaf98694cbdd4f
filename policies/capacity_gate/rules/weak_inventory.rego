# METADATA
# description: What an old or partial inventory misses is not counted, so you could reserve more than the floor.
package capacity_gate.rules.weak_inventory

import data.capacity_gate.accounts
import data.capacity_gate.bound_costs
import data.capacity_gate.commitments
import data.capacity_gate.cost_limits
import data.capacity_gate.inventories
import data.capacity_gate.inventory_flaws
import data.capacity_gate.monthly_costs
import data.capacity_gate.pools

title := "An inventory must be recent and complete"

level := "deny"

facts contains {
	"address": held.address,
	"region": need.region,
	"flaws": flaws,
	"waive": [{"address": held.address, "up_to": held.count}],
} if {
	inventories.listed != []
	some pool in pools.listed
	some held in pool.adders
	_is_counted_against_others(pool, held)
	need := object.union(inventories.need_of(held.instance_type, held.region), {"accounts": accounts.of(held)})

	# An EC2 Instance Savings Plan is for one region, and is listed only with that region.
	flaws := _flaws(need, {region | region := held.covers.region})
	flaws != []
}

# As for the limit's own rule, the address is the limit's, and a waiver's up_to is in dollars.
facts contains {
	"address": address,
	"region": null,
	"total": total.name,
	"secret": total.secret,
	"flaws": inventory_flaws.of_totals,
	"dollars": total.dollars,
	"waive": [{"address": address, "up_to": ceil(total.dollars)}],
} if {
	inventories.listed != []
	count(_raised_under_a_limit) > 0
	inventory_flaws.of_totals != []
	some address, total in _raised_under_a_limit
}

_raised_under_a_limit["capacity.max_monthly_cost"] := {
	"name": "The monthly cost",
	"dollars": dearest,
	"secret": true in {line.secret | some side in monthly_costs.total; some line in side; line.hourly != null},
} if {
	is_number(cost_limits.monthly)
	dearest := max([month.after | some month in monthly_costs.months(monthly_costs.total); monthly_costs.raised(month)])
}

_raised_under_a_limit["capacity.max_non_cancellable"] := {
	"name": "What cannot be cancelled",
	"dollars": after,
	"secret": true in {charge.secret | some side in bound_costs.total; some charge in side},
} if {
	is_number(cost_limits.non_cancellable)
	after := bound_costs.dollars(bound_costs.total.after)
	after > bound_costs.dollars(bound_costs.total.before)
}

# All Savings Plans are one pool, wherever they apply.
_flaws(need, regions) := inventories.flaws_everywhere(object.union(need, {"regions": regions})) if {
	need.region == null
} else := inventories.flaws(need)

_is_counted_against_others(_, held) if commitments.is_ec2_reservation(held)

_is_counted_against_others(_, held) if held.kind == "savings_plan"

# A Dedicated Host needs no floor, and without one no total holds it back.
_is_counted_against_others(pool, held) if {
	held.kind == "host"
	pool.floor != null
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("%s: %s.", [_unknown(fact), concat("; and ", inventory_flaws.phrases(fact.flaws))]),
	"remedy": concat(" ", array.concat(inventory_flaws.first_steps(fact.flaws), [again])),
} if {
	commands := {sprintf("`%s`", [_command(flaw.inventory, fact.flaws, fact.region)]) | some flaw in fact.flaws}
	again := sprintf("Run %s, with any --role that it needs.", [concat(" and ", commands)])
}

_unknown(fact) := sprintf("%s rises, and may be over its limit", [fact.total]) if {
	fact.total
} else := "The Savings Plans that other states hold are not known" if {
	fact.region == null
} else := sprintf("What other states hold in %s is not known", [fact.region])

# One command mends all the flaws of its file.
_command(inventory, flaws, region) := inventories.command(inventory, more_accounts, more_regions) if {
	more_accounts := {account | some flaw in flaws; flaw.inventory == inventory; some account in flaw.accounts}
	more_regions := {region} | {flaw.region | some flaw in flaws}
}
