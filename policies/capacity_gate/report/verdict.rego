# METADATA
# title: The verdict, and the findings that it rests on
package capacity_gate.verdict

import data.capacity_gate.coverage
import data.capacity_gate.facts
import data.capacity_gate.finding
import data.capacity_gate.money
import data.capacity_gate.plan_names
import data.capacity_gate.settings
import data.capacity_gate.slices
import data.capacity_gate.summary
import data.capacity_gate.waived

# METADATA
# entrypoint: true
report := {"verdict": "deny", "findings": findings, "pools": [], "waivers": []} if {
	_unreadable != []
} else := object.union(_for_reviewers, {"verdict": _outcome, "findings": findings, "waivers": waived.used})

# Each of these has a value whatever becomes of its words, since the verdict is in the same object.
_for_reviewers := plan_names.shown({
	"pools": summary.rows,
	"cost": money.total,
	"slices": slices.moves,
	"plans": coverage.plans,
	"unsized": coverage.unsized,
})

# No other rule runs on input that cannot be read, and the settings cannot relax that denial.
findings := {finding.new(item, "deny") | some item in _unreadable} if {
	_unreadable != []
} else := {finding.new(item, severity) |
	some i, severity in _severities
	severity != "off"
	item := waived.standing[i]
}

_unreadable := facts.of("unreadable_plan")

default _outcome := "allow"

# It goes by the facts, so that not even the constructor of findings has a say.
_outcome := "deny" if denials != []

denials := [] if {
	_unreadable != []
} else := [item | some i, item in waived.standing; _severities[i] == "deny"]

# One for each item of waived.standing, by its position.
_severities := {i: _severity(item.rule, object.get(item.fact, "advisory", false)) | some i, item in waived.standing}

# YAML reads a bare off as false. An advisory fact only warns, and a level that is not understood denies.
_severity(rule, advisory) := "off" if {
	settings.get(["severity", rule], "") in {false, "off"}
} else := "warn" if {
	advisory
} else := level if {
	level := lower(settings.get(["severity", rule], data.capacity_gate.rules[rule].level))
	level in {"warn", "off"}
} else := "deny"
