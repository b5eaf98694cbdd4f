# METADATA
# title: The NodePools of a node class, and what they launch
package capacity_gate.node_pools

import data.capacity_gate.configuration
import data.capacity_gate.fit
import data.capacity_gate.groups
import data.capacity_gate.manifests
import data.capacity_gate.names
import data.capacity_gate.references

# The pools that name a class. A class whose name is unknown has those that depend on it and name no other.
of(side, class) := [pool | some pool in _by_class(side)[class.body.metadata.name]; _is_for_kind(pool, class)] if {
	is_string(class.body.metadata.name)
} else := [pool |
	some pool in _without_class(side)
	count(_depends_on(pool) & {name | some name in references.names_of(class.resource.address)}) > 0
]

# The pools to compare. There are none if the plan may hide one, or if unselected_reservation reports them all.
usable(side, class) := [] if {
	_may_hide_one(side, class)
} else := [] if {
	all_refuse_reserved(side, class)
} else := of(side, class)

all_refuse_reserved(side, class) if {
	not _may_hide_one(side, class)
	pools := of(side, class)
	pools != []
	every pool in pools {
		"capacity_type" in {misfit.key | some misfit in fit.misfits(limits(pool), fit.offer([], {}, null))}
	}
}

_may_hide_one(side, class) if {
	some address in _unreadable(side)
	address != class.resource.address
}

# What may be a pool of any class. An unknown manifest that refers to a reservation is taken for a class.
_unreadable(side) := {pool.resource.address | some pool in manifests.of(side, "pool"); _class_of(pool) == null} | {
each.resource.address |
	some each in manifests.of(side, "unknown")
	not _reads_an_id(each)
}

_reads_an_id(each) if {
	some source in references.at(each.resource, [each.argument])
	regex.match(`^(aws_ec2_)?capacity_`, source.type)
	regex.match(`^$|\.id$|^\.(reservations|slices)`, source.attribute)
}

_spec(pool) := object.get(pool.body, ["spec", "template", "spec"], {})

_class_of(pool) := object.get(_spec(pool), ["nodeClassRef", "name"], null)

_is_for_kind(pool, class) if object.get(_spec(pool), ["nodeClassRef", "kind"], null) in {null, class.body.kind}

_by_class(side) := groups.by_key(pools, [_class_of(pool) | some pool in pools]) if {
	pools := manifests.of(side, "pool")
}

_without_class(side) := [pool |
	known := {class.body.metadata.name | some class in manifests.of(side, "class")}
	some pool in manifests.of(side, "pool")
	not _class_of(pool) in known
]

_depends_on(pool) := references.addresses(references.at(pool.resource, [pool.argument]), manifests.reads) | {address |
	some written in configuration.block_of(pool.resource.change).depends_on
	address := names.join(references.module_of(pool.resource.address), written)
}

# As fit.rego describes them.
limits(pool) := fit.placed(
	[limit |
		some requirement in _spec(pool).requirements
		some limit in _limits_of(_keys[requirement.key], requirement)
	],
	"pool",
	pool.resource,
)

_limits_of(key, requirement) := fit.limit(key, requirement.key, requirement.values) if requirement.operator == "In"

_limits_of(key, requirement) := fit.refusal(key, requirement.key, known) if {
	requirement.operator == "NotIn"
	known := [value | some value in requirement.values; value != null]
}

_keys := {
	"node.kubernetes.io/instance-type": "instance_type",
	"karpenter.k8s.aws/instance-family": "family",
	"karpenter.k8s.aws/instance-category": "category",
	"karpenter.k8s.aws/instance-size": "size",
	"karpenter.k8s.aws/instance-tenancy": "tenancy",
	"eks.amazonaws.com/instance-family": "family",
	"eks.amazonaws.com/instance-category": "category",
	"eks.amazonaws.com/instance-size": "size",
	"topology.kubernetes.io/region": "region",
	"topology.kubernetes.io/zone": "zone",
	"topology.k8s.aws/zone-id": "zone_id",
	"karpenter.sh/capacity-type": "capacity_type",
}
