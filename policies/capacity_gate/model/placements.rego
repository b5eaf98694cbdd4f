# METADATA
# title: The zones of subnets, and the names of placement groups
package capacity_gate.placements

import data.capacity_gate.fit
import data.capacity_gate.groups
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.references
import data.capacity_gate.sides

reads := {"aws_subnet", "aws_subnets", "aws_availability_zones", "aws_placement_group", "aws_vpc"}

# The limits on the zone that the subnets at a path set. There are none unless the plan shows every subnet.
subnet_limits(resource, path, argument) := fit.unsure(limits) if {
	# The plan does not show an ID that is written out in a list beside a reference.
	argument != "subnet_id"
	sides.value(resource, path) == null
	limits := _limits(_subnets_at(resource, path), argument)
} else := _limits(_subnets_at(resource, path), argument)

_subnets_at(resource, path) := [_described(id) | some id in ids] if {
	ids := _as_list(sides.value(resource, path))
} else := groups.joined(subnets) if {
	not _had_an_unseen_subnet(resource, path)
	sources := references.at(resource, path)
	subnets := [_subnets[references.name_in(_subnets, source.address)] | some source in sources]
	count(subnets) == count(sources)
} else := []

# A subnet that was in the list, and is not in the plan, was written out and may still be.
_had_an_unseen_subnet(resource, path) if {
	some id in object.get(resource.change.change.before, path, [])
	not _subnets[id]
	not id in {subnet.values.id | some subnet in sides.of("before", "aws_subnet")}
}

limits_of_ids(ids, argument) := _limits([_described(id) | some id in ids], argument)

_as_list(value) := [value] if is_string(value)

_as_list(value) := value if is_array(value)

_described(id) := _subnets[id][0] if {
	is_string(id)
} else := {"zone": [null], "zone_id": [null]}

_limits(subnets, argument) := [limit |
	some key in ["zone", "zone_id"]
	some limit in fit.limit(key, argument, [zone | some subnet in subnets; some zone in subnet[key]])
]

# Maps each ID and address to subnets, with the zones that each may be in.
_subnets := groups.of_pairs(array.concat(_single_subnets, _searched_subnets))

_single_subnets := [[name, object.union(zones, {"is_shared": _is_in_a_shared_vpc(subnet)})] |
	some subnet in sides.with_data("aws_subnet")
	zones := {key: [_shown(subnet, attribute)] | some key, attribute in _zone_attributes}
	some name in _names(subnet, ["id"])
]

_zone_attributes := {"zone": "availability_zone", "zone_id": "availability_zone_id"}

# aws_subnets gives only IDs, so their zones are known only if it filters by zone.
_searched_subnets := [[id, zones] |
	some search in sides.with_data("aws_subnets")
	not plan.any_marked(search.sensitive, {"filter"})
	zones := {"zone": _filtered(search, "availability-zone"), "zone_id": _filtered(search, "availability-zone-id")}
	zones != {"zone": [null], "zone_id": [null]}
	some id in search.values.ids
]

_filtered(search, name) := zones if {
	[zones] := [filter.values | some filter in search.values.filter; filter.name == name]
	not regex.match(`[*?]`, json.marshal(zones))
} else := [null]

_names(resource, attributes) := {name | some name in references.names_of(resource.address)} | {id |
	some attribute in attributes
	id := resource.values[attribute]
	is_string(id)
}

# What is sensitive is left unknown, so that no finding prints it.
_shown(resource, attribute) := resource.values[attribute] if {
	resource.values[attribute] != ""
	not plan.any_marked(resource.sensitive, {attribute})
} else := null

# The same zones under the other key, as far as an account's subnets and zone lists pair names with IDs.
translated(zones, from, to, account) := [_translation(zone, from, to, account) | some zone in zones]

_translation(zone, from, to, account) := other if {
	[other] := sort({pair[to] | some pair in _pairs; [pair[from], pair.account] == [zone, account]})
} else := null

_pairs contains {"zone": zone, "zone_id": id, "account": fit.account_of(subnet.address, subnet.change)} if {
	some subnet in sides.with_data("aws_subnet")
	zone := _shown(subnet, "availability_zone")
	id := _shown(subnet, "availability_zone_id")
	not null in {zone, id}
}

_pairs contains {"zone": zone, "zone_id": id, "account": fit.account_of(list.address, {})} if {
	some list in sides.with_data("aws_availability_zones")
	some i, zone in list.values.names
	id := list.values.zone_ids[i]
}

# The name of the placement group at a path, given by name, ID or ARN. It is "" for none, and null if it is not known.
group_name(resource, path) := name if {
	given := sides.value(resource, path)
	is_string(given)
	name := _name_of(names.last_segment(given))
} else := name if {
	[source] := sort(references.at(resource, path))
	[name] := sort(_group_names[references.name_in(_group_names, source.address)])
} else := null

_name_of(given) := given if {
	not regex.match(`^pg-[0-9a-f]{17}$`, given)
} else := max(_group_names[given])

_group_names := groups.of_pairs(pairs) if {
	pairs := [[name, _shown(group, "name")] |
		some group in plan.staying("aws_placement_group")
		some name in _names(group, ["placement_group_id"])
	]
}

# Every instance in a dedicated VPC is dedicated, whatever it asks for. Only their subnets can rule that out.
may_be_in_a_dedicated_vpc(resources) if {
	count(_dedicated_vpcs) > 0
	shared := {object.get(subnet, "is_shared", false) |
		some resource in resources
		some path in _subnet_paths
		sides.value(resource, path) != ""
		some subnet in _or_unseen(_subnets_at(resource, path))
	}
	shared != {true}
}

_subnet_paths := [["vpc_zone_identifier"], ["subnet_ids"], ["subnet_id"], ["network_interfaces", 0, "subnet_id"]]

_or_unseen([]) := [{}]

_or_unseen(subnets) := subnets if subnets != []

_dedicated_vpcs := {name |
	some vpc in sides.with_data("aws_vpc")
	vpc.values.instance_tenancy == "dedicated"
	some name in _names(vpc, ["id"])
}

default _is_in_a_shared_vpc(_) := false

_is_in_a_shared_vpc(subnet) if {
	is_string(subnet.values.vpc_id)
	not subnet.values.vpc_id in _dedicated_vpcs
}

_is_in_a_shared_vpc(subnet) if {
	count(_dedicated_vpcs) > 0
	sources := references.at(subnet, ["vpc_id"])
	{source.type | some source in sources} == {"aws_vpc"}
	count(references.addresses(sources, {"aws_vpc"}) & _dedicated_vpcs) == 0
}
