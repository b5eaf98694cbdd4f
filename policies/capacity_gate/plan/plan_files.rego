# METADATA
# title: The plans that are judged together
# description: |
#   The input is one plan, or a list of {path, contents} as `conftest --combine` gives it.
#   Several plans are read as one, in which each is a module. So an address is unique, and a reference stays in its
#   own plan. The constructor of findings takes that module off again.
package capacity_gate.plan_files

import data.capacity_gate.names

several if is_array(input)

# Each has its `name`, the `module` that it is read as, and its `contents`. A plan on its own is in no module.
listed := [{"name": name, "module": _module(i), "contents": object.get(file, "contents", null)} |
	some i, file in input
	name := object.get(file, "path", "")
] if {
	several
} else := [{"name": _only_name, "module": "", "contents": input}]

default _only_name := ""

_only_name := names.join_with("/", data.conftest.file.dir, data.conftest.file.name) if {
	data.conftest.file.dir != ""
} else := data.conftest.file.name

# No real module has a # in its name.
_module(position) := names.join("module.plan#", json.marshal(position))

# The module of the plan that an address is in. It is "" for a plan on its own, and for a place in the settings.
module_of(address) := module if {
	several
	[module] := regex.find_n(`^module\.plan#\d+`, address, 1)
} else := ""

# The plan that an address, or a module's address, is in.
of(address) := _by_module[module_of(address)]

_by_module := {file.module: file | some file in listed}

same(address, other) if module_of(address) == module_of(other)

# An address as its own plan writes it.
local(address) := regex.replace(address, `^module\.plan#\d+\.?`, "") if {
	several
} else := address

# An address as the rules know it.
within(file, address) := address if {
	file.module == ""
} else := file.module if {
	address == ""
} else := names.join_with(".", file.module, address)

# The modules of the plans that a waiver names: by the whole name, or else by the end of the path. * matches anything.
modules_named(name) := whole if {
	whole := {file.module | some file in listed; path(file.name) == path(name)}
	count(whole) > 0
} else := {file.module |
	some file in listed
	regex.match(names.pattern(names.join("*/", path(name))), names.join("/", path(file.name)))
}

# A plan's name, however the shell or the system wrote it.
path(name) := trim_prefix(replace(name, `\`, "/"), "./")
