# METADATA
# title: Capacity is given back
# description: Released GPU capacity may not be available again.
package capacity_gate.rules.releases_capacity

import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.words

level := "warn"

findings contains {
	"address": change.address,
	"message": sprintf("It %s, and that capacity may not be available again.", [_release(change)]),
	"remedy": "If another team could use it, hand it over with capacity_topology or capacity_share.",
} if {
	some change in commitments.changes
	change.before.releasable
}

_release(change) := sprintf("is cancelled (%v x %v)", [change.before.count, change.before.instance_type]) if {
	change.fate == "delete"
} else := "is given an end date that has passed" if {
	change.fate == "stay"
	change.after == null
} else := sprintf("shrinks from %s to %s", [words.figure(change.before.count), words.figure(change.after.count)]) if {
	change.fate == "stay"
	is_number(change.after.count)
	change.after.count < change.before.count
} else := sprintf("now ends sooner, on %s", [calendar.date(change.after.end)]) if {
	change.fate == "stay"
	change.after.end < change.before.end
}
