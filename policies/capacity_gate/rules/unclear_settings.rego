# METADATA
# description: An entry that can be read in two ways may not do what its reviewers approved.
package capacity_gate.rules.unclear_settings

import data.capacity_gate.calendar
import data.capacity_gate.holdings
import data.capacity_gate.inventoried
import data.capacity_gate.names
import data.capacity_gate.plan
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

# A printed waiver must pass as it is pasted, so this only warns.
# It suggests no waiver, which would have the same fault.
facts contains {"address": entry.place, "problem": "unexplained", "advisory": true} if {
	some entry in waiver.listed
	waiver.is_unexplained(entry)
}

facts contains {"address": place, "problem": "same_id", "first": first, "waive": [{"address": place}]} if {
	some i, earlier in holdings.disputed_ids
	place := names.indexed("capacity.held_elsewhere", i)
	first := names.indexed("capacity.held_elsewhere", earlier)
}

facts contains {"address": place, "problem": "no_id", "advisory": true, "waive": [{"address": place}]} if {
	some i, entry in settings.entries("held_elsewhere")
	not entry.id
	[entry.region, entry.instance_type] in inventoried.shapes
	not _has_ended(entry)
	place := names.indexed("capacity.held_elsewhere", i)
}

# Settings with such an approval are valid, so it only warns, whatever the rule's severity.
facts contains {
	"address": place,
	"problem": problem,
	"approval": approval,
	"advisory": true,
	"waive": [{"address": place}],
} if {
	some i, approval in settings.get(["evidence", "exclusions"], [])
	some problem in ["empty_period", "no_reason"]
	_approval_has(problem, approval)
	place := names.indexed("capacity.evidence.exclusions", i)
}

_has_ended(entry) if calendar.through(entry.end) <= plan.now

_approval_has("empty_period", approval) if calendar.seconds(approval.end) <= calendar.seconds(approval.start)

_approval_has("no_reason", approval) if lower(trim_space(approval.reason)) == "say why"

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("blank", fact) := {
	"message": sprintf("It has no value for %s, so that does not narrow it.", [text.listed(fact.keys)]),
	"remedy": "Fill in the value, or remove the key if no limit is meant.",
}

_words("unexplained", _) := {
	"message": `Its reason is still the printed "Say why".`,
	"remedy": "Write why the exception is needed as its reason.",
}

_words("same_id", fact) := {
	"message": sprintf("It has the id of %s and differs from it, so both count.", [fact.first]),
	"remedy": "If they are one reservation, make them the same or remove one. If not, correct or remove the id.",
}

_words("no_id", _) := {
	"message": "It has no id, and the inventory lists the same type in that region, so it may count twice.",
	"remedy": "Remove it if the inventory covers its account. Otherwise give it its id.",
}

_words("empty_period", fact) := {
	"message": sprintf("%s does not end after it starts, so it approves nothing.", [text.period(fact.approval)]),
	"remedy": "Correct the dates. An end with no time of day means the start of that day.",
}

_words("no_reason", fact) := {
	"message": sprintf(`%s is approved, but its reason is still "Say why".`, [text.period(fact.approval)]),
	"remedy": "Write the cause of the outage as its reason.",
}
