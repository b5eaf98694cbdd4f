# METADATA
# title: Findings, after waivers and severities
package capacity_gate.verdict

import data.capacity_gate.commitments
import data.capacity_gate.holdings
import data.capacity_gate.loose
import data.capacity_gate.settings
import data.capacity_gate.summary
import data.capacity_gate.waiver

# METADATA
# entrypoint: true
report := {"verdict": "deny", "findings": findings, "pools": [], "waivers": []} if {
	_unreadable
} else := {"verdict": _outcome, "findings": findings, "pools": summary.rows, "waivers": _waivers_used}

findings := {_publish(finding, "unreadable_plan", "deny") | some finding in data.capacity_gate.rules.unreadable_plan.findings} if {
	_unreadable
} else := {_publish(raw.finding, raw.rule, severity) |
	some raw in array.concat([raw | some i, raw in _raw; not i in _waived], _upkeep)
	severity := _severity(raw.rule, raw.finding)
	severity != "off"
}

line(finding) := concat(" ", [part |
	some part in [sprintf("[%s]", [finding.rule]), _colon(finding.address), finding.message, finding.remedy]
	part != ""
])

_colon("") := ""

_colon(address) := concat("", [address, ":"]) if address != ""

_unreadable if count(data.capacity_gate.rules.unreadable_plan.findings) > 0

default _outcome := "allow"

_outcome := "deny" if "deny" in {finding.severity | some finding in findings}

_raw := [{"rule": rule, "finding": loose.whole(finding)} | some finding in data.capacity_gate.rules[rule].findings]

# These judge the waivers, so they can run only after the others.
_upkeep := array.concat(
	[{"rule": "expiring_waiver", "finding": finding} | some finding in data.capacity_gate.rules.expiring_waiver.given(_used)],
	[{"rule": "unused_waiver", "finding": finding} | some finding in data.capacity_gate.rules.unused_waiver.given(_used)],
)

_severity(rule, finding) := "off" if {
	settings.get(["severity", rule], "") in {false, "off"}
} else := "warn" if {
	finding.advisory
} else := level if {
	level := lower(settings.get(["severity", rule], data.capacity_gate.rules[rule].level))
	level in {"warn", "off"}
} else := "deny"

# These two rules apply their waivers themselves, to the pool's arithmetic.
_blanket := [entry | some entry in waiver.active; not entry.rule in {"above_floor", "unsized"}; _within_bounds(entry)]

_waived := {waiving.finding | some waiving in _waivings}

_waivings contains {"finding": i, "waiver": entry.index} if {
	some entry in _blanket
	some i, raw in _raw
	raw.rule == entry.rule
	waiver.matches(entry, raw.finding.address)
}

_within_bounds(entry) if {
	matched := [subject |
		some change in commitments.changes
		waiver.matches(entry, change.address)
		subject := commitments.subject(change)
		subject != null
	]
	every commitment in matched {
		waiver.covers(entry, commitment)
	}
	_within_count(entry, [commitment.count | some commitment in matched])
}

_within_count(entry, _) if not entry.up_to

_within_count(entry, counts) if sum(counts) <= entry.up_to

_used contains waiving.waiver if some waiving in _waivings

_used contains index if {
	some held in holdings.after
	some index in held.waivers
}

_used contains entry.index if {
	some entry in waiver.declarations
	some change in commitments.changes
	waiver.matches(entry, change.address)
}

_waivers_used := [object.filter(entry, {"rule", "address", "up_to", "expires", "held_until", "reason"}) |
	some entry in waiver.active
	entry.index in _used
]

_secret_addresses := {change.address | some change in commitments.changes; change.secret}

_publish(finding, rule, severity) := object.union_n([
	{"rule": rule, "severity": severity, "address": finding.address},
	object.filter(finding, {"pool"}),
	_text(finding, rule),
])

_text(finding, rule) := {
	"message": "The details are withheld, since some of the values are marked sensitive.",
	"remedy": sprintf("See `capacity explain %s`, or pass the type, count and dates through nonsensitive().", [rule]),
} if {
	rule != "unreadable_plan"
	_secret(finding)
} else := {
	"message": finding.message,
	"remedy": sprintf("%s Or a reviewer adds to capacity.waivers: %s", [finding.remedy, concat(" and ", finding.waivers)]),
	"waivers": finding.waivers,
} if {
	count(finding.waivers) > 0
} else := object.filter(finding, {"message", "remedy"})

_secret(finding) if finding.secret

_secret(finding) if finding.address in _secret_addresses
