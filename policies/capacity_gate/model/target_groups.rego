# METADATA
# title: Groups of reservations, and the targets that each name stands for
# description: A group has its `names`, the aim that says what its `members` are, and whether they are `changing`.
package capacity_gate.target_groups

import data.capacity_gate.aims
import data.capacity_gate.groups
import data.capacity_gate.sides
import data.capacity_gate.targets

on(side) := array.concat(
	[_group(group, aims.names_of_group(group), "reservation_arns") | some group in sides.of(side, "capacity_group")],
	[_group(member, _joined_group(side, member), "resource_arn") |
		some member in sides.of(side, "aws_resourcegroups_resource")
	],
)

_group(resource, group_names, attribute) := {
	"address": resource.address,
	"names": group_names,
	"members": aims.at(resource, [attribute], "reservations"),
	"changing": _changes(resource, attribute),
}

default _changes(_, _) := false

_changes(resource, attribute) if {
	sides.is_changing(resource)
	not resource.change.change.before[attribute] == resource.change.change.after[attribute]
}

# hashicorp/aws has a resource for each member, which stands here for a group of one with its group's names.
_joined_group(side, member) := named | {name |
	some group in sides.of(side, "aws_resourcegroups_group")
	group_names := aims.names_of_group(group)
	count(group_names & named) > 0
	some name in group_names
} if {
	named := aims.at(member, ["group_arn"], "groups").names
}

# The groups that a target is in, or may be in.
holding(side, target) := [group | some name in target.member_names; some group in _by_member(side)[name]]

_by_member(side) := groups.of_pairs([[name, without_members] |
	some group in on(side)
	without_members := object.remove(group, {"members"})
	some name in (group.members.names | group.members.may)
])

# All that a consumer can call a target by.
names_of(side, target) := target.names | {name | some group in holding(side, target); some name in group.names}

# One target for each distinct offer that a name stands for after the plan.
kinds(name) := [alike[0] |
	named := _by_name[name]
	some alike in groups.by_key(named, [target.offer | some target in named])
]

_by_name := groups.of_pairs(pairs) if {
	pairs := [[name, target] | some target in targets.listed; some name in names_of("after", target)]
}

# The names of the groups that may hold more than the plan shows.
partly_known := {name |
	some group in on("after")
	[group.members.whole, group.members.may] != [true, set()]
	some name in group.names
}

# The names that stand for something new after the plan.
changed := {name | some group in on("after"); group.changing; some name in group.names} | {name |
	some target in targets.managed
	target.is_reshaped
	some name in names_of("after", target)
}
