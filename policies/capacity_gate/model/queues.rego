# METADATA
# title: Scheduler queues, in the one shape that rules read
# description: Figures are GPUs. A limit of null is none, and a guarantee of null is not known until apply.
package capacity_gate.queues

import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.settings

# The resource types that queues are read from, for a rule's `reads`.
reads := {"kubernetes_manifest"}

# Each cluster in the settings, with its queues. Queues in none of them make one with no settings, and no `place`.
by_cluster := array.concat(configured, [{"name": "the cluster", "queues": unplaced}]) if {
	configured := [object.union(cluster, {"queues": members}) |
		some cluster in _clusters
		members := array.concat(_planned_in(cluster), _runai(cluster))
	]
	placed := {queue.address | some cluster in _clusters; some queue in _planned_in(cluster)}
	unplaced := [queue | some queue in _planned; not queue.address in placed]
}

matches(pattern, queue) if regex.match(names.pattern(pattern), queue.name)

_clusters := [object.union(entry, {"place": names.indexed("capacity.clusters", i)}) |
	some i, entry in settings.entries("clusters")
]

_planned_in(cluster) := [queue |
	pattern := names.pattern(object.get(cluster, "address", "*"))
	some queue in _planned
	regex.match(pattern, plan_files.local(queue.address))
]

_planned := array.concat(
	[_queue(resource, _kueue(resource)) |
		some kind in ["ClusterQueue", "Cohort"]
		some resource in plan.manifests("kueue.x-k8s.io", kind)
	],
	[_queue(resource, _kai(resource)) | some resource in plan.manifests("scheduling.run.ai", "Queue")],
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
	"flavors": {quota.flavor: _nominal_of(quota.flavor, quotas) | some quota in quotas},
	"lends": sum([quota.lends | in_cohort; some quota in quotas]),
	"reclaims": reclaim_policy in {"Any", "LowerPriority"},
	"limit": _kueue_limit(quotas, in_cohort),
} if {
	not _spec_unknown(resource)
	manifest := resource.values.manifest
	quotas := _kueue_quotas(manifest)
	cohorts := {name | some name in object.filter(manifest.spec, {"cohortName", "cohort"})} - {null, ""}
	in_cohort := count(cohorts) > 0
	reclaim_policy := object.get(manifest, ["spec", "preemption", "reclaimWithinCohort"], "Never")
} else := {"scheduler": "Kueue", "guaranteed": null}

# It is undefined if any of the GPU quotas cannot be read.
_kueue_quotas(manifest) := quotas if {
	given := [{"flavor": flavor.name, "quota": quota} |
		some group in manifest.spec.resourceGroups
		some flavor in group.flavors
		some quota in flavor.resources
		regex.match(`/(gpu|neuron)$`, quota.name)
	]
	quotas := [_kueue_quota(each.flavor, each.quota) | some each in given]
	count(quotas) == count(given)
}

_kueue_quota(flavor, quota) := {
	"flavor": flavor,
	"nominal": nominal,
	"lends": min([nominal, _quantity(quota, "lendingLimit", nominal)]),
	"borrows": _quantity(quota, "borrowingLimit", null),
} if {
	nominal := _quantity(quota, "nominalQuota", 0)
}

_nominal_of(flavor, quotas) := sum([quota.nominal | some quota in quotas; quota.flavor == flavor])

# Kubernetes takes a number, or text such as "1k".
_quantity(quota, key, fallback) := fallback if {
	object.get(quota, key, null) == null
} else := quota[key] if {
	is_number(quota[key])
} else := units.parse(quota[key])

_kueue_limit(quotas, in_cohort) := sum([quota.nominal | some quota in quotas]) if {
	not in_cohort
} else := null if {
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
	"address": names.indexed(names.join(cluster.place, ".runai_projects"), i),
	"name": project.name,
	"guaranteed": project.deserved_gpus,
	"limit": _limit(object.get(project, "limit_gpus", -1)),
}) |
	some i, project in settings.tidied(cluster.runai_projects)
]

_limit(value) := null if {
	value < 0
} else := value
