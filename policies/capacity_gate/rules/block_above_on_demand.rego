# METADATA
# description: The cap is what the apply may pay, with no refund. One above the on-demand price is often a slip.
package capacity_gate.rules.block_above_on_demand

import data.capacity_gate.commitments
import data.capacity_gate.plan
import data.capacity_gate.prices
import data.capacity_gate.text

title := "A block's cap is dearer than on demand"

level := "warn"

facts contains {
	"address": change.address,
	"secret": fee.secret,
	"fee": fee,
	"count": block.count,
	"on_demand": on_demand,
	"edits": [{"address": change.address, "attribute": fee.cap, "value": floor(on_demand)}],
	"waive": [{"address": change.address, "up_to": block.count}],
} if {
	"capacity_block" in plan.types
	some change in commitments.changes
	block := change.after
	some fee in block.fees
	fee.cap
	is_number(fee.dollars)
	on_demand := round((((_hourly(block) * block.count) * fee.days) * 24) * 100) / 100
	fee.dollars > on_demand
}

# It is what the same instances would be billed at in a reservation. The block's own hourly_rate is only its cap again.
_hourly(block) := prices.rate(object.remove(block, {"hourly_rate"})).hourly

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("Its %s is %s, and %s for %s cost %s on demand.", [
		fact.fee.cap,
		text.dollars(fact.fee.dollars),
		text.counted(fact.count, "instance"),
		text.counted(fact.fee.days, "day"),
		text.dollars(fact.on_demand),
	]),
	"remedy": sprintf(
		"Set %s = %s or less, unless the guarantee is worth the difference.",
		[fact.fee.cap, text.figure(floor(fact.on_demand))],
	),
}
