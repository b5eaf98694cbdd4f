# METADATA
# title: Consumers, in the one shape that rules read
# description: |
#   A consumer is what launches instances into a reservation. It has:
#     address            its resource
#     aimed_by           the resource that has the target, which may be its launch template
#     names, may, whole  its aim, as aims.rego describes
#     ways               how it can launch. Each has `limits`, as fit.rego describes, and `set_on`, which maps the `on`
#                        of a limit to an address. One way that fits is enough
#     changing           the plan adds or edits a part of it
#     secret             some of its limits are sensitive
#
#   To read another kind of resource, give a list of these for each side of the plan, and add it to `on` and `reads`.
package capacity_gate.consumers

import data.capacity_gate.aims
import data.capacity_gate.fit
import data.capacity_gate.groups
import data.capacity_gate.launchers
import data.capacity_gate.manifests
import data.capacity_gate.node_classes
import data.capacity_gate.placements
import data.capacity_gate.platforms
import data.capacity_gate.target_groups

reads := union({launchers.reads, manifests.reads, aims.reads, placements.reads, platforms.reads})

on(side) := array.concat(_launchers(side), node_classes.on(side))

# A quicker test than building them.
exist(side) if {
	launchers.exist(side)
} else if {
	node_classes.selecting(side) != []
}

_launchers(side) := launchers.on(side) if {
	launchers.exist(side)
} else := []

# The names of a target that some consumer is seen to use, if `how` is "names", or may use, if it is "may".
_aimed_at(side, how, target) := [name | some name in target_groups.names_of(side, target); _by(side, how)[name]]

_by(side, how) := groups.of_pairs([[name, consumer] | some consumer in on(side); some name in consumer[how]])

# One consumer for each distinct way to launch, among those that use a name.
_kinds(side, how, name) := [alike[0] |
	named := _by(side, how)[name]
	some alike in groups.by_key(named, [[way.limits | some way in consumer.ways] | some consumer in named])
]

# Consumers that can run in a target: at least one, if there is any.
fitting(side, how, target) := [consumer |
	some name in _aimed_at(side, how, target)
	some consumer in _fitting(side, how, name, target.offer)
]

_fitting(side, how, name, offer) := [consumer | some consumer in _kinds(side, how, name); _fits(consumer, offer)]

_fits(consumer, offer) if {
	some way in consumer.ways
	fit.misfits(way.limits, offer) == []
}

# The `first` of the consumers that aim at a target after the plan, and the `count` of the resources that do.
aiming(how, target) := {"first": _by("after", how)[used[0]][0], "count": count(addresses)} if {
	used := _aimed_at("after", how, target)
	addresses := union({_aimers(how, name) | some name in used})
}

_aimers(how, name) := {consumer.aimed_by | some consumer in _by("after", how)[name]}

# Each consumer that can run in none of its targets, with its `nearest` miss. `is_seen` says if the plan shows them.
mismatched := [{"consumer": consumer, "nearest": nearest(consumer, kinds), "is_seen": count(consumer.names) > 0} |
	some consumer in on("after")
	consumer.whole
	names := consumer.names | consumer.may
	count(names & target_groups.partly_known) == 0
	kinds := [target | some name in names; some target in target_groups.kinds(name)]
	every target in kinds {
		not _fits(consumer, target.offer)
	}
]

# The `target` that a consumer comes closest to, and its `misfits`, each with the address that it is set `at`.
nearest(consumer, candidates) := groups.ranked(misses, [count(miss.misfits) | some miss in misses])[0] if {
	misses := [{"target": target, "misfits": _misfits(consumer, way, target)} |
		some target in candidates
		some way in consumer.ways
	]
}

_misfits(consumer, way, target) := [object.union(misfit, {"at": way.set_on[misfit.on], "secret": consumer.secret}) |
	some misfit in fit.misfits(way.limits, target.offer)
]
