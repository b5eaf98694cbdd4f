# METADATA
# description: A floor or a holding with a typo matches nothing, so the gate would allow what it was written to stop.
package capacity_gate.rules.mistyped_settings

import data.capacity_gate.catalog
import data.capacity_gate.clouds
import data.capacity_gate.mistypings
import data.capacity_gate.near_misses
import data.capacity_gate.pools
import data.capacity_gate.real_names
import data.capacity_gate.spelling

title := "The settings must name real types, regions and zones"

level := "deny"

facts contains {
	"address": denied.held.address,
	"problem": "meant_for",
	"place": denied.place,
	"waive": [{"address": denied.held.address, "up_to": denied.held.count}],
} if {
	some denied in _denied
}

# A denial names the entry, unless its words are withheld.
facts contains {"address": entry.address, "advisory": true, "problem": "unreal", "place": entry.address} if {
	named := {denied.place | some denied in _denied; not denied.held.secret}
	some entry in mistypings.listed
	not entry.address in named
}

facts contains object.union(miss, {"advisory": true, "problem": "near_miss"}) if some miss in near_misses.listed

_denied := [{"place": entry.address, "held": held} |
	some entry in mistypings.listed
	entry.restricts
	some pool in pools.listed
	some held in pool.adders
	mistypings.may_be_meant_for(entry, held)
]

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("meant_for", fact) := {
	"message": sprintf("%s may have been meant for it, and is not applied: %s.", [fact.place, _reasons[fact.place]]),
	"remedy": sprintf("A reviewer corrects %s, and the plan is then held to it.", [fact.place]),
}

_words("unreal", fact) := {
	"message": sprintf("It is not applied as written: %s.", [_reasons[fact.place]]),
	"remedy": "Correct the name. One that is newer than these rules is taken as real in any plan that uses it.",
}

_words("near_miss", fact) := {
	"message": sprintf(
		"It names %s, which matches nothing in the plan. With %s it would apply to what the plan adds.",
		[fact.name, fact.meant],
	),
	"remedy": sprintf("If it means %s, correct it. Otherwise there is nothing to fix.", [fact.meant]),
}

_reasons := {entry.address: concat("; and ", phrases) |
	some entry in mistypings.listed
	phrases := sort([_phrase(mistake.problem, mistake.name, entry) | some mistake in entry.mistakes])
}

_phrase("type", name, entry) := sprintf("%s is no known instance type%s", [name, _nearest(name, _types_in(entry))])

_phrase("region", name, entry) := sprintf("%s is no known region%s", [name, _nearest(name, _regions_for(entry))])

_phrase("zone", name, entry) := sprintf("%s is no known zone%s", [name, _nearest(name, _zones_of(entry.region))])

_phrase("zone_elsewhere", name, entry) := sprintf(
	"%s is not in %s%s",
	[name, entry.region, _nearest(name, _zones_of(entry.region))],
)

_phrase("two_clouds", name, entry) := sprintf("%s and %s are of different clouds", [entry.values.from, name])

_phrase("mixed", name, entry) := sprintf("%s is %s type, and %s is %s region%s", [
	name, _cloud_names[real_names.likely_cloud(name)],
	entry.region, _cloud_names[clouds.of_region(entry.region)],
	_nearest(entry.region, catalog.regions[real_names.likely_cloud(name)]),
])

_cloud_names := {"aws": "an AWS", "azure": "an Azure", "google": "a Google"}

_nearest(name, candidates) := sprintf(" (the nearest is %s)", [spelling.nearest(name, candidates)]) if {
	count(candidates) > 0
} else := ""

# Only EC2's types are listed, so another cloud's are those that the plan shows.
_types_in(entry) := {held.instance_type | some held in _shown; held.cloud == cloud} if {
	cloud := clouds.of_region(entry.region)
	cloud != "aws"
	not "aws" in {real_names.likely_cloud(type) | some type in entry.instance_types}
} else := object.keys(catalog.vcpus)

_shown := [held | some pool in pools.listed; some held in pool.after; held.managed; not held.secret]

_regions_for(entry) := regions if {
	regions := catalog.regions[clouds.of_type(entry.instance_types[0])]
} else := [region | some regions in catalog.regions; some region in regions]

_zones_of(region) := {zone |
	some suffix in ["a", "b", "c", "d", "e", "f", "1", "2", "3", "4", "5", "6"]
	some prefix in [region, concat("", [region, "-"]), concat("", [clouds.code(region), "-az"]), ""]
	zone := concat("", [prefix, suffix])
	clouds.is_zone_of(zone, region)
}
