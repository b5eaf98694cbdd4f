# METADATA
# title: Scheduler queues, in the one shape that rules read
# description: Figures are GPUs. A limit of null is none, and a guarantee of null is not known until apply.
package capacity_gate.queues

import data.capacity_gate.plan
import data.capacity_gate.settings
import data.capacity_gate.waiver

# METADATA
# description: Each cluster in the settings, with its queues. Queues in none of them make one with no settings.
by_cluster := array.concat(
	[object.union(cluster, {"queues": array.concat(_planned_in(cluster), _runai(cluster))}) | some cluster in _clusters],
	[{"name": "the cluster", "queues": [queue | some queue in _planned; not queue.address in _placed]}],
)

matches(pattern, queue) if regex.match(waiver.pattern(pattern), queue.name)

manifests(group, kind) := [resource |
	some resource in _manifests
	resource.values.manifest.kind == kind
	startswith(resource.values.manifest.apiVersion, concat("", [group, "/"]))
]

_manifests := plan.staying("kubernetes_manifest")

_clusters := [object.union(entry, {"place": sprintf("capacity.clusters[%d]", [i])}) | some i, entry in settings.entries("clusters")]

_planned_in(cluster) := [queue |
	pattern := waiver.pattern(object.get(cluster, "address", "*"))
	some queue in _planned
	regex.match(pattern, queue.address)
]

_placed := {queue.address | some cluster in _clusters; some queue in _planned_in(cluster)}

_planned := array.concat(
	[_queue(resource, _kueue(resource)) | some kind in ["ClusterQueue", "Cohort"]; some resource in manifests("kueue.x-k8s.io", kind)],
	[_queue(resource, _kai(resource)) | some resource in manifests("scheduling.run.ai", "Queue")],
)

_blank := {"parent": null, "flavors": {}, "unlimited_guarantee": false, "secret": false, "runs_jobs": true}

_queue(resource, figures) := object.union_n([_blank, figures, {
	"address": resource.address,
	"name": object.get(resource.values.manifest, ["metadata", "name"], ""),
	"secret": plan.any_marked(resource.sensitive, {"manifest"}),
}])

_kueue(resource) := {
	"scheduler": "Kueue",
	"runs_jobs": manifest.kind == "ClusterQueue",
	"guaranteed": sum([quota.nominal | some quota in quotas]),
	"flavors": {flavor: sum([quota.nominal | some quota in quotas; quota.flavor == flavor]) | some flavor in {quota.flavor | some quota in quotas}},
	"lends": sum([quota.lends | in_cohort; some quota in quotas]),
	"reclaims": object.get(manifest, ["spec", "preemption", "reclaimWithinCohort"], "Never") in {"Any", "LowerPriority"},
	"limit": _kueue_limit(quotas, in_cohort),
} if {
	not _spec_unknown(resource)
	manifest := resource.values.manifest
	in_cohort := count({name | some key in ["cohortName", "cohort"]; name := manifest.spec[key]; not name in {null, ""}}) > 0
	given := [[flavor.name, quota] |
		some group in manifest.spec.resourceGroups
		some flavor in group.flavors
		some quota in flavor.resources
		regex.match(`/(gpu|neuron)$`, quota.name)
	]
	quotas := [_kueue_quota(flavor, quota) | some [flavor, quota] in given]
	count(quotas) == count(given)
} else := {"scheduler": "Kueue", "guaranteed": null}

_kueue_quota(flavor, quota) := {
	"flavor": flavor,
	"nominal": nominal,
	"lends": min([nominal, _quantity(quota, "lendingLimit", nominal)]),
	"borrows": _quantity(quota, "borrowingLimit", null),
} if {
	nominal := _quantity(quota, "nominalQuota", 0)
}

_quantity(quota, key, fallback) := fallback if {
	object.get(quota, key, null) == null
} else := units.parse(sprintf("%v", [quota[key]]))

_kueue_limit(quotas, false) := sum([quota.nominal | some quota in quotas])

_kueue_limit(quotas, true) := null if {
	null in {quota.borrows | some quota in quotas}
} else := sum([(quota.nominal + quota.borrows) | some quota in quotas])

# KAI reads -1 as unlimited, and a figure that is left out as 0.
_kai(resource) := {
	"scheduler": "KAI",
	"parent": object.get(resource.values.manifest, ["spec", "parentQueue"], null),
	"guaranteed": max([0, quota]),
	"unlimited_guarantee": quota < 0,
	"limit": _limit(to_number(object.get(gpu, "limit", 0))),
} if {
	not _spec_unknown(resource)
	gpu := object.get(resource.values.manifest, ["spec", "resources", "gpu"], {})
	quota := to_number(object.get(gpu, "quota", 0))
} else := {"scheduler": "KAI", "guaranteed": null}

_spec_unknown(resource) if plan.marked(resource.unknown.manifest.spec)

_runai(cluster) := [object.union(_blank, {
	"scheduler": "Run:ai",
	"address": sprintf("%s.runai_projects[%d]", [cluster.place, i]),
	"name": project.name,
	"guaranteed": project.deserved_gpus,
	"limit": _limit(object.get(project, "limit_gpus", -1)),
}) |
	some i, project in settings.tidied(cluster.runai_projects)
]

_limit(value) := null if {
	value < 0
} else := value
