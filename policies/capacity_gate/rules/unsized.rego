# METADATA
# title: A commitment's size must be in the plan
# description: What cannot be sized cannot be held against a floor.
package capacity_gate.rules.unsized

import data.capacity_gate.commitments
import data.capacity_gate.pools
import data.capacity_gate.waiver

level := "deny"

findings contains {
	"address": change.address,
	"message": text[0],
	"remedy": text[1],
	"waivers": [waiver.suggest("unsized", change.address, _shape(change.after))],
} if {
	some change in commitments.changes
	change.after != null
	_new_or_changed(change)
	commitments.unknowns(change.after) != []
	text := _text(change.type, change.after)
}

# What is already held may have no size either, and then a pool's total is too low.
findings contains {
	"address": change.address,
	"advisory": _pool_is_unchanged(change.after),
	"message": "The state has no count for this block, so it is missing from its pool's total.",
	"remedy": "Move it to a capacity_block with a `moved` block.",
	"waivers": [waiver.suggest("unsized", change.address, _shape(change.after))],
} if {
	some change in commitments.changes
	change.after.kind == "block"
	not _new_or_changed(change)
	commitments.unknowns(change.after) != []
}

default _pool_is_unchanged(_) := true

_pool_is_unchanged(block) := false if {
	some pool in pools.measured
	pool.region == block.region
	block.instance_type in pool.instance_types
	some held in pool.adders
	held.start < block.end
}

_new_or_changed(change) if commitments.bought(change)

_new_or_changed(change) if change.after != change.before

_text(type, commitment) := [
	sprintf("It cannot be sized: %s.", [commitment.details.doubt]),
	"Declare reservations as Terraform resources. If it holds none, its waiver has count: 0.",
] if {
	commitment.kind == "document"
} else := commitment.details.why_unsized if {
	commitment.details.why_unsized
} else := [
	sprintf("%s commits money, and these rules cannot read it.", [type]),
	"Use a resource type that the gate can size. If it is outside every pool, its waiver has count: 0.",
] if {
	commitment.kind == "unadapted"
} else := [
	"A Savings Plan commits dollars an hour, and the settings have no floor in that unit.",
	"Add a floor with unit: hourly_spend to the settings.",
] if {
	commitment.kind == "savings_plan"
	commitment.count != null
} else := [
	"A block that is bought by offering ID shows no type, count or price until it is paid for.",
	"Buy it with capacity_block, which states them.",
] if {
	type == "aws_ec2_capacity_block_reservation"
} else := [
	sprintf("Its %s cannot be known from the plan.", [concat(" and ", commitments.unknowns(commitment))]),
	"Use literals or variables, not values that are computed at apply.",
]

# The placeholders are not valid settings, so the waiver cannot be used until they are filled in.
_shape(commitment) := {key: placeholder |
	some key, placeholder in {"instance_type": "(type)", "region": "(region)", "count": "(count)"}
	true in {commitment[key] == null, commitment.kind == "savings_plan"}
}
