# METADATA
# description: With no limit, experiments fill every idle GPU, and the floor then measures them as demand.
package capacity_gate.rules.unlimited_exploration

import data.capacity_gate.queues

title := "Exploratory work has a limit"

level := "deny"

reads := queues.reads

facts contains {
	"address": queue.address,
	"secret": queue.secret,
	"queue": queue.name,
	"scheduler": queue.scheduler,
	"waive": [{"address": queue.address}],
} if {
	some cluster in queues.by_cluster
	some pattern in cluster.exploratory
	some queue in cluster.queues
	queue.runs_jobs
	queues.matches(pattern, queue)
	object.get(queue, "limit", null) == null
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("The exploratory queue %s has no known limit on GPUs.", [fact.queue]),
	"remedy": _remedies[fact.scheduler],
}

_remedies := {
	"Kueue": "Set borrowingLimit on each of its GPU resources.",
	"KAI": "Set spec.resources.gpu.limit to a number of 0 or more.",
	"Run:ai": "Set the project's GPU limit, and limit_gpus in the settings.",
}
