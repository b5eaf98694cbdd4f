# METADATA
# description: A reservation can end outside Terraform, and then no plan shows that a promise is no longer kept.
package capacity_gate.rules.below_requirement

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.commitments
import data.capacity_gate.fills
import data.capacity_gate.holdings
import data.capacity_gate.members
import data.capacity_gate.model.requirements
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.records
import data.capacity_gate.settings
import data.capacity_gate.text

title := "A pool should hold what the settings require"

level := "warn"

facts contains {
	"address": place,
	"secret": true in {part.secret | some part in array.concat(listed, ended)},
	"requirement": requirement,
	"wanted": wanted,
	"usable": short.usable,
	"at": short.at,
	"ended": {record.address | some record in ended},
	"gaps": {held.address | some held in listed; _has_gap(held)},
	"fills": {held.address | some held in listed; requirements.guaranteed(requirement, held) < held.count},
	"in_doubt": {held.address | some held in listed; fills.in_doubt(held) > 0},
	"waive": [{"address": place}],
} if {
	some i, requirement in settings.entries("requirements")
	wanted := _wanted(requirement)
	listed := _held("after", requirement)
	short := [level | some level in _levels(listed, requirement); level.usable < wanted][0]
	ended := [record | some record in _ended; requirements.in_pool(requirement, record.before)]
	_can_tell(requirement, listed, ended)
	place := names.indexed("capacity.requirements", i)
}

_has_gap(held) if {
	held.missing > 0
	held.address != ""
}

_has_gap(held) if held.strayed > 0

_wanted(requirement) := requirement.min_count if {
	is_number(requirement.min_count)
} else := 1 if {
	requirement.capacity_guarantee == true
}

_held(side, requirement) := array.concat(_of_one_type(side, requirement), _fills(side, requirement))

_fills(side, requirement) := [held | some held in _all_fills[side]; requirements.in_pool(requirement, held)]

_all_fills := {
	"before": [held | fills.exist; some held in holdings.before; fills.is_fill(held)],
	"after": [held | fills.exist; some held in holdings.after; fills.is_fill(held)],
}

_of_one_type(side, requirement) := [held |
	some type in ({name | some name in requirement.instance_types} | _hosts_for(requirement))
	some held in members.of_shape(side, requirement.region, type)
	not fills.is_fill(held)
	commitments.holds_capacity(held)
	_size(held, requirement) > 0
]

# A Dedicated Host for a family goes under one of the family's types, and holds any of them.
_hosts_for(requirement) := {sibling |
	count({"aws_ec2_host", "awscc_ec2_host"} & plan.types) > 0
	some type in requirement.instance_types
	some sibling in catalog.family(split(type, ".")[0])
}

_size(held, requirement) := max(sizes) if {
	sizes := [size | some size in object.filter(held.holds, requirement.instance_types)]
} else := 1 if {
	requirements.in_pool(requirement, held)
}

# What can be used now, and at each end that this plan brings forward.
_levels(listed, requirement) := [{"at": at, "usable": sum([_usable(held, requirement, at) | some held in listed])} |
	previous_ends := {held.key: held.end | some held in _held("before", requirement)}
	some at in sort({plan.now} | {held.end | some held in listed; held.end < previous_ends[held.key]})
]

_usable(held, requirement, at) := instances * _size(held, requirement) if {
	pools.holds_at(held, at)
	not _is_only_billed(held, at)
	not _is_shared_where_it_must_not_be(held, requirement)
	instances := requirements.guaranteed(requirement, held) - object.get(held, "missing", 0)
}

_is_only_billed(held, _) if held.state in {"assessing", "delayed", "cancelling"}

_is_only_billed(held, at) if {
	held.state == "scheduled"
	at == plan.now
}

_is_only_billed(held, _) if {
	held.kind == "future"
	endswith(held.key, " (billed)")
}

# A holding in the settings has no tenancy, and is taken at the reviewers' word.
_is_shared_where_it_must_not_be(held, requirement) if {
	requirement.single_tenant == true
	held.tenancy != "dedicated"
}

# The state keeps a reservation that has ended, and it has no commitment.
_ended := [record |
	addresses := {change.address | some change in commitments.changes; change.before == null; change.fate != "create"}
	count(addresses) > 0
	some record in records.listed
	record.address in addresses
]

# Roots share the settings, and one that has no part in a pool cannot say what the pool holds.
_can_tell(_, _, ended) if ended != []

_can_tell(_, listed, _) if _has_own(listed)

_can_tell(requirement, _, _) if _has_own(_held("before", requirement))

_has_own(list) if {
	some held in list
	held.address != ""
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("The settings require %s of %s, and after this plan %s can be used%s.%s%s%s%s", [
		text.quantity(fact.wanted, fact.requirement.instance_types[0]),
		requirements.label(fact.requirement),
		text.figure(fact.usable),
		_from(fact.at),
		_naming("Ended: %s.", fact.ended),
		_naming("Holding less than was asked for: %s.", fact.gaps),
		_naming(
			"A fill counts as what it holds, or a new one as its min_count, and not as its target: %s.",
			fact.fills - fact.in_doubt,
		),
		_naming("A fill with values that are not known until apply may give back what it holds: %s.", fact.in_doubt),
	]),
	"remedy": sprintf(
		"Reserve %s more, or a reviewer lowers min_count.%s",
		[text.figure(fact.wanted - fact.usable), _other_states],
	),
}

_from(at) := sprintf(" from %s", [calendar.date(at)]) if {
	at > plan.now
} else := ""

_naming(sentence, addresses) := concat(" ", ["", sprintf(sentence, [text.some_of(addresses)])]) if {
	count(addresses) > 0
} else := ""

default _other_states := " If another state holds the rest, check the plans together, or list it in held_elsewhere."

_other_states := "" if holdings.counts_other_states
