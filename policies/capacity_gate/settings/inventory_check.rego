# METADATA
# title: Mistakes in an inventory
# description: Each has the `file` and a `problem`, and most have a `path`. The rule unreadable_plan words them.
package capacity_gate.inventory_check

import data.capacity_gate.calendar
import data.capacity_gate.inventory_files

mistakes contains object.union(mistake, {"file": file.name}) if {
	some file in inventory_files.listed
	some mistake in _mistakes_in(file.contents)
}

_mistakes_in(contents) := [{"problem": "not_an_inventory"}] if {
	not _is_an_inventory(contents)
} else := [{"problem": "newer_inventory", "version": contents.format_version}] if {
	is_number(contents.format_version)
	contents.format_version > inventory_files.format_version
} else := at_the_top if {
	at_the_top := [_at([key], mistake) |
		some key, field in inventory_files.fields.file
		mistake := _mistake(field, object.get(contents, key, null))
	]
	at_the_top != []
} else := in_items if {
	in_items := array.concat(_in_list("gaps", contents.gaps), _in_list("holdings", contents.holdings))
	in_items != []
} else := _without_size(contents.holdings)

_is_an_inventory(contents) if {
	some key in {"holdings", "gaps"}
	key in object.keys(contents)
}

# A newer format may have renamed those keys. A plan's format_version is text.
_is_an_inventory(contents) if is_number(contents.format_version)

# Only the first item with each mistake is named, since a long list tends to repeat it.
_in_list(name, items) := [_at([name, first], _mistake({"is": "map", "needed": true}, items[first]))] if {
	first := min({i | some i, item in items; not is_object(item)})
} else := [_at([name, first, key], _mistake(field, object.get(items[first], key, null))) |
	some key, field in inventory_files.fields[name]

	# Most keys have few distinct values.
	values := {object.get(item, key, null) | some item in items}
	wrong := {value | some value in values; not _is_right(field, value)}
	count(wrong) > 0
	first := min({i | some i, item in items; object.get(item, key, null) in wrong})
]

# A Savings Plan alone has no type, region or count. Anything else would be in no pool without them.
_without_size(holdings) := [{"problem": "inventory_lacks", "path": ["holdings", first, key]} |
	some key in ["instance_type", "region", "count"]
	first := min({i |
		some i, holding in holdings
		holding.kind != "savings_plan"
		object.get(holding, key, null) in {null, ""}
	})
]

_at(path, mistake) := object.union(mistake, {"path": path})

_mistake(field, null) := {"problem": "inventory_lacks"} if field.needed

_mistake(field, value) := {"problem": "wrong_in_inventory", "wanted": field.is, "value": value} if {
	value != null
	not _fits(field.is, value)
}

_is_right(field, null) if not field.needed

_is_right(field, value) if _fits(field.is, value)

_fits("text", value) if is_string(value)

_fits("name", value) if trim_space(value) != ""

_fits("flag", value) if is_boolean(value)

_fits("list", value) if is_array(value)

_fits("map", value) if is_object(value)

_fits("time", value) if calendar.seconds(value)

_fits("count", value) if {
	is_number(value)
	value >= 0
}

_fits("names", value) if {
	is_array(value)
	every name in value {
		trim_space(name) != ""
	}
}
