# METADATA
# title: The gate on hosts that take lines of text
# description: The plan is the input, but for Spacelift's, which is rebuilt here.
package capacity_gate.hosts

import data.capacity_gate.scope
import data.capacity_gate.verdict

# METADATA
# entrypoint: true
lines[finding.severity] contains verdict.line(finding) if some finding in verdict.findings

# Spacelift documents no timestamp, mode or after_unknown. A value that is not known is absent, where a null is not.
spacelift_plan(document) := {
	"format_version": "1.2",
	"timestamp": time.format(document.spacelift.request.timestamp_ns),
	"resource_changes": [_completed(change) | some change in document.terraform.resource_changes],
} if {
	is_array(object.get(document.terraform, "resource_changes", []))
} else := {}

_completed(change) := object.union({"mode": _mode(change), "change": {"after_unknown": unknown}}, change) if {
	unknown := {key: true |
		some key in ["region", "extension_days", "source_id", "reservation_arns", "principals", "slices"]
		key in object.get(_maybe_unknown, change.type, {"region"})
		not key in object.keys(change.change.after)
	}
} else := change

_maybe_unknown := {
	"capacity_block": {"extension_days"},
	"capacity_share": {"reservation_arns", "principals"},
	"capacity_topology": {"source_id", "slices"},
}

_mode(change) := "data" if {
	regex.match(`(^|\.)data\.[^.]+\.[^.]+$`, regex.replace(change.address, `\[("(\\.|[^"\\])*"|\d+)\]`, ""))
} else := "managed"

# What to deny a Spacelift run with, given the gate's own denials.
spacelift_denials(document, denials) := {hidden} if {
	hidden := sprintf("[unreadable_plan] %s: Spacelift has hashed its values. Turn on smart sanitization for the stack.", [min(_hashed(document))])
} else := {concat("", [line, _spacelift_hint(line)]) | some line in denials}

_spacelift_hint(line) := " Spacelift shows no data source, so put the floor in capacity.floors, and export the policy again." if {
	startswith(line, "[no_floor]")
} else := " Spacelift shows no configuration or data source, so an unsized waiver may have to declare the shape." if {
	startswith(line, "[unsized]")
} else := ""

# A hash is 16 hex digits, and without smart sanitization every string is one.
_hashed(document) := {change.address |
	types := scope.read({change.type | some change in document.terraform.resource_changes})
	some change in document.terraform.resource_changes
	change.type in types
	some side in ["before", "after"]
	texts := {value | walk(change.change[side], [_, value]); is_string(value); value != ""}
	count(texts) > 0
	every text in texts {
		regex.match(`^[0-9a-f]{16}$`, text)
	}
}
