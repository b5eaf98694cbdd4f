# METADATA
# title: What Scalr queries
package terraform

import data.capacity_gate.hosts

# METADATA
# entrypoint: true
deny contains line if some line in _lines.deny

# Input with no plan must be denied, so the rules are given something to refuse.
_lines := lines if {
	plan := object.get(input, "tfplan", {})
	lines := hosts.lines with input as plan
}
