# METADATA
# title: What is held already and has no size, so that a pool's total may be too low
package capacity_gate.unsized_holdings

import data.capacity_gate.commitments
import data.capacity_gate.documents
import data.capacity_gate.model.floors
import data.capacity_gate.pools

# METADATA
# description: |
#   Each has the `commitment`, and the addresses of the additions that it may sit `beside` under a floor.
#   It is `certain` unless it is a template that may hold no reservation at all.
listed := [found |
	some change in commitments.changes
	change.before.key in commitments.unsized_keys.before
	commitment := _unchanged(change)
	shapes := _hidden_shapes(commitment, change.type)
	shapes != []
	found := {
		"commitment": commitment,
		"certain": object.get(commitment, "unsized_reason", null) != "template_hidden",
		"beside": {address | some shape in shapes; some address in _additions_beside(shape)},
	}
]

may_have_floor(shape) if {
	some entry in floors.listed
	_may_be_under(shape, entry)
}

_unchanged(change) := change.after if {
	change.fate == "stay"
	change.after == change.before
} else := change.remains if {
	change.remains != null
}

# Spend is in no pool of instances, and nor is a type with no adapter, unless it is of EC2's capacity.
_hidden_shapes(commitment, type) := [] if {
	commitments.counts_spend(commitment)
} else := [commitment | regex.match(`^(capacity|aws_ec2|awscc_ec2)_`, type)] if {
	commitment.kind == "unadapted"
} else := [held | some held in documents.reservations_in(commitment); commitments.unknowns(held) != []] if {
	count(commitment.reservations) > 0
} else := [commitment]

_additions_beside(shape) := {held.address |
	some pool in pools.measured
	_may_be_under(shape, pool)
	some held in pool.adders
	held.cloud == shape.cloud
	_sort_of(held) == _sort_of(shape)
	held.start < shape.end
}

# A type or a region that is not known may be the floor's.
_may_be_under(shape, entry) if {
	shape.region in {null, entry.region}
	_may_be_of(shape, entry)
	floors.may_be_in(entry.zones, shape)
}

_may_be_of(shape, _) if shape.instance_type == null

_may_be_of(shape, pool) if floors.names_type_of(pool, shape)

_sort_of(commitment) := commitment.kind if {
	commitment.kind in {"discount", "throughput", "savings_plan"}
} else := "machines"
