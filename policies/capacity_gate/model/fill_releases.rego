# METADATA
# title: What fills give back from a pool
# description: A fill gives back from its reservations, and a lower target may take nothing from them.
package capacity_gate.fill_releases

import data.capacity_gate.fills
import data.capacity_gate.holdings

# Takes holdings from before the plan. It gives each reservation of a fill that shrinks, and how many are `kept`.
among(list) := [{"held": held, "kept": kept} |
	fills.exist
	some fill in list
	some held in fills.reservations(fill)
	kept := max({0} | {later.count | some later in _reserved_after; later.id == held.id})
	kept < held.count
]

# Another resource may take a reservation over.
_reserved_after := array.concat(holdings.after, [part | some held in holdings.after; some part in held.parts])
