# METADATA
# title: The files of `capacity inventory --format json`
# description: |
#   `capacity check` and the exports give them as data.capacity_inventories.files. conftest's --data puts the keys of
#   one file at the top of `data`, and does not say what the file is called.
package capacity_gate.inventory_files

# Each has its `name` and its `contents`, which may be anything until inventory_check has passed them.
listed := array.concat([file | some file in data.capacity_inventories.files], _from_conftest)

# A team's own data may have one of these keys, so it takes two to make an inventory.
_from_conftest := [{"name": "inventory.json", "contents": _at_the_top} |
	count(object.filter(_at_the_top, {"holdings", "gaps", "measured_at", "idle_monthly_cost"})) > 1
]

# Rego cannot list the top of `data` without recursing into the rules, so each key is asked for by name.
_at_the_top := object.union_n([
	{"format_version": value | value := data.format_version},
	{"measured_at": value | value := data.measured_at},
	{"accounts": value | value := data.accounts},
	{"account_names": value | value := data.account_names},
	{"regions": value | value := data.regions},
	{"all_regions": value | value := data.all_regions},
	{"gaps": value | value := data.gaps},
	{"holdings": value | value := data.holdings},
	{"idle_monthly_cost": value | value := data.idle_monthly_cost},
])

# The newest format that these rules read.
format_version := 1

# What the gate reads of a file, and of the items of its lists. A key that is not `needed` may be null or left out.
fields := {
	"file": {
		"format_version": {"is": "count"},
		"measured_at": {"is": "time", "needed": true},
		"accounts": {"is": "names", "needed": true},
		"account_names": {"is": "map"},
		"regions": {"is": "names", "needed": true},
		"all_regions": {"is": "flag"},
		"gaps": {"is": "list", "needed": true},
		"holdings": {"is": "list", "needed": true},
	},
	"gaps": {
		"account": {"is": "text"},
		"region": {"is": "text"},
		"subject": {"is": "text"},
		"cause": {"is": "text"},
		"remedy": {"is": "text"},
	},
	"holdings": {
		"id": {"is": "name", "needed": true},
		"account": {"is": "text"},
		"seen_from": {"is": "text"},
		"region": {"is": "text"},
		"kind": {"is": "name", "needed": true},
		"state": {"is": "text"},
		"source_id": {"is": "text"},
		"instance_type": {"is": "text"},
		"platform": {"is": "text"},
		"tenancy": {"is": "text"},
		"availability_zone": {"is": "text"},
		"availability_zone_id": {"is": "text"},
		"reserves_capacity": {"is": "flag"},
		"count": {"is": "count"},
		"undelivered": {"is": "count"},
		"start": {"is": "time"},
		"end": {"is": "time"},
		"commitment_end": {"is": "time"},
		"monthly_cost": {"is": "count"},
		"monthly_commitment": {"is": "count"},
		"plan": {"is": "text"},
	},
}

# The only tag that the gate reads. It has the ID of the fill that a reservation is part of.
fill_tag := "capacity:fill"

# METADATA
# entrypoint: true
# description: The files with only what the gate reads, for an export to build in. So no user's tag is sent to a host.
trimmed := [{"name": file.name, "contents": object.union(top, lists)} |
	some file in listed
	top := object.filter(file.contents, fields.file)
	lists := {key: [_trimmed(item, fields[key]) | some item in top[key]] | some key in ["gaps", "holdings"]}
]

_trimmed(item, kept) := object.union(object.filter(item, kept), tags) if {
	tags := {"tags": {fill_tag: id} | id := item.tags[fill_tag]}
}
