# METADATA
# title: Which names are real
# description: The clouds' own are, and so is any that the plan uses, so that a new region or type needs no release.
package capacity_gate.real_names

import data.capacity_gate.adapters
import data.capacity_gate.catalog
import data.capacity_gate.clouds
import data.capacity_gate.commitments
import data.capacity_gate.fills
import data.capacity_gate.named_pools
import data.capacity_gate.plan
import data.capacity_gate.spelling
import data.capacity_gate.waiver

is_type(type) if {
	clouds.of_type(type)
} else if {
	type in _unlisted_types
}

_unlisted_types := union({object.keys(adapters.own_pools), _vouched_for, {shape.instance_type | some shape in _used}})

is_region(region) if {
	clouds.of_region(region)
} else if {
	some pool in adapters.own_pools
	pool.region == region
} else if {
	some shape in _used
	shape.region == region
}

is_zone_of(zone, region) if {
	clouds.is_zone_of(zone, region)
} else if {
	some shape in _used
	shape.region == region
	zone in {shape.zone, shape.zone_id}
}

is_zone(zone) if {
	some regions in catalog.regions
	some region in regions
	clouds.is_zone_of(zone, region)
} else if {
	some shape in _used
	zone in {shape.zone, shape.zone_id}
}

# A mistyped EC2 type still says which cloud was meant, even beside a slip that makes another cloud's region.
likely_cloud(type) := cloud if {
	cloud := clouds.of_type(type)
} else := "aws" if {
	not is_type(type)
	_resembles_ec2(type)
}

mixes_clouds(type, region) if {
	likely_cloud(type) != clouds.of_region(region)
	not [type, region] in {[shape.instance_type, shape.region] | some shape in _used}
}

# An entry for a team's own cloud, or for a type with no adapter, has names that nothing here can check.
is_of_another_cloud(entry) if {
	_other_clouds_exist(entry)
	every type in entry.instance_types {
		not clouds.of_type(type)
		not _resembles_ec2(type)
	}
}

_other_clouds_exist(_) if _has_team_adapter

_other_clouds_exist(entry) if {
	some type in entry.instance_types
	type in _declared_types
}

_has_team_adapter if {
	some type in adapters.types
	not regex.match(`^(capacity|aws|awscc|google|azurerm)_`, type)
}

_has_team_adapter if {
	some declaration in adapters.declared
	cloud := declaration.traits.cloud
	not catalog.regions[cloud]
}

_resembles_ec2(type) if {
	some known, _ in catalog.vcpus
	spelling.near(type, known)
}

# A type that the reviewers gave a size is one that they know the catalog lacks.
_vouched_for contains type if {
	some entry in named_pools.listed
	some type, _ in entry.values.units_per_instance
	_may_be_new(type)
}

# So is one that they wrote both in a floor and in an unsized waiver.
_vouched_for contains type if {
	some entry in named_pools.listed
	entry.section == "floors"
	some type in entry.instance_types
	type in _declared_types
	_may_be_new(type)
}

_may_be_new(type) if {
	clouds.has_ec2_form(type)
} else if {
	not _resembles_ec2(type)
}

_declared_types := {type |
	some entry in named_pools.listed
	entry.values.rule == "unsized"
	some type in entry.instance_types
}

_used := _committed | _inventoried

# What a waiver declares is from the settings, so it cannot vouch for them.
_committed := {object.filter(commitment, {"instance_type", "region", "zone", "zone_id"}) |
	some change in commitments.changes
	not _is_declared(change.address)
	some commitment in fills.by_place([change.before, change.after])
	commitment != null
}

_is_declared(address) if {
	some entry in waiver.declarations
	waiver.matches(entry, address)
}

_inventoried := {shape |
	some inventory in plan.results("capacity_reservations", "reservations")
	some row in inventory.values.reservations
	shape := {
		"instance_type": row.instance_type,
		"region": row.region,
		"zone": row.availability_zone,
		"zone_id": row.availability_zone_id,
	}
}
