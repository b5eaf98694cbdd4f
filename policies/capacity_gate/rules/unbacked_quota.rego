# METADATA
# title: Guarantee no more GPUs than there are
# description: A scheduler accepts guarantees that add up to more than the cluster, and then cannot keep any of them.
package capacity_gate.rules.unbacked_quota

import data.capacity_gate.queues
import data.capacity_gate.waiver
import data.capacity_gate.words

level := "deny"

findings contains _finding(
	members, level,
	sprintf("%s's queues guarantee %s, and %s has %s.", [scheduler, _gpus(total), cluster.name, words.figure(cluster.physical_gpus)]),
	sprintf("Take %s off the guarantees, and let queues borrow instead.", [_gpus(total - cluster.physical_gpus)]),
) if {
	some cluster in queues.by_cluster
	some scheduler in {queue.scheduler | some queue in cluster.queues}
	members := [queue | some queue in _known(cluster); queue.scheduler == scheduler]

	# In a tree, a child's guarantee is part of its parent's.
	total := max([
		sum([queue.guaranteed | some queue in members; _children(queue, members) == []]),
		sum([queue.guaranteed | some queue in members; queue.parent in {null, ""}]),
	])
	total > cluster.physical_gpus
}

findings contains _finding(
	members, level,
	sprintf("Kueue's queues guarantee %s of the flavor %s, and %s has %s.", [_gpus(total), flavor, cluster.name, words.figure(to_number(physical))]),
	"Lower nominalQuota for that flavor.",
) if {
	some cluster in queues.by_cluster
	some flavor, physical in cluster.flavors
	members := [queue | some queue in cluster.queues; queue.flavors[flavor] > 0]
	total := sum([queue.flavors[flavor] | some queue in members])
	total > to_number(physical)
}

findings contains _finding([queue], level, text[0], text[1]) if {
	some cluster in queues.by_cluster
	cluster.physical_gpus
	some queue in cluster.queues
	text := _uncountable(queue, cluster)
}

# These two need no settings, and so only warn without them.
findings contains _finding(
	array.concat(children, [queue]), _level_in(cluster),
	sprintf("The children of %s guarantee %s, and it has %s.", [queue.name, _gpus(total), words.figure(queue.guaranteed)]),
	"Lower the children's quotas, or raise the parent's.",
) if {
	some cluster in queues.by_cluster
	some queue in _known(cluster)
	not queue.unlimited_guarantee
	children := _children(queue, _known(cluster))
	total := sum([child.guaranteed | some child in children])
	total > queue.guaranteed
}

findings contains _finding(
	[queue], _level_in(cluster),
	sprintf("%s guarantees %s, and its limit of %s stops it sooner.", [queue.name, _gpus(queue.guaranteed), words.figure(queue.limit)]),
	"Raise the limit, or set it to -1. KAI reads a limit that is left out as 0.",
) if {
	some cluster in queues.by_cluster
	some queue in _known(cluster)
	queue.limit != null
	queue.limit < queue.guaranteed
}

_known(cluster) := [queue | some queue in cluster.queues; queue.guaranteed != null]

_children(parent, members) := [queue | some queue in members; queue.parent == parent.name; queue.scheduler == parent.scheduler]

_uncountable(queue, cluster) := ["Its quota cannot be read from the plan.", "Use literals or variables in its spec."] if {
	queue.guaranteed == null
} else := [sprintf("%s has a quota of -1, which guarantees it any number of GPUs.", [queue.name]), "Give it a number."] if {
	queue.unlimited_guarantee
	_children(queue, cluster.queues) == []
}

_level_in(cluster) := level if {
	cluster.place
} else := "warn"

_gpus(value) := words.amount(value, "gpu")

# It points at the largest guarantee.
_finding(members, severity, message, remedy) := {
	"address": address,
	"advisory": severity == "warn",
	"secret": true in {queue.secret | some queue in members},
	"message": message,
	"remedy": remedy,
	"waivers": [waiver.suggest("unbacked_quota", address, {})],
} if {
	address := max([[queue.guaranteed, queue.address] | some queue in members])[1]
}
