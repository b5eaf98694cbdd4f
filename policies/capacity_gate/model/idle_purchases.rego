# METADATA
# title: New reservations that nothing in the plan can use
package capacity_gate.idle_purchases

import data.capacity_gate.commitments
import data.capacity_gate.uses

# The addresses of the purchases that only a launch which targets them can run in.
targeted := {held.address |
	some held in commitments.purchases
	held.cloud == "aws"
	held.kind in commitments.ec2_kinds
	held.match in {null, "targeted"}
}

# The addresses of those that have no use.
listed := {address | some address in targeted; uses.is_idle(address)} if {
	uses.exist
} else := targeted

# Maps each that a consumer aims at in vain to the result of uses.miss.
missed := {address: uses.miss(address) | uses.exist; some address in listed}
