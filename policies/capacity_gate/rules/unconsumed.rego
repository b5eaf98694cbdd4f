# METADATA
# description: >-
#   Only an instance that names a targeted reservation, or its group, runs in it. Until then it is idle and billed.
package capacity_gate.rules.unconsumed

import data.capacity_gate.commitments
import data.capacity_gate.launchers
import data.capacity_gate.plan
import data.capacity_gate.uses

title := "Something should use a new reservation"

level := "warn"

reads := launchers.types | {"kubernetes_manifest"}

facts contains {"address": held.address, "problem": "unnamed"} if {
	not _may_be_selected
	not uses.exist
	some held in _purchases
}

facts contains {"address": held.address, "problem": _why_unused(held.address)} if {
	not _may_be_selected
	uses.exist
	some held in _purchases
	not uses.has_any(held.address)
}

facts contains {
	"address": held.address,
	"problem": "misfit",
	"secret": first.secret,
	"launcher": first.address,
	"others": count(targeting) - 1,
	"misfits": _misfits(first.launches, held),
} if {
	_purchases != []
	launchers.exist
	some held in _purchases
	targeting := launchers.of(held.address)
	first := targeting[0]
	every launcher in targeting {
		count(_misfits(launcher.launches, held)) > 0
	}
	not uses.has_other(held.address, union({launcher.through | some launcher in targeting}))
}

_purchases := [held |
	some held in commitments.purchases
	held.cloud == "aws"
	held.kind in commitments.ec2_kinds
	held.match in {null, "targeted"}
]

_why_unused(address) := "only_mentioned" if {
	uses.is_mentioned(address)
} else := "unnamed"

# Karpenter selects reservations by tag, which unselected_reservation follows.
_may_be_selected if {
	some resource in plan.staying("kubernetes_manifest")
	count(resource.values.manifest.spec.capacityReservationSelectorTerms) > 0
}

# What a launcher has that the reservation cannot take. Only what is known on both sides is compared.
_misfits(launches, held) := [{"key": key, "has": has, "needs": needs} |
	some key in ["instance_type", "region", "zone", "tenancy", "market", "preference"]
	has := _with_default(key, launches[key])
	needs := _needed(key, held)
	_conflicts(key, has, needs)
]

_with_default(key, value) := object.get({"tenancy": "default", "market": "on-demand"}, key, null) if {
	value == ""
} else := value

_needed(key, held) := held[key] if key in {"instance_type", "region", "zone"}

_needed("tenancy", held) := "default" if {
	held.kind == "block"
} else := held.tenancy

_needed("market", held) := "capacity-block" if {
	held.kind == "block"
} else := "on-demand"

_needed("preference", _) := "capacity-reservations-only"

_conflicts("preference", "none", _) := true

_conflicts(key, has, needs) if {
	key != "preference"
	not null in {has, needs}
	has != needs
}

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("unnamed", _) := _unused

_words("only_mentioned", _) := object.union(_unused, {"message": concat(" ", [
	"This plan names it only in a tag or the like, and nothing targets, groups or shares it,",
	"so it will be billed while idle unless something else does.",
])})

_words("misfit", fact) := {
	"message": sprintf("%s targets it but can never use it%s: %s. It will be billed while idle.", [
		fact.launcher,
		_nor_others(fact.others),
		concat("; and ", [_reason(misfit.key, misfit) | some misfit in fact.misfits]),
	]),
	"remedy": sprintf("On %s, %s.", [
		fact.launcher,
		concat(", and ", [_edit(misfit.key, misfit.needs) | some misfit in fact.misfits]),
	]),
}

_unused := {
	"message": concat(" ", [
		"Nothing in this plan targets, groups or shares it,",
		"so it will be billed while idle unless something else does.",
	]),
	"remedy": concat(" ", [
		"Name it in a launch template, a capacity_group or a capacity_share.",
		"If another state does, there is nothing to fix.",
	]),
}

_nor_others(others) := sprintf(" (nor can %d more)", [others]) if {
	others > 0
} else := ""

_reason("instance_type", misfit) := sprintf("it launches the type %s, not %s", [misfit.has, misfit.needs])

_reason(key, misfit) := sprintf("it launches in the %s %s, not %s", [key, misfit.has, misfit.needs]) if {
	key in {"region", "zone"}
}

_reason("tenancy", misfit) := sprintf("it launches with %s tenancy, not %s", [misfit.has, misfit.needs])

_reason("market", misfit) := "it launches Spot instances, which no reservation takes" if {
	misfit.has == "spot"
} else := "a block takes only launches in the capacity-block market" if {
	misfit.needs == "capacity-block"
} else := sprintf("it launches in the %s market, which is for another kind of reservation", [misfit.has])

_reason("preference", _) := "its capacity_reservation_preference is none"

_edit("market", "on-demand") := "launch On-Demand, with no instance_market_options"

_edit("market", "capacity-block") := `set instance_market_options { market_type = "capacity-block" }`

_edit(key, value) := sprintf(`set %s = "%s"`, [_arguments[key], value])

_arguments := {
	"instance_type": "instance_type",
	"region": "region",
	"zone": "availability_zone",
	"tenancy": "tenancy",
	"preference": "capacity_reservation_preference",
}
