# METADATA
# title: Made-up fills for the tests
package capacity_gate.fill_cases_test

import data.capacity_gate.made_test as made

address := "capacity_fill.a"

# These have 8 GPUs, 1 GPU, and 8 GPUs under another quota.
large := "p5.48xlarge"

small := "p5.4xlarge"

other := "g6.48xlarge"

types(list) := {"instance_types": list}

zones(list) := {"availability_zones": list}

zone_ids(list) := {"availability_zones": null, "availability_zone_ids": list}

new(size, values) := made.create(address, made.fill(size, values))

# It holds 5 in zone a and 6 in zone b.
eleven(size, values) := made.filled(size, [made.part("cr-a", large, "a", 5), made.part("cr-b", large, "b", 6)], values)

# It holds 2 in zone a.
two(size, values) := made.filled(size, [made.part("cr-a", large, "a", 2)], values)

# The plan of an update does not show what it will hold.
updated(before, values) := made.unknown(
	made.change(address, ["update"], before, object.remove(object.union(before, values), {"held_count", "reservations"})),
	{"held_count": true, "reservations": true},
)

replaced(before, after) := made.change(address, ["delete", "create"], before, after)

forgotten(before) := made.change(address, ["forget"], before, null)

floor_of(type, size) := made.floor_of(type, "us-east-1", size)

zonal(zone, size) := object.union(floor_of(large, size), {"zones": [zone]})

gpu_floor(size) := object.union(floor_of(large, size), {"instance_types": [large, small], "unit": "gpu"})

wide := {"floors": [floor_of(large, 100), floor_of(small, 100), floor_of(other, 100)]}

report(changes, settings) := made.report(made.plan(changes, []), settings)

outcomes(changes, settings) := made.outcomes(made.plan(changes, []), settings)

under(changes, floors) := outcomes(changes, {"floors": floors})

finding(rule, changes, settings) := made.finding(rule, made.plan(changes, []), settings)

# Each pool's label, with its totals before and after the plan.
totals(changes, floors) := {pool.label: [pool.before, pool.after] |
	some pool in report(changes, {"floors": floors}).pools
}
