# METADATA
# title: What env0 queries
package env0

import data.capacity_gate.hosts

# METADATA
# entrypoint: true
deny contains line if some line in _lines.deny

pending contains line if some line in _lines.warn

allow contains "The capacity gate has no findings." if count(_lines) == 0

# Input with no plan must be denied, so the rules are given something to refuse.
_lines := lines if {
	plan := object.get(input, "plan", {})
	lines := hosts.lines with input as plan
}
