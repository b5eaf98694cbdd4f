# METADATA
# title: Made-up plans for the tests
package capacity_gate.made_test

import data.capacity_gate.verdict

now := "2026-06-01T12:00:00Z"

in_days(days) := time.format(time.parse_rfc3339_ns(now) + (days * 86400000000000))

reservation(size) := {
	"instance_type": "p5.48xlarge", "region": "us-east-1", "availability_zone": "us-east-1a",
	"instance_count": size, "instance_match_criteria": "targeted",
}

sized(size, values) := object.union(reservation(size), values)

block(size, from, to) := sized(
	size,
	{"availability_zone": null, "duration_days": to - from, "earliest_start": in_days(from), "latest_end": in_days(to)},
)

bought_block(size, from, to) := object.union(
	block(size, from, to),
	{"id": "cr-block", "state": "scheduled", "start_date": in_days(from), "end_date": in_days(to)},
)

request(size, from, days) := sized(
	size,
	{"instance_type": "g6.48xlarge", "start_date": in_days(from), "commitment_days": days},
)

fill(size, values) := object.union(
	{
		"name": "training", "instance_types": ["p5.48xlarge"], "region": "us-east-1",
		"availability_zones": ["us-east-1a", "us-east-1b"], "availability_zone_ids": null,
		"instance_count": size, "min_count": 1, "instance_match_criteria": "targeted",
	},
	values,
)

# A fill in the state, which holds these reservations.
filled(size, reservations, values) := fill(size, object.union(
	{
		"id": "fill-1", "state": "active", "reservations": reservations,
		"held_count": sum([each.instance_count | some each in reservations]),
	},
	values,
))

# One of a fill's reservations, in zone a or b.
part(id, type, letter, size) := {
	"id": id, "instance_type": type, "instance_count": size,
	"availability_zone": {"a": "us-east-1a", "b": "us-east-1b"}[letter],
	"availability_zone_id": {"a": "use1-az1", "b": "use1-az2"}[letter],
}

change(address, actions, before, after) := {
	"address": address, "mode": "managed", "type": split(address, ".")[0],
	"change": {"actions": actions, "before": before, "after": after, "after_unknown": {}},
}

create(address, values) := change(address, ["create"], null, values)

keep(address, values) := change(address, ["no-op"], values, values)

update(address, before, after) := change(address, ["update"], before, object.union(before, after))

delete(address, values) := change(address, ["delete"], values, null)

measured(name, values) := {
	"address": concat(
		".",
		["data.capacity_floor", name],
	),
	"mode": "data", "type": "capacity_floor", "values": object.union(
		{
			"instance_types": ["p5.48xlarge"], "region": "us-east-1", "zones": null, "unit": "gpu", "floor": 32,
			"hours": 2160, "hours_missing": 0, "hours_ignored": 0, "hours_excluded": 0, "exclude": null,
			"window_end": now, "measured_at": now, "source": "file", "source_name": "usage.csv", "data_fingerprint": name,
		},
		values,
	),
}

four := measured("h100", {})

plan(changes, stored) := {
	"format_version": "1.2", "timestamp": now, "errored": false,
	"resource_changes": changes, "prior_state": {"values": {"root_module": {"resources": stored}}},
}

waiver(rule, address, fields) := object.union(
	{"rule": rule, "address": address, "expires": "2026-06-01", "reason": "Launch"},
	fields,
)

# A printed waiver, once a reviewer has written its reason.
approved(line) := object.union(yaml.unmarshal(line), {"reason": "Launch"})

# Every test's plan is checked twice, and must get the same findings where nothing can be worded.
report(document, settings) := result if {
	result := verdict.report with input as document with data.capacity as settings
	_decisions(result) == _decisions(wordless_report(document, settings))
} else := {"findings": {{"severity": "deny", "rule": "the_verdict_depends_on_wording"}}}

wordless_report(document, settings) := result if {
	result := verdict.report with input as document
		with data.capacity as settings
		with sprintf as _undefined
		with concat as _undefined
		with time.format as _undefined_time
}

_undefined(first, second) := "" if type_name([first, second]) == "no such type"

_undefined_time(at) := "" if type_name(at) == "no such type"

_decisions(result) := {
	"verdict": result.verdict,
	"findings": {object.filter(found, {"rule", "severity", "address", "pool"}) | some found in result.findings},
}

outcomes(document, settings) := {concat(" ", [finding.severity, finding.rule]) |
	some finding in report(document, settings).findings
	not finding.rule in {"unconsumed", "expiring_waiver", "unused_waiver"}
}

# What a plan with the usual floor of four instances gets.
check(changes, settings) := outcomes(plan(changes, [four]), settings)

finding(rule, document, settings) := [found | some found in report(document, settings).findings; found.rule == rule][0]

floor_of(type, region, size) := {
	"instance_types": [type],
	"region": region,
	"unit": "instance",
	"floor": size,
	"measured_through": now,
}

read(address, values) := {
	"address": concat(".", ["data", address]),
	"mode": "data",
	"type": split(address, ".")[0],
	"values": values,
}

manifest(name, version, kind, spec) := create(concat(".", ["kubernetes_manifest", name]), {"manifest": {
	"apiVersion": version,
	"kind": kind,
	"metadata": {"name": name}, "spec": spec,
}})

kueue(name, quota, spec) := manifest(name, "kueue.x-k8s.io/v1beta2", "ClusterQueue", object.union(
	{
		"cohortName": "gpus",
		"resourceGroups": [{"flavors": [{
			"name": "h100",
			"resources": [object.union({"name": "nvidia.com/gpu"}, quota)],
		}]}],
	},
	spec,
))

kai(name, parent, gpu) := manifest(
	name,
	"scheduling.run.ai/v2",
	"Queue",
	{"parentQueue": parent, "resources": {"gpu": gpu}},
)

unknown(planned, marks) := object.union(planned, {"change": {"after_unknown": marks}})

cluster(fields) := {"clusters": [object.union({"name": "production"}, fields)]}

fired(document, settings) := {found.rule | some found in report(document, settings).findings}
