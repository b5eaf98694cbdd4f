# METADATA
# title: The settings on their own
# description: The input is a plan with no resources, made at the time to judge the waivers' dates by.
package capacity_gate.validation

import data.capacity_gate.facts
import data.capacity_gate.finding
import data.capacity_gate.verdict

# METADATA
# entrypoint: true
report := {"verdict": _outcome, "findings": _findings, "pools": [], "waivers": []}

default _outcome := "allow"

_outcome := "deny" if count(_mistakes) > 0

_findings := _mistakes if {
	facts.of("unreadable_plan") != []
} else := _mistakes | _warnings

# Beside a plan, a mistyped name only warns until that plan adds. Here it is what the reviewers asked about.
_mistakes contains object.union(found, {"severity": "deny"}) if {
	some found in verdict.findings
	found.rule in {"unreadable_plan", "mistyped_settings"}
}

# With no plan no waiver is used, so only its date says anything.
_warnings contains finding.new(item, "warn") if {
	some item in facts.of("unused_waiver")
	item.fact.expired
}

_warnings contains finding.new(item, "warn") if some item in facts.of("expiring_waiver")

_warnings contains found if {
	some found in verdict.findings
	found.rule == "unclear_settings"
}
