# METADATA
# title: A serving queue keeps its minimum
# description: GPUs that serving has lent to a long training job are not there when traffic rises.
package capacity_gate.rules.unprotected_serving

import data.capacity_gate.queues
import data.capacity_gate.settings
import data.capacity_gate.waiver
import data.capacity_gate.words

level := "deny"

findings contains {
	"address": queue.address,
	"secret": queue.secret,
	"message": sprintf("The serving queue %s %s.", [queue.name, text[0]]),
	"remedy": text[1],
	"waivers": [waiver.suggest("unprotected_serving", queue.address, {})],
} if {
	some cluster in queues.by_cluster
	some serving in settings.tidied(cluster.serving)
	some queue in cluster.queues
	queue.runs_jobs
	queues.matches(serving.queue, queue)
	some text in _faults(queue, serving.min_gpus)
}

findings contains {
	"address": cluster.place,
	"advisory": true,
	"message": sprintf("No queue of %s in this plan is named %s.", [cluster.name, serving.queue]),
	"remedy": "Check the name, unless another state has that queue.",
} if {
	some cluster in queues.by_cluster
	cluster.queues != []
	some serving in cluster.serving
	[queue | some queue in cluster.queues; queues.matches(serving.queue, queue)] == []
}

_faults(queue, least) := [["has a quota that cannot be read from the plan", "Use literals or variables in its spec."]] if {
	queue.guaranteed == null
} else := [[sprintf("is guaranteed %s, and needs %s", [_gpus(queue.guaranteed), words.figure(least)]), "Raise its quota."]] if {
	not queue.unlimited_guarantee
	queue.guaranteed < least
} else := array.concat(
	[[
		sprintf("may lend %s of its %s, and must keep %s", [words.figure(queue.lends), _gpus(queue.guaranteed), words.figure(least)]),
		sprintf("Set lendingLimit to at most %s in all.", [words.figure(queue.guaranteed - least)]),
	] |
		queue.guaranteed - queue.lends < least
	],
	[["cannot take back what it lends", `Set preemption.reclaimWithinCohort = "Any".`] | queue.lends > 0; not queue.reclaims],
)

_gpus(value) := words.amount(value, "gpu")
