# METADATA
# title: A pool that must be single-tenant is
# description: A contract or a regulator that asks for hardware of your own is not met by a reservation on shared hosts.
package capacity_gate.rules.not_single_tenant

import data.capacity_gate.configuration
import data.capacity_gate.holdings
import data.capacity_gate.needs
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.waiver
import data.capacity_gate.words

level := "deny"

findings contains _finding(held, sprintf("The settings require %s to be single-tenant, and this is on shared hosts.", [need.label]), _remedies[held.cloud]) if {
	some need in needs.requiring("single_tenant")
	some held in _own(need)
	not _dedicated(held)
}

findings contains _finding(
	object.union(members[0], {"secret": true in {member.secret | some member in members}}),
	sprintf("The settings require %s of %s to be single-tenant, and %s can be used%s.", [words.figure(need.min_count), need.label, words.figure(usable), _holdback_note(members)]),
	"Add nodes or instances, or use a maintenance_policy that holds none back.",
) if {
	some need in needs.requiring("single_tenant")
	members := array.concat(
		[group | some group in _node_groups; needs.in_pool(need, group)],
		[held | some held in _own(need); _dedicated(held); pools.holds_at(held, plan.now)],
	)
	usable := sum([(member.count - object.get(member, "held_back", 0)) | some member in members])
	usable < need.min_count
}

_remedies := {
	"aws": `Use a capacity_reservation with tenancy = "dedicated".`,
	"google": "Use a google_compute_node_group.",
	"azure": "Use a dedicated host.",
}

_finding(subject, message, remedy) := {
	"address": subject.address,
	"secret": subject.secret,
	"message": message,
	"remedy": remedy,
	"waivers": [waiver.suggest("not_single_tenant", subject.address, {})],
}

_own(need) := [held | some held in holdings.after; held.managed; needs.in_pool(need, held); needs.holds_capacity(held)]

_dedicated(held) if held.details.tenancy == "dedicated"

_holdback_note(members) := sprintf(", with %s held back for maintenance", [words.counted(held_back, "node")]) if {
	held_back := sum([member.held_back | some member in members])
	held_back > 0
} else := ""

_templates := plan.staying("google_compute_node_template")

_node_groups := [node_group |
	some group in plan.staying("google_compute_node_group")
	template := configuration.named(object.union(group, {"place": group.change}), "node_template", _templates)[0]
	nodes := _nodes(group.values)
	node_group := {
		"address": group.address,
		"secret": plan.any_marked(group.sensitive, {"initial_size", "autoscaling_policy"}),
		"instance_type": template.values.node_type,
		"region": _region(group, template),
		"count": nodes,
		"held_back": _held_back(group.values, nodes),
	}
]

_region(group, template) := regex.replace(group.values.zone, `^.*/|-[a-z]$`, "") if {
	is_string(group.values.zone)
} else := template.values.region

# Only what the group cannot shrink below counts.
_nodes(values) := values.autoscaling_policy[0].min_nodes if {
	values.autoscaling_policy[0].mode == "ON"
} else := values.size if {
	is_number(values.size)
} else := values.initial_size if {
	is_number(values.initial_size)
} else := 0

_held_back(values, nodes) := ceil(nodes / 20) if {
	object.get(values, "maintenance_policy", "MIGRATE_WITHIN_NODE_GROUP") == "MIGRATE_WITHIN_NODE_GROUP"
} else := 0
