# METADATA
# title: Stay within the vCPU quota
# description: AWS refuses a reservation above the account's quota, at apply, after the pull request has merged.
package capacity_gate.rules.over_quota

import data.capacity_gate.catalog
import data.capacity_gate.commitments
import data.capacity_gate.configuration
import data.capacity_gate.plan
import data.capacity_gate.records
import data.capacity_gate.waiver
import data.capacity_gate.words

level := "deny"

findings contains {
	"address": address,
	"advisory": certain <= headroom,
	"secret": true in {step.secret | some step in steps},
	"message": sprintf("The plan adds %s under quota %s in %s, which has room for %s of its %s.%s", [
		words.amount(added, "vcpu"), quota.values.quota_code, quota.values.region,
		words.figure(headroom), words.figure(quota.values.limit), _caveat(certain <= headroom),
	]),
	"remedy": sprintf("Ask for a limit of at least %s in Service Quotas, or cancel idle reservations, which count too.", [words.figure(quota.values.used + added)]),
	"waivers": [waiver.suggest("over_quota", address, {})],
} if {
	some quota in _quotas
	_current(quota)
	headroom := max([0, quota.values.headroom])
	steps := _steps(quota)
	added := sum([step.vcpus | some step in steps; step.vcpus > 0])
	added > headroom

	# Terraform may release before it reserves, and an open reservation may take in instances that are already counted.
	certain := sum([step.vcpus | some step in steps; true in {step.vcpus < 0, step.match == "targeted"}])
	address := max([[step.vcpus, step.address] | some step in steps])[1]
}

findings contains {
	"address": address,
	"advisory": true,
	"message": "This quota is not known for this plan, so what the plan adds was not held to it.",
	"remedy": "Plan it without -target or depends_on, and close the gaps that it lists.",
} if {
	some address in array.concat(
		[quota.address | some quota in _quotas; not _current(quota)],
		[read.address | some read in plan.deferred_reads("capacity_quota", "headroom")],
	)
	some change in commitments.changes
	_vcpus(change.after) > _vcpus(change.before)
}

_quotas := [quota | some quota in plan.results("capacity_quota", "headroom"); count(quota.values.series) > 0]

_current(quota) if {
	is_number(quota.values.headroom)
	not plan.left_over(quota.values)
}

_places := {record.address: record.place | some record in records.listed; record.fate != "delete"}

# A quota is one account's, so it counts the resources whose provider has the same alias as its own.
_steps(quota) := [{"address": change.address, "secret": change.secret, "match": subject.match, "vcpus": vcpus} |
	account := configuration.alias(configuration.place_of(quota))
	some change in commitments.changes
	vcpus := (_vcpus(change.after) + _vcpus(_kept(change))) - _vcpus(change.before)
	vcpus != 0
	subject := commitments.subject(change)
	subject.region == quota.values.region
	catalog.series(subject.instance_type) in quota.values.series
	_account(change, account) == account
]

# A deleted resource has left the configuration, so it may be any account's.
_account(change, account) := account if {
	change.fate == "delete"
} else := configuration.alias(_places[change.address])

_kept(change) := change.before if {
	change.fate in {"forget", "forget_and_create"}
} else := null

default _vcpus(_) := 0

# Blocks have quotas of their own.
_vcpus(held) := held.count * catalog.size(held.instance_type, "vcpu") if held.kind in {"reservation", "future"}

_caveat(true) := " It may still fit, if releases come first or an open reservation takes in running instances."

_caveat(false) := ""
