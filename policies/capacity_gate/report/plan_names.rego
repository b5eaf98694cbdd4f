# METADATA
# title: Addresses as a reviewer knows them, where several plans are judged together
# description: The rules read each plan as a module, and this puts the plan's name in that module's place.
package capacity_gate.plan_names

import data.capacity_gate.names
import data.capacity_gate.plan_files

# The name of the plan that an address is in. It is "" for a place in the settings.
of(address) := plan_files.of(address).name if {
	plan_files.module_of(address) != ""
} else := ""

# Writes each address in a value as PLAN:ADDRESS.
shown(value) := value if {
	not plan_files.several
} else := _replaced(value, _shown_as)

# The same, but an address in the same plan as `own_address` needs no name. A pool's key is always written in full.
in_words(found, own_address) := object.union(words, shown(object.filter(found, {"pool"}))) if {
	own := {names.join(module, "."): "" | module := plan_files.module_of(own_address); module != ""}
	words := _replaced(found, object.union(_shown_as, own))
}

# The name goes into JSON text, so it is escaped as JSON.
_shown_as := {names.join(file.module, "."): names.join(escaped, ":") |
	some file in plan_files.listed
	escaped := trim_suffix(trim_prefix(json.marshal(file.name), `"`), `"`)
}

_replaced(value, replacements) := json.unmarshal(strings.replace_n(replacements, json.marshal(value)))
