# METADATA
# description: What an old or partial inventory does not show would be taken for nothing, and the floor spent twice.
package capacity_gate.rules.weak_inventory

import data.capacity_gate.accounts
import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.inventories
import data.capacity_gate.pools
import data.capacity_gate.settings
import data.capacity_gate.text

title := "An inventory must be fresh and whole where the plan adds"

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

	# An EC2 Instance Savings Plan is for one region, and is listed only with that region.
	region := object.get(held, ["covers", "region"], held.region)
	need := object.union(inventories.need_of(held.instance_type, region), {"accounts": accounts.of(held)})
	flaws := inventories.flaws(need)
	flaws != []
}

_is_counted_against_others(_, held) if commitments.is_ec2_reservation(held)

_is_counted_against_others(_, held) if held.kind == "savings_plan"

# A Dedicated Host needs no floor, and without one no total holds it back.
_is_counted_against_others(pool, held) if {
	held.kind == "host"
	pool.floor != null
}

wording := {fact: _words(fact.region, fact.flaws) | some fact in facts}

_words(region, flaws) := {
	"message": sprintf("%s: %s.", [_unknown(region), concat("; and ", [reason.phrase | some reason in reasons])]),
	"remedy": concat(" ", array.concat(sort({step | some reason in reasons; some step in reason.first}), [again])),
} if {
	reasons := [_reason(flaw.problem, flaw) | some flaw in flaws]
	commands := {sprintf("`%s`", [_command(flaw.inventory, flaws, region)]) | some flaw in flaws}
	again := sprintf("Run %s, with any --role that it needs.", [concat(" and ", commands)])
}

_unknown(null) := "The Savings Plans that other states hold are not known"

_unknown(region) := sprintf("What other states hold in %s is not known", [region]) if region != null

# One command mends all the flaws of its file.
_command(inventory, flaws, region) := inventories.command(inventory, more_accounts, {region} - {null}) if {
	more_accounts := {account | some flaw in flaws; flaw.inventory == inventory; some account in flaw.accounts}
}

_reason("old", flaw) := {"phrase": sprintf("%s was taken on %s, over %s ago", [
	flaw.inventory.name,
	calendar.date(flaw.inventory.at),
	text.counted(settings.max_age_days, "day"),
])}

_reason("future_dated", flaw) := {
	"phrase": sprintf("%s is dated %s, after the plan", [flaw.inventory.name, calendar.minute(flaw.inventory.at)]),
	"first": ["If the plan is the older, plan again. Otherwise check the clock where the inventory is taken."],
}

_reason("region_not_covered", flaw) := {"phrase": sprintf("%s covers no account", [flaw.inventory.name])} if {
	count(flaw.inventory.accounts) == 0
} else := {"phrase": sprintf("no inventory covers that region (%s has %s)", [flaw.inventory.name, regions])} if {
	count(flaw.inventory.regions) > 0
	regions := text.some_of(flaw.inventory.regions)
} else := {"phrase": sprintf("%s covers no region", [flaw.inventory.name])}

_reason("account_not_covered", flaw) := {"phrase": sprintf(
	"no inventory covers account %s there, which the plan works in",
	[text.some_of(flaw.accounts)],
)}

_reason("gaps", flaw) := {
	"phrase": sprintf("%s has a gap in %s", [flaw.inventory.name, text.some_of({_gap(gap) | some gap in flaw.gaps})]),
	"first": array.slice(sort({_how_to_close(gap) | some gap in flaw.gaps}), 0, 3),
}

_gap(gap) := sprintf("%s (%s)", [_whose(gap.account), replace(concat(", ", details), "_", " ")]) if {
	details := [detail | some detail in [gap.subject, gap.cause]; detail != ""]
}

_whose("") := "every account"

_whose(account) := sprintf("account %s", [account]) if account != ""

_how_to_close(gap) := sprintf("%s.", [trim_suffix(capitalized, ".")]) if {
	gap.remedy != ""
	capitalized := concat("", [upper(substring(gap.remedy, 0, 1)), substring(gap.remedy, 1, -1)])
} else := "Mend what kept it from being read."
