# METADATA
# title: The targets behind an ID, an ARN or a reference
# description: |
#   An aim has the `names` of what it is seen to target, and those that it `may` target where the plan does not show.
#   It is `whole` if it can target nothing else. A name stands for all the targets that have it, so that many
#   consumers of one block or one group are not each joined with every reservation in it.
package capacity_gate.aims

import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.references
import data.capacity_gate.sides
import data.capacity_gate.targets

group_types := {"capacity_group", "aws_resourcegroups_group"}

reads := {"aws_resourcegroups_group", "aws_resourcegroups_resource"}

none := {"names": set(), "may": set(), "whole": true}

merged(list) := {
	"names": {name | some aim in list; some name in aim.names},
	"may": {name | some aim in list; some name in aim.may},
	"whole": ({aim.whole | some aim in list} - {true}) == set(),
}

# The aim of an argument that holds IDs or ARNs. `kind` is "reservations" or "groups".
at(resource, path, kind) := merged(array.concat(
	[of_value(value, kind) | some value in _texts(object.get(resource.values, path, null))],
	[traced(resource, path, kind) | _is_partly_unknown(resource, path)],
))

_texts(value) := [text | walk(value, [_, text]); is_string(text); text != ""]

_is_partly_unknown(resource, path) if {
	sides.is_unknown(resource.unknown, path)
} else if {
	plan.marked(object.get(resource.unknown, path, false))
} else if {
	[argument] := path
	not argument in object.keys(resource.values)
}

of_value(value, kind) := {"names": {name}, "may": set(), "whole": object.get(_known_index(kind), name, false)} if {
	name := _name(value, kind)
}

_name(value, "reservations") := names.last_segment(value)

_name(value, "groups") := value

# The aim of what is not known until apply, by what its expression refers to.
traced(resource, path, kind) := {"names": found, "may": may, "whole": whole} if {
	sources := references.at(resource, path)
	found := names_of(references.addresses(sources, _types(kind)), kind)
	whole := _is_whole(sources, found)
	among := _among(path, kind, whole)
	may := {name | _may_name_more(path, sources, found); some name in _reach(resource.address, kind, among)}
}

_may_name_more(_, _, found) if count(found) == 0

# A list may take its other items from a local.
_may_name_more(path, sources, _) if {
	references.has_local(sources)
	endswith(path[count(path) - 1], "s")
}

default _is_whole(_, _) := false

_is_whole(_, found) if count(found) > 0

# An ID that is not known yet is that of something in the plan, unless a data source is still to find it.
_is_whole(sources, _) if {
	{source.type | some source in sources} - {"local", "var"} == set()
	plan.deferred_reads("capacity_reservations", "reservations") == []
}

# One unknown ID is that of something new. An unknown list may hold old ones too.
_among(path, kind, whole) := names.join("new ", kind) if {
	whole == true
	regex.match(`_(id|arn)$`, path[count(path) - 1])
} else := kind

_reach(address, kind, among) := names_of(reach.addresses, kind) | places if {
	is_string(among)
	reach := references.reach(references.module_of(address), _types(kind))
	places := {[among, module] | some module in reach.modules}
}

_types("reservations") := targets.types

_types("groups") := group_types

names_of(addresses, kind) := {references.name_in(_known_index(kind), address) | some address in addresses}

_known_index("reservations") := {name: true |
	some target in targets.listed
	some name in (target.names | target.member_names)
}

_known_index("groups") := {name: true |
	some side in ["before", "after"]
	some type in group_types
	some group in sides.of(side, type)
	some name in names_of_group(group)
}

names_of_group(group) := union({
	{name | some name in references.names_of(group.address)},
	{group.values.arn | is_string(group.values.arn)},
	references.places(group.address, "groups"),
	{name | sides.is_new(group); some name in references.places(group.address, "new groups")},
})

# Whether an argument has the `id` of a fill, and no reservation's.
is_id_of_a_fill(resource, path) if {
	some value in _texts(object.get(resource.values, path, null))
	startswith(value, "fill-")
} else if {
	"capacity_fill" in plan.types
	_is_partly_unknown(resource, path)
	reads_only_a_fills_id(references.at(resource, path))
}

reads_only_a_fills_id(sources) if {
	read := {[source.type, source.attribute] | some source in sources; source.type in targets.types}
	read == {["capacity_fill", ".id"]}
}
