# METADATA
# title: What the settings require of a pool
# description: Like floors, the package is under `model` because it has the name of a setting.
package capacity_gate.model.requirements

import data.capacity_gate.commitments
import data.capacity_gate.fills
import data.capacity_gate.settings

# The requirements that set capacity_guarantee, or single_tenant.
with_flag(flag) := [entry | some entry in settings.entries("requirements"); entry[flag] == true]

in_pool(requirement, held) if {
	held.region == requirement.region
	some type in object.get(held, "instance_types", [object.get(held, "instance_type", null)])
	type in requirement.instance_types
}

# A fill's target is no guarantee.
guaranteed(requirement, held) := fills.sure_count(held, requirement.instance_types) if {
	fills.is_fill(held)
} else := held.count

reserves_for(requirement, held) if {
	in_pool(requirement, held)
	commitments.holds_capacity(held)
}

# Wording.
label(requirement) := concat(" ", [concat("+", requirement.instance_types), requirement.region])
