# METADATA
# title: The entries of the settings that name a type, a region or a zone
package capacity_gate.named_pools

import data.capacity_gate.calendar
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.settings

# METADATA
# description: |
#   Each has its `section`, its `address`, its `instance_types`, its `region` or null, its `zones` and its `values`.
#   It `restricts` if the gate would allow more without it.
listed := [named |
	some section in ["floors", "held_elsewhere", "requirements", "quotes", "successors", "waivers"]
	some i, entry in settings.entries(section)

	# A floor of spend has a pool of its own, whatever it names.
	object.get(entry, "unit", "") != "hourly_spend"
	named := {
		"section": section,
		"address": names.indexed(names.join("capacity.", section), i),
		"instance_types": _names(entry, "instance_types", ["instance_type", "from", "to"]),
		"region": object.get(entry, "region", null),
		"zones": _names(entry, "zones", ["zone"]),
		"values": entry,
		"restricts": _restricts(section, entry),
	}
]

_names(entry, list_key, single_keys) := sort(in_list | single) if {
	in_list := {name | some name in entry[list_key]}
	single := {name | some name in object.filter(entry, single_keys)}
}

default _restricts(_, _) := false

_restricts(section, _) if section in {"floors", "requirements"}

_restricts("held_elsewhere", entry) if not _has_passed(entry, "end")

# A successor spends its predecessor's floor.
_restricts("successors", entry) if not _has_passed(entry, "until")

# An unsized waiver declares a holding.
_restricts("waivers", entry) if {
	entry.rule == "unsized"
	object.get(entry, "count", null) != 0
	not _has_passed(entry, "expires")
}

_has_passed(entry, key) if calendar.through(entry[key]) <= plan.now
