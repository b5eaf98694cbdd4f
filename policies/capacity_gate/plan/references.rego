# METADATA
# title: References, followed through modules' variables and outputs
# description: The plan does not show locals, so a reference that goes through one is lost.
package capacity_gate.references

import data.capacity_gate.configuration
import data.capacity_gate.names

# The addresses that an attribute may refer to, through up to four variables and outputs.
followed(place, attribute) := sources(configuration.referred(place, attribute))

sources(addresses) := _step(_step(_step(_step(addresses))))

_step(addresses) := {next | some address in addresses; some next in _sources(address)}

_call := `module\.([^.\[]+)(?:\[(?:"(?:\\.|[^"\\])*"|\d+)\])?\.`

# A variable is given by the module's caller, and an output by the module itself.
_sources(address) := {names.join(caller, reference) | some reference in given.references} if {
	[[_, caller, _, name, variable]] := regex.find_all_string_submatch_n(_variable, address, 1)
	given := _module(caller).module_calls[name].expressions[variable]
} else := {names.join(module, reference) | some reference in returned.references} if {
	[[_, module, _, output]] := regex.find_all_string_submatch_n(_output, address, 1)
	returned := _module(module).outputs[output].expression
} else := {address}

_variable := replace(`^((?:<call>)*)<call>var\.([\w-]+)`, "<call>", _call)

_output := replace(`^((?:<call>)+)([\w-]+)$`, "<call>", _call)

_module(prefix) := configuration.module_at(names.without_indexes(trim_suffix(prefix, ".")))
