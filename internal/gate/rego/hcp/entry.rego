# METADATA
# title: What HCP Terraform queries
package capacity_policy

import data.capacity_gate.hosts

# METADATA
# entrypoint: true
deny contains line if some line in _lines.deny

warn contains line if some line in _lines.warn

# Input with no plan must be denied, so the rules are given something to refuse.
_lines := lines if {
	plan := object.get(input, "plan", {})
	lines := hosts.lines with input as plan
}
