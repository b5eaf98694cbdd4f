# METADATA
# title: The reviewers' settings, with their defaults
package capacity_gate.settings

import data.capacity_gate.catalog

default given := {}

given := data.capacity if is_object(data.capacity)

# An empty value in YAML is null, and means the same as leaving the key out.
get(path, fallback) := value if {
	value := object.get(given, path, null)
	value != null
} else := fallback

# The entries of a list at the top of the settings.
entries(key) := tidied(get([key], []))

# People quote numbers and capitalise words, and mean the same.
tidied(list) := [_tidied_entry(entry) | some entry in list]

_tidied_entry(entry) := {key: _tidied_value(key, value) |
	some key, value in entry
	value != null
}

_tidied_value(key, value) := to_number(value) if {
	key in _number_keys
} else := lower(value) if {
	key in {"rule", "unit", "basis", "region", "instance_type", "zone", "from", "to"}
} else := [lower(item) | some item in value] if {
	key in {"instance_types", "zones"}
} else := {type: size | some type in _lowered_keys(value); size := _largest_size(value, type)} if {
	key == "units_per_instance"
} else := value

_lowered_keys(sizes) := {lower(type) | some type, _ in sizes}

# A type that is written in two letter cases has the larger of its sizes.
_largest_size(sizes, type) := max([to_number(size) | some written, size in sizes; lower(written) == type])

_number_keys := {
	"floor", "count", "up_to", "term_months", "term_days", "max_fee", "discount", "hourly_rate", "replaces",
	"min_count", "physical_gpus", "min_gpus", "deserved_gpus", "limit_gpus", "hours", "hours_ignored",
}

min_window_days := to_number(get(["evidence", "min_window_days"], 90))

max_age_days := to_number(get(["evidence", "max_age_days"], 7))

max_ignored_hours := to_number(get(["evidence", "max_ignored_hours"], 0))

max_term_months := to_number(get(["max_term_months"], catalog.term.usual_months))

# AWS advertises up to 72%. The deeper a discount, the more usage a commitment needs, so the default errs safe.
savings_plan_discount := to_number(get(["savings_plan_discount"], 0.72))

sources := {lower(source) | some source in get(["evidence", "sources"], catalog.sources)}

# The AWS regions that may hold commitments. It is empty where any may.
regions := {lower(region) | some region in get(["evidence", "regions"], [])}
