package capacity_gate.rules.dedicated

import data.capacity_gate.adapters
import data.capacity_gate.commitments

level := "warn"

findings contains {"address": change.address, "msg": wording(change)} if {
	some change in facts
	commitments.bought(change)
	commitments.subject(change).kind == adapters.blank.kind
	change.after.details.tenancy == "dedicated"
}

# These helpers have names that the gate has since given a meaning.
facts := [change | some change in commitments.changes; change.type in adapters.types]

wording(change) := sprintf("A dedicated %s costs more.", [change.type])
