# METADATA
# title: Every key that the settings may have
# description: A * stands for any item of a list, or any key of a map.
package capacity_gate.settings_schema

import data.capacity_gate.settings

rule_names contains name if {
	some name
	data.capacity_gate.rules[name].level
}

_adjustable := sort(rule_names - {"unreadable_plan"})

_region := {"is": "text", "like": `^[A-Za-z]+[A-Za-z0-9-]*$`, "example": "us-east-1"}

_type := {"is": "text", "like": `^[A-Za-z][A-Za-z0-9_.:/-]*$`, "example": "p5.48xlarge"}

fields := {
	"floors": {"is": "list"},
	"floors.*": {"is": "map", "needs": ["unit", "floor"]},
	"floors.*.instance_types": {"is": "list"},
	"floors.*.instance_types.*": _type,
	"floors.*.region": _region,
	"floors.*.zones": {"is": "list"},
	"floors.*.zones.*": {"is": "text"},
	"floors.*.unit": {"is": "choice", "of": ["gpu", "instance", "vcpu", "hourly_spend"]},
	"floors.*.units_per_instance": {"is": "map"},
	"floors.*.units_per_instance.*": {"is": "number"},
	"floors.*.floor": {"is": "number"},
	"floors.*.measured_through": {"is": "time"},
	"held_elsewhere": {"is": "list"},
	"held_elsewhere.*": {"is": "map", "needs": ["instance_type", "region", "count"]},
	"held_elsewhere.*.instance_type": _type,
	"held_elsewhere.*.region": _region,
	"held_elsewhere.*.zone": {"is": "text"},
	"held_elsewhere.*.count": {"is": "number"},
	"held_elsewhere.*.owner": {"is": "label"},
	"held_elsewhere.*.id": {"is": "text"},
	"held_elsewhere.*.start": {"is": "time"},
	"held_elsewhere.*.end": {"is": "time"},
	"evidence": {"is": "map"},
	"evidence.min_window_days": {"is": "number"},
	"evidence.max_age_days": {"is": "number"},
	"evidence.max_ignored_hours": {"is": "number"},
	"evidence.sources": {"is": "list"},
	"evidence.sources.*": {"is": "choice", "of": settings.all_sources},
	"evidence.exclusions": {"is": "list"},
	"evidence.exclusions.*": {"is": "map", "needs": ["start", "end"]},
	"evidence.exclusions.*.start": {"is": "time"},
	"evidence.exclusions.*.end": {"is": "time"},
	"evidence.exclusions.*.reason": {"is": "text"},
	"allowed_principals": {"is": "list"},
	"allowed_principals.*": {"is": "label"},
	"max_term_months": {"is": "number"},
	"waivers": {"is": "list"},
	"waivers.*": {"is": "map", "needs": ["rule", "address", "expires", "reason"]},
	"waivers.*.rule": {"is": "choice", "of": _adjustable},
	"waivers.*.address": {"is": "text"},
	"waivers.*.expires": {"is": "time"},
	"waivers.*.reason": {"is": "text"},
	"waivers.*.up_to": {"is": "number"},
	"waivers.*.held_until": {"is": "time"},
	"waivers.*.instance_type": _type,
	"waivers.*.region": _region,
	"waivers.*.count": {"is": "number"},
	"waivers.*.start": {"is": "time"},
	"waivers.*.end": {"is": "time"},
	"waivers.*.term_months": {"is": "number"},
	"severity": {"is": "map", "keys": _adjustable},
	"severity.*": {"is": "choice", "of": ["deny", "warn", "off"]},
}
