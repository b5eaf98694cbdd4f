# METADATA
# title: Made-up consumers for the tests
package capacity_gate.made_consumers_test

import data.capacity_gate.made_test as made
import data.capacity_gate.references

# Gives a change the type, name and module that its address has.
placed(change) := object.union_n([change, {"type": parts[0], "name": regex.replace(parts[1], `\[.*`, "")}, inside]) if {
	module := references.module_of(change.address)
	parts := split(trim_prefix(change.address, module), ".")
	inside := {"module_address": trim_suffix(module, ".") | module != ""}
}

held(name, values) := made.keep(
	concat(".", ["capacity_reservation", name]),
	made.sized(1, object.union({"id": concat("-", ["cr", name]), "name": name, "tenancy": "default"}, values)),
)

arn(id) := concat("/", ["arn:aws:ec2:us-east-1:111111111111:capacity-reservation", id])

group(ids) := {"arn": "arn:group", "reservation_arns": [arn(id) | some id in ids]}

aimed(target) := {"capacity_reservation_specification": [{"capacity_reservation_target": [target]}]}

by_id(id) := aimed({"capacity_reservation_id": id})

by_group := aimed({"capacity_reservation_resource_group_arn": "arn:group"})

template(target, values) := object.union_n([{"id": "lt-1", "instance_type": "p5.48xlarge"}, target, values])

untargeted := {"capacity_reservation_specification": []}

scaling(values) := object.union({"launch_template": [{"id": "lt-1", "version": "$Latest"}]}, values)

class(spec) := {
	"apiVersion": "karpenter.k8s.aws/v1",
	"kind": "EC2NodeClass",
	"metadata": {"name": "gpu"},
	"spec": spec,
}

selecting(terms) := class({"capacityReservationSelectorTerms": terms})

auto_mode(body) := object.union(body, {"apiVersion": "eks.amazonaws.com/v1", "kind": "NodeClass"})

pool(requirements) := {
	"apiVersion": "karpenter.sh/v1",
	"kind": "NodePool",
	"spec": {"template": {"spec": {
		"nodeClassRef": {"name": "gpu"},
		"requirements": [{"key": key, "operator": operator, "values": values} |
			some [key, operator, values] in requirements
		],
	}}},
}

manifest(name, body) := made.create(concat(".", ["kubernetes_manifest", name]), {"manifest": body})

# As the kubectl provider plans it: the body is always marked, and is printed from yaml_body_parsed.
applied(name, body) := object.union(
	made.create(concat(".", ["kubectl_manifest", name]), {"yaml_body": text, "yaml_body_parsed": text}),
	{"change": {"after_sensitive": {"yaml_body": true}}},
) if {
	text := yaml.marshal(body)
}

block(address, expressions) := {
	"mode": "managed",
	"type": split(address, ".")[0],
	"name": split(address, ".")[1],
	"expressions": expressions,
}

plan(changes, stored, blocks) := object.union(
	made.plan([placed(change) | some change in changes], array.concat([made.four], stored)),
	{"configuration": {"root_module": {"resources": blocks}}},
)

_rules := {"unconsumed", "unselected_reservation", "mismatched_consumer", "lost_consumer"}

# Each warning about consumers, as "rule address: message remedy".
lines(document, settings) := {sprintf("%s %s: %s %s", parts) |
	some found in _report(document, settings).findings
	parts := [object.get(found, key, "") | some key in ["rule", "address", "message", "remedy"]]
}

# The other rules and the summary are left out, which saves most of the time.
_report(document, settings) := report if {
	report := made.report(document, settings) with data.capacity_gate.facts.rule_names as _rules
		with data.capacity_gate.summary.rows as []
		with data.capacity_gate.money.total as {}
}

warnings(changes) := lines(plan(changes, [], []), {})

# There is one warning, and it has all of these words.
only(found, words) if {
	[line] := sort(found)
	every word in words {
		contains(line, word)
	}
}
