# METADATA
# title: A discount is no guarantee of capacity
# description: A Savings Plan or a committed-use discount lowers the bill. It does not make an instance available.
package capacity_gate.rules.discount_only

import data.capacity_gate.commitments
import data.capacity_gate.holdings
import data.capacity_gate.needs
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.waiver
import data.capacity_gate.words

level := "deny"

findings contains {
	"address": change.address,
	"secret": true in {held.secret | some held in reserved},
	"message": sprintf("It only discounts. The settings require %s of %s to be guaranteed, and reservations hold %s when it starts.", [
		words.counted(wanted, "instance"),
		need.label,
		words.figure(total),
	]),
	"remedy": "Reserve the capacity too. The discount then applies to the reservation.",
	"waivers": [waiver.suggest("discount_only", change.address, {})],
} if {
	some need in needs.requiring("capacity_guarantee")
	some change in commitments.changes
	commitments.bought(change)
	_may_be_for(change.after, need)
	reserved := [held |
		some held in holdings.after
		needs.in_pool(need, held)
		needs.holds_capacity(held)
		pools.holds_at(held, max([plan.now, change.after.start]))
	]
	total := sum([held.count | some held in reserved])
	wanted := object.get(need, "min_count", 1)
	total < wanted
}

# A plan does not show what a Savings Plan is meant for, so it may be for any pool on AWS.
_may_be_for(commitment, need) if {
	commitment.kind == "savings_plan"
	regex.match(`-\d+$`, need.region)
}

_may_be_for(commitment, need) if {
	commitment.kind == "discount"
	commitment.region == need.region
	not commitment.details.attached
}
