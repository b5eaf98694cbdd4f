# METADATA
# title: Each entry point, with the functions that make words undefined
package wordless

result := answers if {
	answers := _answers with sprintf as _undefined with concat as _undefined with time.format as _undefined_time
}

_answers := {
	"report": data.capacity_gate.verdict.report,
	"conftest": count(data.main.deny) > 0,
	"hosts": count([line | some line in data.capacity_gate.hosts.lines.deny]) > 0,
}

_undefined(first, second) := "" if type_name([first, second]) == "no such type"

_undefined_time(at) := "" if type_name(at) == "no such type"
