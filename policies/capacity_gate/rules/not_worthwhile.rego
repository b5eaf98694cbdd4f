# METADATA
# description: A commitment that is busy for less than its break-even costs more than on-demand.
package capacity_gate.rules.not_worthwhile

import data.capacity_gate.fills
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.prices
import data.capacity_gate.text

title := "Grow a pool only if its break-even says that it pays"

level := "deny"

facts contains {
	"address": held.address,
	"pool": pool.key,
	"secret": quote.secret,
	"advisory": problem != "below_break_even",
	"problem": problem,
	"quote": quote.address,
	"shares": object.filter(quote.values, {"utilization", "break_even_utilization"}),
	"waive": [{"address": held.address, "up_to": held.count}],
} if {
	"capacity_break_even" in plan.types
	some pool in pools.listed
	some held in fills.by_type(pool.adders)

	# Quotes are often compared side by side, so one that pays is enough.
	quotes := [each | some each in prices.authors_quotes(held); is_boolean(each.values.worthwhile)]
	{each.values.worthwhile | some each in quotes} == {false}
	quote := quotes[0]
	problem := _problem(quote.values)
}

facts contains {"address": read.address, "advisory": true, "problem": "deferred"} if {
	some read in plan.deferred_reads("capacity_break_even", "discount")
	some pool in pools.listed
	pool.adders != []
}

# Utilisation is null at a quantity of 0.
_problem(values) := "insurance" if {
	values.discount <= 0
} else := "below_break_even" if {
	is_number(values.utilization)
} else := "nothing_recommended"

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("below_break_even", fact) := {
	"message": sprintf("%s is busy %s%% of the time, and breaks even at %s%%.", [
		fact.quote,
		text.figure(fact.shares.utilization * 100),
		text.figure(fact.shares.break_even_utilization * 100),
	]),
	"remedy": "Commit to its recommended_quantity, get a lower rate, or stay on demand.",
}

_words("insurance", fact) := {
	"message": sprintf("%s has no discount, so this is insurance: it secures capacity and saves nothing.", [fact.quote]),
	"remedy": "Check that the guarantee is worth the idle hours.",
}

_words("nothing_recommended", fact) := {
	"message": sprintf("%s recommends committing to nothing more.", [fact.quote]),
	"remedy": "Set its quantity to what this plan adds, to see what that costs.",
}

_words("deferred", _) := {
	"message": "It is not read until apply, so nothing shows whether what this plan adds is worthwhile.",
	"remedy": "Take depends_on, and references to changing resources, off it.",
}
