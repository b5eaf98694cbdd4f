# METADATA
# title: The size of an instance
# description: The tables and the booking limits are in catalog_data.rego, which internal/catalog generates.
package capacity_gate.catalog

import data.capacity_gate.names

size(_, "instance") := 1

size(_, "hourly_spend") := 1

size(type, "vcpu") := vcpus[type]

size(type, "gpu") := gpus[type]

# Google's accelerator-optimized types say their size, as in a3-highgpu-8g.
size(type, "gpu") := to_number(digits) if {
	[[_, digits]] := regex.find_all_string_submatch_n(`^a\d+x?-[a-z]+gpu-(\d+)g`, type, 1)
}

# Google's commitments count GPUs or vCPUs singly, as in gpu:nvidia-l4.
size(type, unit) := 1 if startswith(type, names.join(unit, ":"))

# The size of a type in a floor's unit: the catalog's, or else the floor's own units_per_instance.
size_under(floor_values, type) := known if {
	known := size(type, floor_values.unit)
	known > 0
} else := given if {
	given := to_number(floor_values.units_per_instance[type])
	given > 0
}

# The letters that AWS groups a type under: p for p5.48xlarge, trn for trn2.48xlarge.
series(type) := prefix if {
	some prefix in long_series
	startswith(type, prefix)
} else := substring(type, 0, 1)

# The key of a commitment that a zone goes under: zone_id for use1-az1, and zone for a name.
zone_key(zone) := "zone_id" if {
	regex.match(`-az\d+$`, zone)
} else := "zone"
