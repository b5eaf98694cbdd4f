# METADATA
# description: >-
#   An instance runs in a reservation only if the two agree in type, zone, platform, tenancy and market. Otherwise the
#   launch fails, or runs beside the reservation, and both are billed.
package capacity_gate.rules.mismatched_consumer

import data.capacity_gate.consumers
import data.capacity_gate.idle_purchases
import data.capacity_gate.misfit_text
import data.capacity_gate.settings
import data.capacity_gate.target_groups
import data.capacity_gate.uses
import data.capacity_gate.waiver

title := "A consumer must fit the reservation that it targets"

level := "warn"

reads := uses.reads

# A finding is on the resource to edit, so a template that several groups launch from has one.
facts contains {
	"address": address,
	"target": found.nearest.target.label,
	"is_seen": found.is_seen,
	"misfits": [misfit | some misfit in found.nearest.misfits; misfit.at == address],
	"secret": found.nearest.target.secret,
	"waive": [{"address": address}],
} if {
	some found in consumers.mismatched
	_is_affected(found.consumer)
	not _is_told_by_unconsumed(found)
	some address in {misfit.at | some misfit in found.nearest.misfits}
}

# A plan that touches neither side is not told of an old mismatch.
_is_affected(consumer) if {
	consumer.changing
} else if {
	count(consumer.names & target_groups.changed) > 0
}

# The same mismatch is told once, unless the settings treat the two rules apart.
_is_told_by_unconsumed(found) if {
	address := found.nearest.target.holder
	idle_purchases.missed[address].misfits == found.nearest.misfits
	settings.get(["severity", "unconsumed"], "warn") == settings.get(["severity", "mismatched_consumer"], "warn")
	every entry in waiver.active {
		not _waives_unconsumed(entry, address)
	}
}

_waives_unconsumed(entry, address) if {
	entry.rule == "unconsumed"
	waiver.matches(entry, address)
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf(_message(fact), [fact.target, misfit_text.reasons(fact.misfits, fact.address)]),
	"remedy": misfit_text.remedy(fact.misfits),
}

_unseen := "The plan does not show its target, and it fits none that it can name. The nearest is %s, but %s."

_message(fact) := _unseen if {
	not fact.is_seen
} else := "Its launches are meant for %s, but can never run in it: %s." if {
	misfit_text.is_sure(fact.misfits)
} else := "Its launches are meant for %s, but do not seem to run in it: %s."
