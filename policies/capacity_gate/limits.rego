# METADATA
# title: Floors, from the author's plan and the reviewers' settings
package capacity_gate.limits

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.plan
import data.capacity_gate.settings

listed := [_with_successors(entry) | some entry in array.concat(_reviewers, _authors)]

measures_spend if {
	some entry in _reviewers
	entry.unit == "hourly_spend"
}

_reviewers := [entry |
	some i, given in settings.entries("floors")
	values := object.union(given, _spend_pool(given.unit))
	entry := object.union(_pool(values), {
		"origin": "reviewers",
		"address": sprintf("capacity.floors[%d]", [i]),
		"through": calendar.seconds_or(object.get(values, "measured_through", null), null),
		"secret": false,
	})
]

_spend_pool(unit) := {"instance_types": ["savings_plan"], "region": "global"} if {
	unit == "hourly_spend"
} else := {}

_authors := [entry |
	some resource in plan.results("capacity_floor", "floor")
	is_number(resource.values.floor)
	entry := object.union(_pool(resource.values), {
		"origin": "author",
		"address": resource.address,
		"history": crypto.sha256(json.marshal(object.get(resource.values, "history", resource.address))),
		"through": calendar.seconds_or(resource.values.window_end, 0),
		"secret": plan.any_marked(object.get(resource, "sensitive_values", {}), {"instance_types", "region", "zones", "unit"}),
		"source_secret": plan.any_marked(object.get(resource, "sensitive_values", {}), {"file", "prometheus", "cloudwatch", "athena"}),
	})
]

_pool(values) := {
	"instance_types": sort({type | some type in values.instance_types; size(values, type)}),
	"region": values.region,
	"zones": sort({zone | some zone in object.get(values, "zones", [])}),
	"unit": values.unit,
	"units": {type: size(values, type) | some type in values.instance_types},
	"floor": values.floor,
	"values": object.remove(values, ["history"]),
}

# A successor joins its predecessor's pool, so that the floor is still spent only once.
_with_successors(entry) := object.union(entry, {
	"instance_types": sort(object.keys(sizes)),
	"units": sizes,
	"inherited": [sprintf("%s inherits this floor from %s through %s.", [heir.to, heir.from, calendar.last_day(heir.until)]) | some heir in heirs],
}) if {
	heirs := [heir |
		some heir in settings.entries("successors")
		plan.now < calendar.through(heir.until)
		heir.from in entry.instance_types
		not heir.to in entry.instance_types
	]
	inherited := {type: max([(entry.units[heir.from] * _replaces(heir)) | some heir in heirs; heir.to == type]) |
		some type in {heir.to | some heir in heirs}
	}
	sizes := object.union(entry.units, inherited)
}

_replaces(heir) := heir.replaces if {
	is_number(heir.replaces)
} else := ratio if {
	ratio := catalog.size(heir.to, "gpu") / catalog.size(heir.from, "gpu")
	ratio > 0
} else := ratio if {
	ratio := catalog.size(heir.to, "vcpu") / catalog.size(heir.from, "vcpu")
} else := 1

size(values, type) := catalog.size(type, values.unit) if {
	catalog.size(type, values.unit) > 0
} else := given if {
	given := to_number(values.units_per_instance[type])
	given > 0
}

covers(entry, commitment) if {
	entry.region == commitment.region
	commitment.instance_type in entry.instance_types
	_in_zones(entry.zones, commitment)
}

_in_zones([], _) := true

_in_zones(zones, commitment) if commitment.zone in zones

_in_zones(zones, commitment) if commitment.zone_id in zones

# A commitment whose zone is not known may be in a zonal pool, so it counts there, though that floor does not cover it.
may_be_in(zones, commitment) if _in_zones(zones, commitment)

may_be_in(zones, commitment) if {
	some zone in zones
	commitment[_zone_key(zone)] == null
}

_zone_key(zone) := "zone_id" if {
	regex.match(`-az\d+$`, zone)
} else := "zone"

deferred := plan.deferred_reads("capacity_floor", "floor")

# Any part of a deferred floor's pool may be unknown too.
may_cover(read, commitment) if {
	object.get(read.change.after, "region", null) in {null, commitment.region}
	some type in object.get(read.change.after, "instance_types", [null])
	type in {null, commitment.instance_type}
}
