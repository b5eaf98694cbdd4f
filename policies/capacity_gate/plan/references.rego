# METADATA
# title: References, followed through modules' variables and outputs
# description: |
#   A reference leads to a source, which has the `type` and `address` of a resource and the `attribute` that is read.
#   The plan does not show locals, so one ends the trail, as a source of the type "local". A value that is written out
#   for a variable is a source of the type "var". A module is written as the start of its addresses: `module.a["x"].`
package capacity_gate.references

import data.capacity_gate.configuration
import data.capacity_gate.groups
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.plan_files

# The sources of what a resource has at a path, such as ["launch_template", 0, "id"]. A dynamic block has none.
at(resource, path) := _followed(_within(module_of(resource.address), block, written, index)) if {
	block := configuration.block_of(resource.change)
	written := object.get(block.expressions, path, {})
	index := object.get(resource.change, "index", null)
} else := set()

# The addresses that an attribute of a planned change may refer to.
followed(change, attribute) := {source.address |
	some source in at({"address": change.address, "change": change}, [attribute])
}

# The sources of the outputs of a module.
of_outputs(module) := _followed(_within(module, {}, _configured(module).outputs, null))

# The addresses of the sources that have one of some types.
addresses(sources, types) := {source.address | some source in sources; source.type in types}

has_local(sources) if "local" in {source.type | some source in sources}

# METADATA
# description: |
#   Where a local or a dynamic block in a module can get a resource of some types from: the `addresses` that the
#   module is called with, and anything in the `modules`. If it is called with locals, that is the whole plan.
reach(module, types) := {"addresses": passed, "modules": {module} | outer} if {
	sources := _arguments_of(module)
	passed := addresses(sources, types)
	outer := {root_of(module) | count(passed) == 0; has_local(sources)}
}

# What a reference may call a resource: itself, its block, or its block in any instance of its module.
names_of(address) := [address, names.without_last_index(address), names.without_indexes(address)]

# The narrowest name for an address that is a key of an index.
name_in(index, address) := [name | some name in names_of(address); index[name]][0]

module_of(address) := regex.find_n(_calls("*"), address, 1)[0]

root_of(address) := names.join(plan_files.module_of(address), ".") if {
	plan_files.several
} else := ""

# The names of a resource for a search by `reach`: what it is, with each module that it is in.
places(address, what) := {[what, module] | some module in _enclosing(module_of(address))} if is_string(what)

_enclosing(module) := {outer |
	some depth in numbers.range(0, count(regex.find_n(_call, module, -1)))
	some outer in regex.find_n(_calls(replace("{n}", "n", json.marshal(depth))), module, 1)
}

_index := `\[(?:"(?:\\.|[^"\\])*"|\d+)\]`

_call := replace(`module\.[^.\[]+(?:<index>)?\.`, "<index>", _index)

_calls(times) := strings.replace_n({"<call>": _call, "<times>": times}, "^(?:<call>)<times>")

_patterns := {name: strings.replace_n({"<call>": _call, "<index>": _index}, pattern) |
	some name, pattern in {
		"caller": `^((?:<call>)*)module\.([^.\[]+)(<index>)?\.$`,
		"output": `^(module\.([\w-]+)(?:<index>)?)(?:\.([\w-]+))?`,
		"resource": `^((?:data\.)?([\w-]+)\.[\w-]+(?:<index>)?)(.*)$`,
	}
}

# It is undefined where the pattern does not match. A part that is left out is "".
_parts(pattern, written) := regex.find_all_string_submatch_n(_patterns[pattern], written, 1)[0]

