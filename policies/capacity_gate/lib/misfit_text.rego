# METADATA
# title: Why a consumer cannot run in a reservation, and what to change
# description: Only wording may call these. Each takes misfits, as model/consumers.rego gives them.
package capacity_gate.misfit_text

import data.capacity_gate.text

# `subject` is the address that the sentence calls "it".
reasons(misfits, subject) := concat("; and ", [reason |
	each := [sprintf("%s %s", [_called(misfit.at, subject), _reason(misfit)]) | some misfit in misfits]
	some i, reason in each
	not reason in array.slice(each, 0, i)
])

_called(address, subject) := "it" if {
	address == subject
} else := address

remedy(misfits) := concat(" ", [sprintf("On %s, %s.", [address, concat(", and ", edits)]) |
	some address in sort({misfit.at | some misfit in misfits})
	edits := [_edit(misfit) | some misfit in misfits; misfit.at == address]
])

# Whether the plan leaves no doubt that a launch is kept out.
default is_sure(_) := false

is_sure(misfits) if {
	some misfit in misfits
	not misfit.unsure
}

_reason(misfit) := _misplaced_reason(misfit) if {
	_misplaced(misfit)
} else := reason if {
	reason := _fixed_reasons[misfit.key]
} else := sprintf("uses the version %s of its launch template, which is from before this target", [version]) if {
	misfit.key == "version"
	version := _either(misfit.values)
} else := _bypass_reason(misfit) if {
	misfit.key == "template"
} else := sprintf("has another %s (its value is withheld, since it is sensitive)", [_noun(misfit)]) if {
	misfit.secret
} else := _market_reason(misfit) if {
	misfit.key == "market"
} else := sprintf("rules out the %s %s", [_noun(misfit), _needed(misfit)]) if {
	misfit.refuses
} else := sprintf("launches in no placement group, not in %s", [_needed(misfit)]) if {
	misfit.values == {""}
} else := _unsure_zone_reason(misfit) if {
	misfit.unsure
} else := sprintf(_forms[misfit.key], [_either(misfit.values), _needed(misfit)])

_misplaced_reason(misfit) := sprintf(
	"has %s in %s, which takes %s",
	[_held[_misplaced(misfit)], misfit.argument, _taken(misfit)],
)

_bypass_reason(misfit) := sprintf(
	"launches from %s, which has no target, and nothing in this plan launches from %s",
	[_either(misfit.values), misfit.argument],
)

_unsure_zone_reason(misfit) := sprintf(
	"launches in the zone %s, not %s, unless %s also has a literal ID, which a plan does not show",
	[_either(misfit.values), _needed(misfit), misfit.argument],
)

_held := {
	"reservation_id": "a reservation's ID",
	"reservation_arn": "a reservation's ARN",
	"group_arn": "a group's ARN",
}

_misplaced(misfit) := form if {
	misfit.key == "id"
	some form in misfit.values
	_held[form]
}

_taken(misfit) := _held.group_arn if {
	contains(misfit.argument, "group")
} else := _held.reservation_id

_noun(misfit) := _nouns[misfit.key]

_fixed_reasons := {
	"preference": "has a capacity_reservation_preference that is none",
	"capacity_type": "does not allow the capacity type reserved",
	"id": "names the id of the fill, which is not a reservation's ID",
}

_nouns := {
	"instance_type": "type", "family": "family", "category": "category", "size": "size",
	"region": "region", "zone": "zone", "zone_id": "zone", "platform": "platform",
	"tenancy": "tenancy", "placement_group": "placement group", "market": "market",
}

_forms := {
	"instance_type": "launches the type %s, not %s",
	"family": "launches the family %s, not %s",
	"category": "launches the category %s, not %s",
	"size": "launches the size %s, not %s",
	"region": "launches in the region %s, not %s",
	"zone": "launches in the zone %s, not %s",
	"zone_id": "launches in the zone %s, not %s",
	"platform": "launches the platform %s, not %s",
	"tenancy": "launches with %s tenancy, not %s",
	"placement_group": "launches in the placement group %s, not %s",
}

