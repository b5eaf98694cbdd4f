# METADATA
# title: Which cloud a type, a region or a zone is of
# description: Each function is undefined for a name that no cloud is known to have.
package capacity_gate.clouds

import data.capacity_gate.catalog

of_region(region) := cloud if {
	some cloud, regions in catalog.regions
	region in regions
}

# The catalog lists only EC2's types, so the others are known by their form.
of_type(type) := "aws" if {
	catalog.vcpus[type]
} else := cloud if {
	some cloud, forms in _type_forms
	some form in forms
	regex.match(form, type)
}

_type_forms := {
	"aws": [`^bedrock:.`, `^(db|cache|ml)\.`],
	"azure": [`^ptu:.`, `^(standard|basic)_[a-z]+\d`],
	"google": [
		`^vcpu:.`,
		`^gpu:nvidia-(tesla-(k80|p4|p100|t4|v100|a100)|l4|g?b[23]00|rtx-pro-6000|[ah][12]00(-mega)?-(80|141)gb)(-vws)?$`,
		`^[a-z]+\d[a-z]*-(standard|node|custom|high(cpu|tpu)|(high|mega|ultra|hyper)mem)-\d+t?(-[a-z0-9]+)*$`,
		`^a\d+x?-(high|mega|ultra|edge|max)gpu-\d+g(-[a-z]+)*$`,
		`^(e2|f1|g1)-(custom-)?(micro|small|medium)`,
		`^(custom|x4)-\d`,
	],
}

# It has the form of an EC2 type, whether or not the catalog lists it.
has_ec2_form(type) if regex.match(`^[a-z][a-z0-9-]*\.(nano|micro|small|medium|\d*x?large|metal(-\d+xl)?)$`, type)

is_zone_of(zone, region) if {
	some form in _zone_forms[of_region(region)]
	regex.match(strings.replace_n({"<region>": region, "<code>": code(region)}, form), zone)
}

# AWS has zones by name and by ID, and Local and Wavelength Zones of each sort.
_zone_forms := {
	"aws": [`^<region>[a-f]$`, `^<region>-([a-z]{3}-\d[a-z]|wl\d-.+)$`, `^<code>(-[a-z0-9]+)*-(az|wlz)[1-6]$`],
	"azure": [`^[1-3]$`],
	"google": [`^<region>-([a-f]|ai\d[a-z])$`],
}

# A zone's ID starts with its region in short: use1 for us-east-1. The isolated partitions' may be anything.
code(region) := `[a-z]+\d` if {
	regex.match(`-iso|^eusc-`, region)
} else := strings.replace_n(_shortenings, region)

_shortenings := {"north": "n", "south": "s", "east": "e", "west": "w", "central": "c", "gov": "g", "-": ""}