# The references in an expression of a block or a module call, each with the module that it is written in.
_within(module, block, expression, index) := {[module, reference] | some reference in (own | iterated)} if {
	# conftest's OPA refuses an argument whose type it cannot infer.
	is_string(module)
	written := _narrowest(configuration.references_in(expression))
	direct := {reference | some reference in written; not _is_iterator(reference)}
	open := {reference | "count.index" in written; some reference in direct; _may_be_offset(module, block, reference)}
	own := _keyed(direct - open, _key_used(written, index)) | open

	# each.value is the item of for_each that has the same key.
	iterated := {reference |
		strings.any_prefix_match(written, "each.value")
		collection := _narrowest(configuration.references_in(object.get(block, "for_each_expression", {})))
		some reference in _keyed(collection, index)
	}
}

# Terraform lists a.b.c and then a.b too.
_narrowest(written) := {reference |
	some reference in written
	not strings.any_prefix_match(written, [names.join(reference, "."), names.join(reference, "[")])
}

_is_iterator(reference) if strings.any_prefix_match(reference, ["each.", "count."])

# Beside a variable or a local, the key may only serve to look up another one.
_key_used(written, index) := index if {
	count({"each.key", "count.index"} & written) > 0
	not strings.any_prefix_match(written, ["var.", "local."])
} else := null

# The plan does not show arithmetic, as in [count.index + 1]. Subnets are often skipped or taken in turn.
_may_be_offset(_, _, reference) if regex.match(`^(data\.)?aws_subnet\.`, reference)

# Any other index is taken as written, unless there are instances to spare.
_may_be_offset(module, block, reference) if {
	strings.any_prefix_match(reference, ["aws_", "capacity_"])
	_counts[names.join(module, reference)] > _counts[names.join(module, block.address)]
}

# Maps each block that has a count to its number of instances after the plan.
_counts := {address: count(instances) |
	counted := [change | some change in plan.changes; is_number(change.index); change.change.actions != ["delete"]]
	some address, instances in groups.by_key(counted, [names.without_last_index(each.address) | some each in counted])
}

_keyed(written, index) := {_instance(reference, index) | some reference in written}

# Of capacity_reservation.pool[each.key].id, the plan shows only the block.
_instance(reference, index) := names.indexed(reference, index) if {
	index != null
	regex.match(`^(data\.)?[\w-]+\.[\w-]+$`, reference)
	not strings.any_prefix_match(reference, ["var.", "local."])
} else := reference

_followed(start) := {_source(module, reference) |
	some [module, reference] in _step(_step(_step(_step(_step(_step(start))))))
}

_step(current) := {next | some [module, reference] in current; some next in _behind(module, reference)}

# A variable is given by the module's caller, and an output by the module itself.
_behind(module, reference) := given if {
	startswith(reference, "var.")
	caller := _caller(module)
	variable := regex.find_n(`[\w-]+`, reference, 2)[1]
	given := _within(caller.module, caller.call, caller.call.expressions[variable], caller.index)
	count(given) > 0
} else := _within(inner, {}, expressions, null) if {
	startswith(reference, "module.")
	[_, call, _, wanted] := _parts("output", reference)
	inner := names.join(module, names.join(call, "."))
	expressions := [output.expression | some name, output in _configured(inner).outputs; wanted in {name, ""}]
} else := {[module, reference]}

_caller(module) := {"module": outer, "call": _configured(outer).module_calls[name], "index": _key(index)} if {
	module != root_of(module)
	[_, outer, name, index] := _parts("caller", module)
}

_key(index) := json.unmarshal(index)[0] if {
	json.is_valid(index)
} else := null

_configured(module) := configuration.module_at(names.without_indexes(trim_suffix(module, ".")))

_arguments_of(module) := _followed(_within(caller.module, caller.call, caller.call.expressions, caller.index)) if {
	caller := _caller(module)
} else := set()

# A trail that is still in a module's output after the last step is as lost as one in a local.
_source(module, reference) := {"type": type, "address": names.join(module, address), "attribute": attribute} if {
	[_, address, type, attribute] := _parts("resource", reference)
	type != "module"
} else := {"type": "local", "address": names.join(module, reference), "attribute": ""}
