# METADATA
# description: A scheduler accepts guarantees that add up to more than the cluster, and then cannot keep any of them.
package capacity_gate.rules.unbacked_quota

import data.capacity_gate.queues
import data.capacity_gate.text

title := "Guarantee no more GPUs than there are"

level := "deny"

reads := queues.reads

facts contains _fact(members, {
	"problem": "over_cluster",
	"cluster": cluster.name,
	"scheduler": scheduler,
	"guaranteed": guaranteed,
	"available": cluster.physical_gpus,
}) if {
	some cluster in queues.by_cluster
	some scheduler in {queue.scheduler | some queue in cluster.queues}
	members := [queue | some queue in _known(cluster); queue.scheduler == scheduler]

	# In a tree, a child's guarantee is part of its parent's, so the leaves and the roots are added up apart.
	leaves := sum([queue.guaranteed | some queue in members; _children(queue, members) == []])
	roots := sum([queue.guaranteed | some queue in members; queue.parent in {null, ""}])
	guaranteed := max([leaves, roots])
	guaranteed > cluster.physical_gpus
}

facts contains _fact(members, {
	"problem": "over_flavor",
	"cluster": cluster.name,
	"flavor": flavor,
	"guaranteed": guaranteed,
	"available": to_number(physical),
}) if {
	some cluster in queues.by_cluster
	some flavor, physical in cluster.flavors
	members := [queue | some queue in cluster.queues; queue.flavors[flavor] > 0]
	guaranteed := sum([queue.flavors[flavor] | some queue in members])
	guaranteed > to_number(physical)
}

facts contains _fact([queue], {"problem": _why_uncountable(queue, cluster), "queue": queue.name}) if {
	some cluster in queues.by_cluster
	cluster.physical_gpus
	some queue in cluster.queues
}

# These two need no settings, and so only warn without them.
facts contains _fact(array.concat(children, [queue]), {
	"problem": "over_parent",
	"advisory": _not_in_settings(cluster),
	"queue": queue.name,
	"guaranteed": guaranteed,
	"available": queue.guaranteed,
}) if {
	some cluster in queues.by_cluster
	some queue in _known(cluster)
	not queue.unlimited_guarantee
	children := _children(queue, _known(cluster))
	guaranteed := sum([child.guaranteed | some child in children])
	guaranteed > queue.guaranteed
}

facts contains _fact([queue], {
	"problem": "over_limit",
	"advisory": _not_in_settings(cluster),
	"queue": queue.name,
	"guaranteed": queue.guaranteed,
	"available": queue.limit,
}) if {
	some cluster in queues.by_cluster
	some queue in _known(cluster)
	queue.limit != null
	queue.limit < queue.guaranteed
}

# It points at the largest guarantee.
_fact(members, figures) := object.union(figures, {
	"address": address,
	"secret": true in {queue.secret | some queue in members},
	"waive": [{"address": address}],
}) if {
	[_, address] := max([[queue.guaranteed, queue.address] | some queue in members])
}

_known(cluster) := [queue | some queue in cluster.queues; queue.guaranteed != null]

_children(parent, members) := [queue |
	some queue in members
	queue.parent == parent.name
	queue.scheduler == parent.scheduler
]

_why_uncountable(queue, cluster) := "unknown" if {
	queue.guaranteed == null
} else := "unlimited" if {
	queue.unlimited_guarantee
	_children(queue, cluster.queues) == []
}

default _not_in_settings(_) := false

_not_in_settings(cluster) if not cluster.place

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("over_cluster", fact) := {
	"message": sprintf(
		"%s's queues guarantee %s, and %s has %s.",
		[fact.scheduler, text.gpus(fact.guaranteed), fact.cluster, text.figure(fact.available)],
	),
	"remedy": sprintf(
		"Take %s off the guarantees, and let queues borrow instead.",
		[text.gpus(fact.guaranteed - fact.available)],
	),
}

_words("over_flavor", fact) := {
	"message": sprintf(
		"Kueue's queues guarantee %s of the flavor %s, and %s has %s.",
		[text.gpus(fact.guaranteed), fact.flavor, fact.cluster, text.figure(fact.available)],
	),
	"remedy": "Lower nominalQuota for that flavor.",
}

_words("unknown", _) := {
	"message": "Its quota cannot be read from the plan.",
	"remedy": "Use literals or variables in its spec.",
}

_words("unlimited", fact) := {
	"message": sprintf("%s has a quota of -1, which guarantees it any number of GPUs.", [fact.queue]),
	"remedy": "Give it a number.",
}

_words("over_parent", fact) := {
	"message": sprintf(
		"The children of %s guarantee %s, and it has %s.",
		[fact.queue, text.gpus(fact.guaranteed), text.figure(fact.available)],
	),
	"remedy": "Lower the children's quotas, or raise the parent's.",
}

_words("over_limit", fact) := {
	"message": sprintf(
		"%s guarantees %s, and its limit of %s stops it sooner.",
		[fact.queue, text.gpus(fact.guaranteed), text.figure(fact.available)],
	),
	"remedy": "Raise the limit, or set it to -1. KAI reads a limit that is left out as 0.",
}
