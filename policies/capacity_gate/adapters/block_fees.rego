# What a capacity_block is paid up front.
#
# A fee has the `days` that it pays for, its `dollars`, which are null if the plan does not show them, and whether
# they are `secret`. One that is not paid yet has the `cap`: the attribute that gives the most that it may be.
package capacity_gate.adapters

import data.capacity_gate.plan

_block_fees(resource) := [fee |
	paid_days := _first([object.get(resource.prior, "extension_days", null), 0])
	some fee in [_purchase_fee(resource), _paid_extensions(resource, paid_days), _new_extension(resource, paid_days)]
	fee.days != 0
]

# The cap says nothing of a block that was imported, so a bought one has its own fee or none.
_purchase_fee(resource) := _fee(resource, "upfront_fee", _value(resource, "duration_days")) if {
	_is_bought(resource)
} else := _capped_fee(resource, "max_upfront_fee", _value(resource, "duration_days"))

# It is read from the prior state, because a plan that extends the block again leaves it unknown.
_paid_extensions(resource, days) := object.union(_fee(resource, "extension_fees", days), {"dollars": paid}) if {
	paid := object.get(resource.prior, "extension_fees", null)
}

_new_extension(resource, paid_days) := _capped_fee(resource, "max_extension_fee", days) if {
	days := max([0, _extension_days(resource) - paid_days])
} else := _capped_fee(resource, "max_extension_fee", null)

_capped_fee(resource, attribute, days) := object.union(_fee(resource, attribute, days), {"cap": attribute})

_fee(resource, attribute, days) := {
	"days": days,
	"dollars": _value(resource, attribute),
	"secret": plan.any_marked(resource.sensitive, {attribute}),
}
