# METADATA
# title: What exists already, and the plan changes or removes
# description: Only these can give capacity back, so nothing else is searched for that.
package capacity_gate.altered

import data.capacity_gate.commitments

changes := [change |
	some change in commitments.changes
	before := change.before
	before != null
	before != change.after
]

addresses := {change.address | some change in changes}
