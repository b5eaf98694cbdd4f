# METADATA
# title: The gate, for conftest and Atlantis
package main

import data.capacity_gate.finding
import data.capacity_gate.verdict

# METADATA
# entrypoint: true
deny contains _result(found) if {
	some found in verdict.findings
	found.severity == "deny"
}

# METADATA
# entrypoint: true
warn contains _result(found) if {
	some found in verdict.findings
	found.severity == "warn"
}

_result(found) := object.union(found, {"msg": finding.line(found)})
