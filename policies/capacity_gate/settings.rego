# METADATA
# title: The reviewers' settings, with their defaults
package capacity_gate.settings

default given := {}

given := data.capacity if is_object(data.capacity)

# An empty value in YAML is null, and means the same as leaving the key out.
get(path, fallback) := value if {
	value := object.get(given, path, null)
	value != null
} else := fallback

# People quote numbers and capitalise words, and mean the same.
entries(key) := tidied(get([key], []))

tidied(list) := [{name: _tidy(name, value) | some name, value in entry; value != null} | some entry in list]

_tidy(name, value) := to_number(value) if {
	name in {"floor", "count", "up_to", "term_months", "discount", "hourly_rate", "replaces", "min_count", "physical_gpus", "min_gpus", "deserved_gpus", "limit_gpus"}
} else := lower(value) if {
	name in {"rule", "unit", "region", "instance_type", "zone", "from", "to"}
} else := [lower(item) | some item in value] if {
	name in {"instance_types", "zones"}
} else := value

min_window_days := to_number(get(["evidence", "min_window_days"], 90))

max_age_days := to_number(get(["evidence", "max_age_days"], 7))

max_ignored_hours := to_number(get(["evidence", "max_ignored_hours"], 0))

max_term_months := to_number(get(["max_term_months"], 6))

all_sources := ["file", "prometheus", "cloudwatch", "capacity_manager", "athena"]

sources := {lower(source) | some source in get(["evidence", "sources"], all_sources)}
