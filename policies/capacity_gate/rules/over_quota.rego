# METADATA
# description: AWS refuses a reservation above the account's quota, at apply, after the pull request has merged.
package capacity_gate.rules.over_quota

import data.capacity_gate.catalog
import data.capacity_gate.commitments
import data.capacity_gate.configuration
import data.capacity_gate.fill_changes
import data.capacity_gate.fills
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.records
import data.capacity_gate.text

title := "Stay within the vCPU quota"

level := "deny"

facts contains {
	"address": address,
	"advisory": _surely_added(steps) <= headroom,
	"secret": true in {step.secret | some step in steps},
	"problem": "over",
	"quota": object.filter(quota.values, {"quota_code", "region", "limit", "used"}),
	"added": added,
	"has_fill": true in {step.is_fill | some step in steps; step.vcpus > 0},
	"headroom": headroom,
	"waive": [{"address": address}],
} if {
	some quota in _quotas
	_is_current(quota)
	headroom := max([0, quota.values.headroom])
	steps := array.concat(_steps(quota), _steps_of_fills(quota))
	added := sum([step.vcpus | some step in steps; step.vcpus > 0])
	added > headroom

	# It points at the largest addition.
	[_, address] := max([[step.vcpus, step.address] | some step in steps])
}

facts contains {"address": address, "advisory": true, "problem": "unknown"} if {
	stale := {quota.address | some quota in _quotas; not _is_current(quota)}
	deferred := {read.address | some read in plan.deferred_reads("capacity_quota", "headroom")}
	some address in (stale | deferred)
	some change in commitments.changes
	_adds(change)
}

_adds(change) if _vcpus(change.after) > _vcpus(change.before)

_adds(change) if fill_changes.asked(change) > 0

# Terraform may release before it reserves, and an open reservation may take in instances that are already counted.
_surely_added(steps) := targeted + released if {
	targeted := sum([_needed(step) | some step in steps; step.vcpus > 0; step.match == "targeted"])
	released := sum([step.vcpus | some step in steps; step.vcpus < 0])
}

_needed(step) := object.get(step, "needed", step.vcpus)

_quotas := [quota | some quota in plan.results("capacity_quota", "headroom"); count(quota.values.series) > 0]

_is_current(quota) if {
	is_number(quota.values.headroom)
	not plan.is_left_over(quota.address, quota.values)
}

# The vCPUs that each change adds under a quota, or takes off it.
_steps(quota) := [{"address": change.address, "secret": change.secret, "match": subject.match, "vcpus": vcpus} |
	account := configuration.alias(configuration.place_of(quota))
	some change in commitments.changes
	plan_files.same(change.address, quota.address)
	vcpus := (_vcpus(change.after) + _forgotten_vcpus(change)) - _vcpus(change.before)
	vcpus != 0
	subject := commitments.subject(change)
	subject.region == quota.values.region
	catalog.series(subject.instance_type) in quota.values.series
	_may_be_in_account(change, account)
]

# A fill asks for its shortfall, which may all land in its largest type under the quota.
_steps_of_fills(quota) := [object.union(step, about) |
	account := configuration.alias(configuration.place_of(quota))
	some change in fill_changes.listed
	plan_files.same(change.address, quota.address)
	subject := commitments.subject(change)
	subject.region == quota.values.region
	_may_be_in_account(change, account)
	about := {"address": change.address, "secret": change.secret, "match": subject.match, "is_fill": true}
	some step in array.concat(_asked(change, quota.values.series), _given_back(change, quota.values.series))
]

_asked(change, series) := [{"vcpus": instances * max(sizes), "needed": _least_vcpus(change, sizes)} |
	instances := fill_changes.asked(change)
	instances > 0
	sizes := [catalog.size(type, "vcpu") | some type in change.after.instance_types; catalog.series(type) in series]
]

# The apply fails only for a new fill that cannot reach its min_count, and has no type under another quota.
_least_vcpus(change, sizes) := change.after.least_count * min(sizes) if {
	commitments.bought(change)
	count(sizes) == count(change.after.instance_types)
} else := 0

_given_back(change, series) := [{"vcpus": 0 - vcpus} |
	some part in fill_changes.given_back(change)
	catalog.series(part.instance_type) in series
	vcpus := part.count * catalog.size(part.instance_type, "vcpu")
]

# A quota is one account's, so it counts the resources whose provider has the same alias as its own.
# A deleted resource has left the configuration, so it may be any account's.
_may_be_in_account(change, account) if {
	change.fate == "delete"
} else if {
	configuration.alias(_places[change.address]) == account
}

_places := {record.address: record.place | some record in records.listed; record.fate != "delete"}

_forgotten_vcpus(change) := _vcpus(change.before) if {
	commitments.forgotten(change)
} else := 0

default _vcpus(_) := 0

# Blocks have quotas of their own.
_vcpus(held) := held.count * catalog.size(held.instance_type, "vcpu") if {
	held.kind in {"reservation", "future"}
	not fills.is_fill(held)
}

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("over", fact) := {
	"message": sprintf("The plan adds %s under quota %s in %s, which has room for %s of its %s.%s", [
		text.amount(fact.added, "vcpu"),
		fact.quota.quota_code,
		fact.quota.region,
		text.figure(fact.headroom),
		text.figure(fact.quota.limit),
		_outcome(fact),
	]),
	"remedy": sprintf(
		"Ask for a limit of at least %s in Service Quotas, or cancel idle reservations, which count too.",
		[text.figure(fact.quota.used + fact.added)],
	),
}

_words("unknown", _) := {
	"message": "This quota is not known for this plan, so what the plan adds was not held to it.",
	"remedy": "Plan it without -target or depends_on, and close the gaps that it lists.",
}

_outcome(fact) := " A fill takes only what the quota leaves, so it may stay short." if {
	fact.advisory
	fact.has_fill
} else := _may_still_fit(fact.advisory)

_may_still_fit(true) := " It may still fit, if releases come first or an open reservation takes in running instances."

_may_still_fit(false) := ""
