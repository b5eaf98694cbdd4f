# METADATA
# description: A floor from short or old data, or with hours left out, can be higher than what you really use.
package capacity_gate.rules.weak_floor

import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.model.floors
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.settings
import data.capacity_gate.spend_floors
import data.capacity_gate.text
import data.capacity_gate.weaknesses

title := "A floor must be recent, and measured over enough hours"

level := "deny"

facts contains _about(held, {
	"problem": "weak",
	"pool": pool.key,
	"secret": pool.secret,
	"floor": address,
	"weaknesses": found,
}) if {
	some pool in pools.measured
	some address in floors.stands_for[pool.address]
	found := weaknesses.of[address]
	count(found) > 0
	some held in pool.adders
}

facts contains _about(held, {"problem": "floor_deferred", "read": read.address}) if {
	some read in floors.deferred
	some held in _all_adders
	floors.may_cover(read, held)
}

facts contains _about(held, {"problem": "inventory_deferred", "read": read.address}) if {
	some read in plan.deferred_reads("capacity_reservations", "reservations")
	some held in _all_adders
	not _needs_no_floor(held)
}

facts contains _about(held, {"problem": "inventory_left_over", "read": inventory.address}) if {
	some inventory in plan.results("capacity_reservations", "reservations")
	is_string(inventory.values.measured_at)
	plan.is_left_over(inventory.address, inventory.values)
	some pool in pools.measured
	object.get(inventory.values, "region", null) in {null, pool.region}
	some held in pool.adders
	commitments.holds_ec2_capacity(held)
}

facts contains _about(held, {"problem": "other_usage", "plan_type": held.plan_type, "covers": held.covers}) if {
	spend := [pool | some pool in pools.measured; pool.unit == "hourly_spend"]
	some held in spend[0].adders
	every pool in spend {
		not spend_floors.is_evidence_for(pool, held)
	}
}

facts contains {"address": pool.address, "pool": pool.key, "advisory": true, "problem": "undated"} if {
	some pool in pools.measured
	pool.through == null
	pool.adders != []
}

_all_adders := [held | some pool in pools.listed; some held in pool.adders]

_needs_no_floor(held) if {
	held.warns_without_floor
	not held.key in _measured_adders
}

_measured_adders := {held.key | some pool in pools.measured; some held in pool.adders}

_about(held, fact) := object.union(fact, {
	"address": held.address,
	"waive": [{"address": held.address, "up_to": held.count}],
})

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("weak", fact) := _weak_words(fact.floor, fact.weaknesses)

_words("floor_deferred", fact) := {
	"message": sprintf("Its floor, %s, is not read until apply.", [fact.read]),
	"remedy": "Take depends_on, and references to changing resources, off the floor and the module that holds it.",
}

_words("inventory_deferred", fact) := {
	"message": sprintf("What other states hold is not known, since %s is not read until apply.", [fact.read]),
	"remedy": "Take depends_on, and references to changing resources, off that data source.",
}

_words("inventory_left_over", fact) := {
	"message": sprintf("What other states hold is not known, since %s is left over from an earlier run.", [fact.read]),
	"remedy": "Plan without -target or -exclude, or target that data source too.",
}

_words("other_usage", fact) := {
	"message": sprintf("It applies only to %s in %s, and its floor is of other usage too.", [family, region]),
	"remedy": sprintf(
		"Buy a Compute Savings Plan, or measure with `%s --region %s --instance-types TYPES`, for types of %s.",
		["capacity floor BILL --unit hourly_spend", region, family],
	),
} if {
	{"family": family, "region": region} = fact.covers
} else := {
	"message": "The plan does not show which region and family this EC2 Instance Savings Plan applies to.",
	"remedy": concat(" ", [
		`Give its aws_savingsplans_offerings a filter named "region" and one named "instanceFamily",`,
		"and narrow an hourly_spend floor to the same. Or buy a Compute Savings Plan.",
	]),
} if {
	fact.plan_type == "EC2Instance"
} else := {
	"message": sprintf("Its floor is of EC2 usage, which this %s Savings Plan may not apply to.", [fact.plan_type]),
	"remedy": "Buy a Compute Savings Plan, or a reviewer sets an hourly_spend floor with basis: commitment.",
}

