# METADATA
# title: What Spacelift queries
package spacelift

import data.capacity_gate.finding
import data.capacity_gate.hosts
import data.capacity_gate.verdict

# METADATA
# entrypoint: true
deny contains line if some line in hosts.spacelift_denials(input, _findings)

warn contains finding.line(found) if {
	some found in _findings
	found.severity == "warn"
}

_findings := findings if {
	plan := hosts.spacelift_plan(input)
	findings := verdict.findings with input as plan
}
