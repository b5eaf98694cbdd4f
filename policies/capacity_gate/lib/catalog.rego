# METADATA
# title: The size of an instance
# description: The tables and the booking limits are in catalog_data.rego, which internal/catalog generates.
package capacity_gate.catalog

size(_, "instance") := 1

size(_, "hourly_spend") := 1

size(type, "vcpu") := vcpus[type]

size(type, "gpu") := gpus[type]

# Google's accelerator-optimized types say their size, as in a3-highgpu-8g.
size(type, "gpu") := to_number(digits) if {
	[[_, digits]] := regex.find_all_string_submatch_n(`^a\d+x?-[a-z]+gpu-(\d+)g`, type, 1)
}

# What is not sold in instances counts its own unit singly, as gpu:nvidia-l4 does GPUs.
size(type, unit) := 1 if counted_in(type) == unit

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

# The types of a family, such as p4d.
family(name) := object.get(_families, name, set())

_families[split(type, ".")[0]] contains type if some type, _ in vcpus

# How many instances fill a Dedicated Host, which is taken to be as large as the family's largest type.
# A type that the catalog lacks fills one alone.
per_host(type) := min(fitting) if {
	siblings := family(split(type, ".")[0])
	fitting := [floor(largest / table[type]) |
		some table in [vcpus, gpus]
		table[type] >= 1
		largest := max({held | some held in object.filter(table, siblings)})
	]
} else := 1

# What the count of a type counts. Google's commitments and provisioned throughput are not sold in instances.
counted_in(type) := _counted_in_by_prefix[split(type, ":")[0]] if {
	contains(type, ":")
} else := "instance"

_counted_in_by_prefix := {"gpu": "gpu", "vcpu": "vcpu", "ptu": "ptu", "bedrock": "model_unit", "slot": "slot"}

# A floor's `instance` means whatever its types are sold in, if they are all sold in the same.
unit_of(types, "instance") := unit if {
	[unit] := sort({counted_in(type) | some type in types})
} else := "instance"

unit_of(_, unit) := unit if unit != "instance"
