# METADATA
# title: The gate, for conftest and Atlantis
package main

import data.capacity_gate.verdict

# METADATA
# entrypoint: true
deny contains _result(finding) if {
	some finding in verdict.findings
	finding.severity == "deny"
}

# METADATA
# entrypoint: true
warn contains _result(finding) if {
	some finding in verdict.findings
	finding.severity == "warn"
}

_result(finding) := object.union(finding, {"msg": verdict.line(finding)})
