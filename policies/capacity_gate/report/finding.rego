# METADATA
# title: The one constructor of findings
# description: Every step here has a fallback, so that a fact becomes a finding whatever becomes of its words.
package capacity_gate.finding

import data.capacity_gate.commitments
import data.capacity_gate.facts
import data.capacity_gate.plan_files
import data.capacity_gate.plan_names
import data.capacity_gate.suggested

# METADATA
# description: |
#   Takes an item of facts.listed. `fix` is the edit that passes, `waivers` and `exclusions` are lines for the
#   settings, and `remedy` says all three. `edits` is the fix as data. Where `restates_pool` is true, `note` is what
#   the message adds to its pool's figures.
#   Where several plans are judged together, `plan` names the one that the address is in.
new(item, severity) := _found(item, severity) if {
	not plan_files.several
} else := object.union(plan_names.in_words(_found(item, severity), _implied(item)), _place(facts.address(item)))

# The address whose plan goes without saying. An edit names its plan if it could be made in the wrong one.
_implied(item) := "" if {
	some edit in item.fact.edits
	suggested.is_in_several_plans(edit.address)
} else := facts.address(item)

_found(item, severity) := object.union_n([
	{"rule": item.rule, "severity": severity, "address": ""},
	object.filter(item.fact, {"address", "pool"}),
	_words(item),
])

_words(item) := _withheld(item.rule) if {
	_is_secret(item)
} else := _worded(item.rule, _usable(item.words), []) if {
	object.filter(item.fact, {"waive", "edits"}) == {}
} else := object.union(_worded(item.rule, _usable(item.words), _suggested(item)), _edits(item))

# A rule's words may be anything at all. Those that cannot be printed are left out.
_usable(words) := {key: value | some key, value in words; _is_usable(key, value)}

_is_usable(key, value) if {
	key in {"message", "remedy", "note"}
	is_string(value)
	value != ""
}

_is_usable("restates_pool", true) := true

_is_usable(key, value) if {
	key in {"waivers", "exclusions"}
	every written in value {
		is_string(written)
	}
}

_worded(rule, words, suggestions) := object.union_n([
	{"message": object.get(words, "message", _title(rule))},
	object.filter(words, {"restates_pool", "note"}),
	_remedy(_fix_with_approvals(words), array.concat(suggestions, [written | some written in words.waivers])),
	{"fix": object.get(words, "remedy", "")},
	{"exclusions": lines | lines := [written | some written in words.exclusions]; lines != []},
])

_fix_with_approvals(words) := sprintf(
	"%s To approve, a reviewer adds to capacity.evidence.exclusions: %s.",
	[words.remedy, concat(" and ", words.exclusions)],
) if {
	count(words.exclusions) > 0
} else := object.get(words, "remedy", "")

_title(rule) := title if {
	title := data.capacity_gate.rules[rule].title
	is_string(title)
} else := rule

_remedy(fix, lines) := {"fix": fix, "waivers": lines, "remedy": remedy} if {
	lines != []
	remedy := sprintf("%s Or a reviewer adds to capacity.waivers: %s", [fix, concat(" and ", lines)])
} else := {"fix": fix, "remedy": fix}

_suggested(item) := suggested.lines(item) if {
	item.fact.waive
} else := []

# The edits as a script can make them.
_edits(item) := {"edits": [_placed(object.filter(edit, _edit_keys)) | some edit in item.fact.edits]} if {
	count(item.fact.edits) > 0
} else := {}

_edit_keys := {"address", "attribute", "value", "remove"}

_placed(edit) := object.union(edit, _place(edit.address)) if {
	plan_files.several
} else := edit

_place(address) := {"address": plan_files.local(address), "plan": plan_names.of(address)}

_is_secret(item) if {
	item.fact.secret
} else if {
	# What is unreadable has no address, and the model must not be run on it.
	item.rule != "unreadable_plan"
	item.fact.address in _secret_addresses
}

_secret_addresses := {change.address | some change in commitments.changes; change.secret}

_withheld(rule) := object.union(
	{"message": "The details are withheld, since some of the values are marked sensitive."},
	_remedy(_how_to_see(rule), []),
)

default _how_to_see(_) := ""

_how_to_see(rule) := sprintf(
	"See `capacity explain %s`, or pass the type, count and dates through nonsensitive().",
	[rule],
)

# A finding as one line, for hosts that take only text.
line(found) := concat(" ", [part | some part in parts; part != ""]) if {
	place := concat(":", [part | some key in ["plan", "address"]; part := found[key]; part != ""])
	parts := [sprintf("[%s]", [found.rule]), _with_colon(place), found.message, found.remedy]
} else := found.message if {
	is_string(found.message)
} else := found.rule

_with_colon("") := ""

_with_colon(address) := concat("", [address, ":"]) if address != ""
