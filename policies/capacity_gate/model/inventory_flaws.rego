# METADATA
# title: The flaws of the inventories, for the totals of cost and in words
package capacity_gate.inventory_flaws

import data.capacity_gate.accounts
import data.capacity_gate.billed
import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.inventories
import data.capacity_gate.settings
import data.capacity_gate.text

default of_totals := []

# Both totals of cost add up every kind of holding, in every account and region.
of_totals := inventories.flaws_everywhere(need) if {
	inventories.listed != []
	changed := [change.held | some change in billed.changed; change.held.cloud == "aws"]
	need := {
		"subjects": {"everything", "reservations", "reserved_instances", "savings_plans"},
		"accounts": union({accounts.of(held) | some held in changed}),
		"regions": {held.region | some held in changed; commitments.is_ec2_reservation(held)},
	}
}

# Wording: what is wrong, and the steps to take before the inventory is written again.
phrases(flaws) := sort({_reason(flaw.problem, flaw).phrase | some flaw in flaws})

first_steps(flaws) := sort({step | some flaw in flaws; some step in _reason(flaw.problem, flaw).first})

_reason("old", flaw) := {"phrase": sprintf("%s was taken on %s, over %s ago", [
	flaw.inventory.name,
	calendar.date(flaw.inventory.at),
	text.counted(settings.max_age_days, "day"),
])}

_reason("future_dated", flaw) := {
	"phrase": sprintf("%s is dated %s, after the plan", [flaw.inventory.name, calendar.minute(flaw.inventory.at)]),
	"first": ["If the plan is the older, plan again. Otherwise check the clock where the inventory is taken."],
}

_reason("some_regions", flaw) := {
	"phrase": sprintf("%s covers only %s", [flaw.inventory.name, text.some_of(flaw.inventory.regions)]),
	"first": ["If no other region can hold a commitment, a reviewer lists those that can in evidence.regions."],
} if {
	count(flaw.inventory.regions) > 0
} else := {"phrase": sprintf("%s covers no region", [flaw.inventory.name])}

_reason("region_not_covered", flaw) := {"phrase": sprintf("%s covers no account", [flaw.inventory.name])} if {
	count(flaw.inventory.accounts) == 0
} else := {"phrase": sprintf("no inventory covers %s (%s has %s)", [region, flaw.inventory.name, regions])} if {
	region := object.get(flaw, "region", "that region")
	count(flaw.inventory.regions) > 0
	regions := text.some_of(flaw.inventory.regions)
} else := {"phrase": sprintf("%s covers no region", [flaw.inventory.name])}

_reason("account_not_covered", flaw) := {"phrase": sprintf("no inventory covers account %s %s", [
	text.some_of(flaw.accounts),
	_where_missing(flaw),
])}

_reason("gaps", flaw) := {
	"phrase": sprintf("%s has a gap in %s", [flaw.inventory.name, text.some_of({_gap(gap) | some gap in flaw.gaps})]),
	"first": array.slice(sort({_how_to_close(gap) | some gap in flaw.gaps}), 0, 3),
}

_where_missing(flaw) := sprintf("in %s", [flaw.region]) if {
	flaw.region
} else := "there, which the plan works in"

_gap(gap) := sprintf("%s (%s)", [_whose(gap.account), replace(concat(", ", details), "_", " ")]) if {
	details := [detail | some detail in [gap.subject, gap.cause]; detail != ""]
}

_whose("") := "every account"

_whose(account) := sprintf("account %s", [account]) if account != ""

_how_to_close(gap) := sprintf("%s.", [trim_suffix(capitalized, ".")]) if {
	gap.remedy != ""
	capitalized := concat("", [upper(substring(gap.remedy, 0, 1)), substring(gap.remedy, 1, -1)])
} else := "Mend what kept it from being read."
