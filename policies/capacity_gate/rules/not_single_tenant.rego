# METADATA
# description: A contract or a regulator that asks for hardware of your own is not met by a reservation on shared hosts.
package capacity_gate.rules.not_single_tenant

import data.capacity_gate.configuration
import data.capacity_gate.fills
import data.capacity_gate.holdings
import data.capacity_gate.model.requirements
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.text

title := "Keep single-tenant capacity on dedicated hardware"

level := "deny"

reads := {"google_compute_node_group", "google_compute_node_template"}

facts contains {
	"address": held.address,
	"secret": held.secret,
	"problem": "shared_hosts",
	"requirement": requirement,
	"remedy": _remedy_key(held),
	"waive": [{"address": held.address}],
} if {
	some requirement in requirements.with_flag("single_tenant")
	some held in _reservations(requirement)
	not _dedicated(held)
}

facts contains {
	"address": first.address,
	"secret": true in {member.secret | some member in members},
	"problem": "too_few",
	"requirement": requirement,
	"usable": usable,
	"held_back": held_back,
	"waive": [{"address": first.address}],
} if {
	some requirement in requirements.with_flag("single_tenant")
	members := array.concat(
		[group | some group in _node_groups; requirements.in_pool(requirement, group)],
		[held | some held in _reservations(requirement); _dedicated(held); pools.holds_at(held, plan.now)],
	)

	# Where hosts are all there is, below_requirement warns.
	some first in array.slice([member | some member in members; object.get(member, "kind", "") != "host"], 0, 1)
	held_back := sum([member.held_back | some member in members])
	usable := sum([_count(requirement, member) | some member in members; is_number(member.count)]) - held_back
	usable < requirement.min_count
}

_reservations(requirement) := [held |
	some held in holdings.after
	held.managed
	requirements.reserves_for(requirement, held)
]

# Denying a fill for its shortfall would stop the apply that tops it up, so below_requirement warns of that.
_count(requirement, member) := member.count if {
	fills.all_of(member, requirement.instance_types)
} else := requirements.guaranteed(requirement, member)

_remedy_key(held) := "fill" if {
	fills.is_fill(held)
} else := held.cloud

_dedicated(held) if held.tenancy == "dedicated"

_node_groups := [node_group |
	templates := plan.staying("google_compute_node_template")
	some group in plan.staying("google_compute_node_group")
	named := configuration.named(object.union(group, {"place": group.change}), "node_template", templates)
	template := named[0]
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

_region(group, template) := regex.replace(names.last_segment(group.values.zone), `-[a-z]$`, "") if {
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

# Under this policy Google keeps one node in twenty free. A policy that is not known may be this one.
_held_back(values, nodes) := ceil(nodes / 20) if {
	object.get(values, "maintenance_policy", "MIGRATE_WITHIN_NODE_GROUP") == "MIGRATE_WITHIN_NODE_GROUP"
} else := 0

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("shared_hosts", fact) := {
	"message": sprintf(
		"The settings require %s to be single-tenant, and this is on shared hosts.",
		[requirements.label(fact.requirement)],
	),
	"remedy": _remedies[fact.remedy],
}

_words("too_few", fact) := {
	"message": sprintf("The settings require %s of %s to be single-tenant, and %s can be used%s.", [
		text.figure(fact.requirement.min_count),
		requirements.label(fact.requirement),
		text.figure(fact.usable),
		_held_back_note(fact.held_back),
	]),
	"remedy": "Add nodes or instances, or use a maintenance_policy that holds none back.",
}

_remedies := {
	"fill": `Set tenancy = "dedicated". A fill that exists cannot change it, so add another and then remove this one.`,
	"aws": `Use a capacity_reservation with tenancy = "dedicated".`,
	"google": "Use a google_compute_node_group.",
	"azure": "Use a dedicated host.",
}

_held_back_note(nodes) := sprintf(", with %s held back for maintenance", [text.counted(nodes, "node")]) if {
	nodes > 0
} else := ""