_words("undated", _) := {
	"message": "The plan adds to a pool whose floor has no date, so its age cannot be judged.",
	"remedy": "Set measured_through on the floor.",
}

_weak_words(address, found) := {
	"message": sprintf("Its floor, %s, %s.", [address, concat("; and ", [reason.phrase | some reason in reasons])]),
	"remedy": concat(" ", [reason.remedy | some reason in reasons]),
	"exclusions": [line | some reason in reasons; some line in reason.exclusions],
} if {
	reasons := sort({_reason(weakness.problem, weakness) | some weakness in found})
	reasons != []
}

_reason("left_over", _) := {
	"phrase": "is left over from an earlier run",
	"remedy": "Plan without -target or -exclude, or target the floor too.",
}

_reason("old", weakness) := {
	"phrase": sprintf(
		"ends on %s, over %s ago",
		[calendar.date(weakness.through), text.counted(settings.max_age_days, "day")],
	),
	"remedy": "Measure it again on fresh usage.",
}

_reason("future_dated", weakness) := {
	"phrase": sprintf("ends on %s, in the future", [calendar.date(weakness.through)]),
	"remedy": "Use only measured usage, and check its time zone.",
}

_reason("short", weakness) := {
	"phrase": sprintf(
		"covers %s of the %s required",
		[text.counted(weakness.hours, "hour"), text.figure(settings.min_window_days * 24)],
	),
	"remedy": sprintf("Measure at least %s.", [text.counted(settings.min_window_days, "day")]),
}

_reason("ignores_hours", weakness) := {
	"phrase": sprintf(
		"ignores %s, and %s may be%s",
		[text.counted(weakness.hours, "hour"), text.figure(settings.max_ignored_hours), _not_approved(weakness)],
	),
	"remedy": concat(" ", array.concat(_skipped_remedies(weakness), _excluded_remedies(weakness))),
	"exclusions": [_approval(exclusion) | not weakness.exclude_secret; some exclusion in weakness.unapproved],
}

_reason("ignored_when_measured", weakness) := {
	"phrase": sprintf(
		"ignores %s, and %s may be",
		[text.counted(weakness.hours, "hour"), text.figure(settings.max_ignored_hours)],
	),
	"remedy": concat(" ", [
		"Measure it again with those hours, or after a reviewer has put their periods in evidence.exclusions.",
		sprintf("Or a reviewer sets evidence.max_ignored_hours: %s.", [text.figure(weakness.hours)]),
	]),
}

_reason("source_not_allowed", weakness) := {
	"phrase": sprintf("comes from %v, which the settings do not allow", [weakness.source]),
	"remedy": sprintf("Measure it from one of: %s.", [text.listed(settings.sources)]),
}

_reason("reuses_data", weakness) := {
	"phrase": sprintf("has the same data as %s, the floor of another pool", [weakness.other]),
	"remedy": "Measure each pool from its own usage, or put the instance types in one floor.",
}

_not_approved(weakness) := "" if {
	weakness.unapproved == []
} else := " (the periods that are not approved are marked sensitive)" if {
	weakness.exclude_secret
} else := sprintf(" (not approved: %s)", [text.some_of([text.period(each) | some each in weakness.unapproved])])

# An approval covers only excluded hours, so skipped ones need a remedy of their own.
_skipped_remedies(weakness) := [remedy] if {
	weakness.skipped > settings.max_ignored_hours
	remedy := sprintf(
		`For the hours with no data, set missing_hours = "zero", or a reviewer sets evidence.max_ignored_hours: %s.`,
		[text.figure(weakness.skipped)],
	)
} else := []

_excluded_remedies(weakness) := ["Drop the exclusions that are not approved, or have a reviewer approve them."] if {
	weakness.unapproved != []
} else := []

# YAML reads JSON's quoting, so the author's reason stays text.
_approval(exclusion) := sprintf("{start: %s, end: %s, reason: %s}", [
	json.marshal(exclusion.start),
	json.marshal(exclusion.end),
	json.marshal(object.get(exclusion, "reason", "Say why")),
])
