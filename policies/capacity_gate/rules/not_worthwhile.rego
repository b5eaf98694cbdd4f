# METADATA
# title: Grow a pool only if its break-even says that it pays
# description: A commitment that is busy for less than its break-even costs more than on-demand.
package capacity_gate.rules.not_worthwhile

import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.rates
import data.capacity_gate.summary
import data.capacity_gate.waiver
import data.capacity_gate.words

level := "deny"

findings contains object.union(_text(quotes[0]), {
	"address": held.address,
	"pool": key,
	"secret": quotes[0].secret,
	"waivers": [waiver.suggest("not_worthwhile", held.address, {"up_to": held.count})],
}) if {
	"capacity_break_even" in plan.types
	some pool in pools.listed
	key := summary.key(pool)
	some held in pool.adders

	# Quotes are often compared side by side, so one that pays is enough.
	quotes := [quote | some quote in rates.offered(held); is_boolean(quote.values.worthwhile)]
	{quote.values.worthwhile | some quote in quotes} == {false}
}

findings contains {
	"address": read.address,
	"advisory": true,
	"message": "It is not read until apply, so nothing shows whether what this plan adds is worthwhile.",
	"remedy": "Take depends_on, and references to changing resources, off it.",
} if {
	some read in plan.deferred_reads("capacity_break_even", "discount")
	some pool in pools.listed
	pool.adders != []
}

_text(quote) := {
	"advisory": true,
	"message": sprintf("%s has no discount, so this is insurance: it secures capacity and saves nothing.", [quote.address]),
	"remedy": "Check that the guarantee is worth the idle hours.",
} if {
	quote.values.discount <= 0
} else := {
	"message": sprintf("%s is busy %s%% of the time, and breaks even at %s%%.", [
		quote.address,
		words.figure(quote.values.utilization * 100),
		words.figure(quote.values.break_even_utilization * 100),
	]),
	"remedy": "Commit to its recommended_quantity, get a lower rate, or stay on demand.",
} if {
	is_number(quote.values.utilization)
} else := {
	"advisory": true,
	"message": sprintf("%s recommends committing to nothing more.", [quote.address]),
	"remedy": "Set its quantity to what this plan adds, to see what that costs.",
}
