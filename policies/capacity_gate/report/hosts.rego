# METADATA
# title: The gate on hosts that take lines of text
# description: The plan is the input, but for Spacelift's, which is rebuilt here.
package capacity_gate.hosts

import data.capacity_gate.finding
import data.capacity_gate.names
import data.capacity_gate.scope
import data.capacity_gate.verdict

# METADATA
# entrypoint: true
lines[found.severity] contains finding.line(found) if some found in verdict.findings

# Spacelift documents no timestamp, mode or after_unknown.
spacelift_plan(document) := {
	"format_version": "1.2",
	"timestamp": time.format(document.spacelift.request.timestamp_ns),
	"resource_changes": [_completed(change) | some change in document.terraform.resource_changes],
} if {
	is_array(object.get(document.terraform, "resource_changes", []))
} else := {}

# A value that is not known is absent, where a null is not.
_completed(change) := object.union({"mode": _mode(change), "change": {"after_unknown": unknown}}, change) if {
	unknown := {key: true |
		some key in object.get(_maybe_unknown, change.type, {"region"})
		not key in object.keys(change.change.after)
	}
} else := change

_maybe_unknown := {
	"capacity_block": {"extension_days"},
	"capacity_share": {"reservation_arns", "principals"},
	"capacity_topology": {"source_id", "slices"},
}

_mode(change) := "data" if {
	regex.match(`(^|\.)data\.[^.]+\.[^.]+$`, names.without_indexes(change.address))
} else := "managed"

# What to deny a Spacelift run with, given the gate's findings.
spacelift_denials(document, findings) := {finding.line(hashed)} if {
	hashed := {
		"rule": "unreadable_plan",
		"address": min(_hashed_addresses(document)),
		"message": "Spacelift has hashed its values.",
		"remedy": "Turn on smart sanitization for the stack.",
	}
} else := {_spacelift_line(found) | some found in findings; found.severity == "deny"}

_spacelift_line(found) := concat(" ", [finding.line(found), hint]) if {
	hint := _spacelift_hints[found.rule]
} else := finding.line(found)

_spacelift_hints := {
	"no_floor": "Spacelift shows no data source, so put the floor in capacity.floors, and export the policy again.",
	"unsized": "Spacelift shows no configuration or data source, so an unsized waiver may have to declare the shape.",
}

# A hash is 16 hex digits, and without smart sanitization every string is one.
_hashed_addresses(document) := {change.address |
	types := scope.read({change.type | some change in document.terraform.resource_changes})
	some change in document.terraform.resource_changes
	change.type in types
	some side in ["before", "after"]
	values := {value | walk(change.change[side], [_, value]); is_string(value); value != ""}
	count(values) > 0
	every value in values {
		regex.match(`^[0-9a-f]{16}$`, value)
	}
}
