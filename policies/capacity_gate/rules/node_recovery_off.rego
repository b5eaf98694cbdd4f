# METADATA
# title: HyperPod should replace faulty nodes
# description: With recovery off, a failed GPU node stays in the cluster, billed and unused, until somebody notices.
package capacity_gate.rules.node_recovery_off

import data.capacity_gate.plan
import data.capacity_gate.waiver

level := "warn"

findings contains {
	"address": cluster.address,
	"message": "Its node recovery is off.",
	"remedy": `Set node_recovery = "Automatic".`,
	"waivers": [waiver.suggest("node_recovery_off", cluster.address, {})],
} if {
	some cluster in plan.staying("awscc_sagemaker_cluster")
	cluster.values.node_recovery == "None"
}
