# METADATA
# description: An entry that can be read in two ways may not do what its reviewers approved.
package capacity_gate.rules.unclear_settings

import data.capacity_gate.holdings
import data.capacity_gate.names
import data.capacity_gate.settings
import data.capacity_gate.text
import data.capacity_gate.waiver

title := "Each entry of the settings should have one meaning"

level := "warn"

facts contains {"address": place, "problem": "blank", "keys": blank, "waive": [{"address": place}]} if {
	some i, entry in settings.get(["waivers"], [])
	blank := {key | some key in (waiver.term_keys | waiver.total_keys); entry[key] == null}
	count(blank) > 0
	place := names.indexed("capacity.waivers", i)
}

facts contains {"address": place, "problem": "same_id", "first": first, "waive": [{"address": place}]} if {
	some i, earlier in holdings.disputed_ids
	place := names.indexed("capacity.held_elsewhere", i)
	first := names.indexed("capacity.held_elsewhere", earlier)
}

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("blank", fact) := {
	"message": sprintf("It has no value for %s, so that does not narrow it.", [text.listed(fact.keys)]),
	"remedy": "Fill in the value, or remove the key if no limit is meant.",
}

_words("same_id", fact) := {
	"message": sprintf("It has the id of %s and differs from it, so both count.", [fact.first]),
	"remedy": "If they are one reservation, make them the same or remove one. If not, correct or remove the id.",
}
