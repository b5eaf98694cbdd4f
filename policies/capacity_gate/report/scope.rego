# METADATA
# title: The resource types that the gate's own rules read
# description: |
#   `capacity check` leaves the others out before it parses a plan, unless a team's rules are loaded.
#   Nothing in the pipeline depends on this, so a rule gets any type that is in its input.
package capacity_gate.scope

import data.capacity_gate.adapters

# METADATA
# entrypoint: true
# description: Takes a list of types as the input.
of_input := read(input)

read(types) := {type | some type in types; _is_read(type)}

_is_read(type) if startswith(type, "capacity_")

_is_read(type) if adapters.commits_money(type)

_is_read(type) if type in _declared_reads

_declared_reads := adapters.reads | {type | some name; some type in data.capacity_gate.rules[name].reads}
