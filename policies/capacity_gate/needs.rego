# METADATA
# title: What the settings require of a pool
package capacity_gate.needs

import data.capacity_gate.settings

requiring(flag) := [object.union(entry, {"label": label}) |
	some entry in settings.entries("requirements")
	entry[flag] == true
	label := concat(" ", [concat("+", entry.instance_types), entry.region])
]

in_pool(need, held) if {
	held.region == need.region
	held.instance_type in need.instance_types
}

holds_capacity(held) if not held.kind in {"savings_plan", "discount"}
