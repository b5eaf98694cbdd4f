# METADATA
# description: GPUs that serving has lent to a long training job are not there when traffic rises.
package capacity_gate.rules.unprotected_serving

import data.capacity_gate.queues
import data.capacity_gate.settings
import data.capacity_gate.text

title := "A serving queue keeps its minimum"

level := "deny"

reads := queues.reads

facts contains {
	"address": queue.address,
	"secret": queue.secret,
	"problem": problem,
	"queue": queue,
	"minimum": serving.min_gpus,
	"waive": [{"address": queue.address}],
} if {
	some cluster in queues.by_cluster
	some serving in settings.tidied(cluster.serving)
	some queue in cluster.queues
	queue.runs_jobs
	queues.matches(serving.queue, queue)
	some problem in _problems(queue, serving.min_gpus)
}

facts contains {
	"address": cluster.place,
	"advisory": true,
	"problem": "no_such_queue",
	"cluster": cluster.name,
	"pattern": serving.queue,
} if {
	some cluster in queues.by_cluster
	cluster.queues != []
	some serving in cluster.serving
	[queue | some queue in cluster.queues; queues.matches(serving.queue, queue)] == []
}

_problems(queue, minimum) := {"unknown"} if {
	queue.guaranteed == null
} else := {"too_small"} if {
	not queue.unlimited_guarantee
	queue.guaranteed < minimum
} else := union({
	{"lends_too_much" | queue.guaranteed - queue.lends < minimum},
	{"cannot_reclaim" | queue.lends > 0; not queue.reclaims},
})

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("unknown", fact) := {
	"message": sprintf("The serving queue %s has a quota that cannot be read from the plan.", [fact.queue.name]),
	"remedy": "Use literals or variables in its spec.",
}

_words("too_small", fact) := {
	"message": sprintf(
		"The serving queue %s is guaranteed %s, and needs %s.",
		[fact.queue.name, text.gpus(fact.queue.guaranteed), text.figure(fact.minimum)],
	),
	"remedy": "Raise its quota.",
}

_words("lends_too_much", fact) := {
	"message": sprintf(
		"The serving queue %s may lend %s of its %s, and must keep %s.",
		[fact.queue.name, text.figure(fact.queue.lends), text.gpus(fact.queue.guaranteed), text.figure(fact.minimum)],
	),
	"remedy": sprintf("Set lendingLimit to at most %s in all.", [text.figure(fact.queue.guaranteed - fact.minimum)]),
}

_words("cannot_reclaim", fact) := {
	"message": sprintf("The serving queue %s cannot take back what it lends.", [fact.queue.name]),
	"remedy": `Set preemption.reclaimWithinCohort = "Any".`,
}

_words("no_such_queue", fact) := {
	"message": sprintf("No queue of %s in this plan is named %s.", [fact.cluster, fact.pattern]),
	"remedy": "Check the name, unless another state has that queue.",
}
