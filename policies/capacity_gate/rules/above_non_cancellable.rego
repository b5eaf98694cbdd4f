# METADATA
# description: Blocks, future-dated commitments and Savings Plans are owed whatever becomes of the demand.
package capacity_gate.rules.above_non_cancellable

import data.capacity_gate.billed
import data.capacity_gate.bound_costs
import data.capacity_gate.cost_cuts
import data.capacity_gate.cost_limits
import data.capacity_gate.text

title := "Keep what cannot be cancelled under max_non_cancellable"

level := "deny"

# The address is the limit's. A waiver for one resource would let every smaller addition through with it.
facts contains {
	"address": "capacity.max_non_cancellable",
	"secret": true in {charge.secret | some side in bound_costs.total; some charge in side},
	"limit": limit,
	"before": before,
	"dollars": after,
	"waive": [{"address": "capacity.max_non_cancellable", "up_to": ceil(after)}],
	"is_cap": true in {charge.is_cap | some charge in bound_costs.total.after},
	"cuts": cuts,
	"edits": cost_cuts.edits(cuts),
} if {
	limit := cost_limits.non_cancellable
	before := bound_costs.dollars(bound_costs.total.before)
	after := bound_costs.dollars(bound_costs.total.after)

	# Going back to the total before the plan is enough, even where that is over the limit.
	excess := after - max([limit, before])
	excess > 0

	# What a discount covers costs nothing to keep, so a cut may have to go through all of it first.
	covered := 0 - bound_costs.dollars([charge | some charge in bound_costs.total.after; charge.is_credit])
	cuts := cost_cuts.spread(_causes, excess + covered)
}

_causes := [_cause(change) | some change in billed.changed; change.held.bound_until > 0]

_cause(change) := object.union(cause, _dial(change, charges.after)) if {
	charges := bound_costs.charges(_continued(change), [change.held])
	added := bound_costs.dollars(charges.after) - bound_costs.dollars(charges.before)
	cause := {"address": change.held.address, "is_new": change.previous == null, "added": added}
}

# What a purchase replaces is still billed, so all of the purchase adds.
_continued(change) := [change.previous | change.previous.id == change.held.id]

# A block's count does not change its cap, so the cap is what to lower.
_dial(change, charges) := cost_cuts.count_dial(change.held, change.previous, bound_costs.dollars(charges)) if {
	change.held.kind != "block"
} else := {"dial": {"attribute": cap, "value": dollars, "least": 1, "dollars": 1, "parts": 1}} if {
	[dollars, cap] := max({[charge.dollars, charge.cap] | some charge in charges})
} else := {}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("What cannot be cancelled goes from %s to %s%s, which is %s over the limit of %s.", [
		text.dollars(fact.before),
		{true: "at most ", false: ""}[fact.is_cap],
		text.dollars(fact.dollars),
		text.dollars(fact.dollars - fact.limit),
		text.dollars(fact.limit),
	]),
	"remedy": text.cost_fix(fact.cuts, "max_non_cancellable", fact.dollars),
}
