# METADATA
# description: With recovery off, a failed GPU node stays in the cluster, billed and unused, until somebody notices.
package capacity_gate.rules.node_recovery_off

import data.capacity_gate.plan

title := "HyperPod should replace faulty nodes"

level := "warn"

reads := {"awscc_sagemaker_cluster"}

facts contains {"address": cluster.address, "waive": [{"address": cluster.address}]} if {
	some cluster in plan.staying("awscc_sagemaker_cluster")
	cluster.values.node_recovery == "None"
}

wording := {fact: _words | some fact in facts}

_words := {"message": "Its node recovery is off.", "remedy": `Set node_recovery = "Automatic".`}
