# METADATA
# description: A Savings Plan or a committed-use discount lowers the bill. It does not make an instance available.
package capacity_gate.rules.discount_only

import data.capacity_gate.commitments
import data.capacity_gate.holdings
import data.capacity_gate.model.requirements
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.text

title := "A discount is no guarantee of capacity"

level := "deny"

facts contains {
	"address": change.address,
	"secret": true in {held.secret | some held in reservations},
	"requirement": requirement,
	"wanted": wanted,
	"reserved": reserved,
	"waive": [{"address": change.address}],
} if {
	some requirement in requirements.with_flag("capacity_guarantee")
	wanted := object.get(requirement, "min_count", 1)
	some change in commitments.changes
	commitments.bought(change)
	_may_be_for(change.after, requirement)
	reservations := [held |
		some held in holdings.after
		requirements.reserves_for(requirement, held)
		pools.holds_at(held, max([plan.now, change.after.start]))
	]
	reserved := sum([requirements.guaranteed(requirement, held) | some held in reservations])
	reserved < wanted
}

# A plan does not show what committed spend is meant for, so it may be for any pool on its cloud.
_may_be_for(commitment, requirement) if {
	commitments.counts_spend(commitment)
	commitment.cloud == "aws"
	_is_aws_region(requirement.region)
}

_may_be_for(commitment, requirement) if {
	commitment.kind == "discount"
	commitment.region == requirement.region
	not commitment.attached
}

_is_aws_region(region) if regex.match(`-\d+$`, region)

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf(
		"It only discounts. The settings require %s of %s to be guaranteed, and reservations hold %s when it starts.",
		[
			text.quantity(fact.wanted, fact.requirement.instance_types[0]),
			requirements.label(fact.requirement),
			text.figure(fact.reserved),
		],
	),
	"remedy": "Reserve the capacity too. The discount then applies to the reservation.",
}
