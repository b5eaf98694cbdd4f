# METADATA
# title: Entries of the settings that name no real pool
package capacity_gate.mistypings

import data.capacity_gate.clouds
import data.capacity_gate.model.floors
import data.capacity_gate.named_pools
import data.capacity_gate.real_names

# METADATA
# description: |
#   Each is an item of named_pools.listed with its `mistakes`. A mistake has a `problem`, the `name` at fault, and the
#   `suspects`: the parts of the entry, of which one is wrong.
listed := [object.union(entry, {"mistakes": mistakes}) |
	some entry in named_pools.listed
	mistakes := ((_type_mistakes(entry) | _region_mistakes(entry)) | _zone_mistakes(entry)) | _mixtures(entry)
	count(mistakes) > 0
	not real_names.is_of_another_cloud(entry)
]

_type_mistakes(entry) := {{"problem": "type", "name": type, "suspects": {"type"}} |
	some type in entry.instance_types
	not real_names.is_type(type)
}

_region_mistakes(entry) := {{"problem": "region", "name": entry.region, "suspects": {"region"}} |
	entry.region != null
	not real_names.is_region(entry.region)
}

# The zones of a region that only the plan knows cannot be checked.
_zone_mistakes(entry) := {object.union({"name": zone}, _zone_problem(zone)) |
	clouds.of_region(entry.region)
	some zone in entry.zones
	not real_names.is_zone_of(zone, entry.region)
}

_zone_problem(zone) := {"problem": "zone_elsewhere", "suspects": {"zone", "region"}} if {
	real_names.is_zone(zone)
} else := {"problem": "zone", "suspects": {"zone"}}

_mixtures(entry) := {{"problem": "two_clouds", "name": entry.values.to, "suspects": {"type"}} |
	clouds.of_type(entry.values.from) != clouds.of_type(entry.values.to)
} if {
	entry.section == "successors"
} else := {{"problem": "mixed", "name": type, "suspects": {"type", "region"}} |
	some type in entry.instance_types
	real_names.mixes_clouds(type, entry.region)
}

# One suspect of each mistake may stand for anything, and the rest of the entry must fit.
may_be_meant_for(entry, held) if {
	held.unit == "instance"
	_may_be_on_cloud(entry, held)
	misfits := _misfits(entry, held)
	certain := {part | some mistake in entry.mistakes; count(mistake.suspects) == 1; some part in mistake.suspects}
	_are_excused(misfits - certain, entry.mistakes)
}

# Spend is for any pool of its cloud, so a guarantee may be meant for it.
may_be_meant_for(entry, held) if {
	entry.values.capacity_guarantee == true
	held.kind in {"savings_plan", "discount"}
	_may_be_on_cloud(entry, held)
}

_misfits(entry, held) := union({
	{"type" | entry.instance_types != []; not floors.names_type_of(entry, held)},
	{"region" | not entry.region in {null, held.region}},
	{"zone" | held.region == entry.region; not floors.may_be_in(entry.zones, held)},
})

_are_excused(misfits, _) if count(misfits) == 0

_are_excused(misfits, mistakes) if {
	count(misfits) == 1
	some mistake in mistakes
	count(misfits - mistake.suspects) == 0
}

_may_be_on_cloud(entry, held) if held.cloud in _clouds_named(entry)

_may_be_on_cloud(entry, _) if count(_clouds_named(entry)) == 0

_clouds_named(entry) := by_type | by_region if {
	by_type := {real_names.likely_cloud(type) | some type in entry.instance_types}
	by_region := {cloud | cloud := clouds.of_region(entry.region)}
}