_market_reason(misfit) := "launches Spot instances, which no reservation takes" if {
	misfit.values == {"spot"}
} else := "launches On-Demand, and a block takes only launches in the capacity-block market" if {
	misfit.needs == {"capacity-block"}
	"on-demand" in misfit.values
} else := sprintf("launches On-Demand, and a loan takes only launches in the %s market", [_needed(misfit)]) if {
	"on-demand" in misfit.values
} else := sprintf("launches in the %s market, which is for another kind of reservation", [_either(misfit.values)])

_needed(misfit) := _either(misfit.needs)

# Every edition of Windows is too many to list.
_either(values) := "Windows" if {
	"Windows" in values
} else := concat(" or ", [_printed(value) | some value in values]) if {
	count(values) <= 5
} else := text.some_of({_printed(value) | some value in values})

# YAML may give a number where text is meant.
_printed(value) := sprintf("%v", [value])

_edit(misfit) := sprintf("move the group's arn to capacity_reservation_resource_group_arn%s", [_plural(misfit)]) if {
	_misplaced(misfit) == "group_arn"
} else := sprintf("give the reservation's id in capacity_reservation_id%s instead", [_plural(misfit)]) if {
	_misplaced(misfit)
} else := "set version to the template's latest_version, or set update_default_version = true on the template" if {
	[misfit.key, misfit.values] == ["version", {"$Default"}]
} else := "set version to the template's latest_version" if {
	misfit.key == "version"
} else := sprintf("launch from %s, unless another state does", [misfit.argument]) if {
	misfit.key == "template"
} else := "target a capacity_group of its reservation_arns, or the id of one of its reservations" if {
	misfit.key == "id"
	misfit.on != "class"
} else := "select the fill by its tag capacity:name" if {
	misfit.key == "id"
} else := sprintf("allow %s in the %s requirement", [_needed(misfit), misfit.argument]) if {
	misfit.on == "pool"
} else := _market_edit(misfit.argument, _needed(misfit)) if {
	misfit.key == "market"
} else := sprintf(_edits[misfit.argument], [_needed(misfit)]) if {
	_edits[misfit.argument]
} else := sprintf("launch it in the placement group %s", [_needed(misfit)]) if {
	misfit.key == "placement_group"
} else := sprintf("choose an image for %s in %s", [_needed(misfit), misfit.argument]) if {
	misfit.key == "platform"
} else := sprintf(`set %s = "%s"`, [misfit.argument, concat(`" or "`, misfit.needs)])

# An Auto Scaling group's arguments are lists.
_plural(misfit) := "s" if {
	endswith(misfit.argument, "s")
} else := ""

_edits := {
	"instance_types": "add %s to instance_types",
	"override": "add an override for %s",
	"availability_zones": "add %s to availability_zones",
	"vpc_zone_identifier": "add a subnet in %s to vpc_zone_identifier",
	"subnet_ids": "add a subnet in %s to subnet_ids",
	"subnet_id": "set subnet_id to a subnet in %s",
	"subnetSelectorTerms": "select a subnet in %s",
	"kind": "select only reservations for Linux/UNIX, since Auto Mode cannot run %s",
}

_market_edit("capacity_type", market) := `set capacity_type = "CAPACITY_BLOCK"` if {
	market == "capacity-block"
} else := `set capacity_type = "ON_DEMAND"`

_market_edit("instances_distribution", _) := "set on_demand_base_capacity to the number of instances reserved"

_market_edit("aws_spot_instance_request", _) := "launch with an aws_instance instead"

_market_edit("market_type", market) := "launch On-Demand, with no instance_market_options" if {
	market == "on-demand"
} else := sprintf(`set instance_market_options { market_type = "%s" }`, [market])
