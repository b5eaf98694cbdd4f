# METADATA
# title: Adapters
# description: |
#   Each file declares resource types in `declared`, and defines `commitment(resource)` for them.
#
#   A declaration has:
#     sensitive  the attributes that reports print. If the plan marks one, the resource's details are withheld
#     traits     the keys of `blank` that are the same for every resource of the type
#     reads      other resource types that the adapter looks up (optional)
#     shaped_by  all the values that it reads, but for `id`, `name` and the prior `state`. Resources that agree in
#                these are then read once, which saves time in a large plan (optional)
#
#   `advice[type]` is optional text for rules to print: the remedies to_target, to_target_existing and to_keep, and a
#   message and a remedy for each unsized_reason. It is kept apart so that no declaration depends on wording.
#
#   `own_pools[instance_type]` is for what is not counted in instances. It has the `unit` of its floors, its `region`,
#   its `label`, and the `parts` that one of the unit divides into.
#
#   A resource has its `type`, `address`, `place` and `values`, the marks of those that are `unknown` or `sensitive`,
#   and the `prior` values of the same object, which are {} for a new one. An unknown value is absent from `values`.
#
#   A commitment has its type, region and zone in lower case, as the settings are read.
#   It gives whichever keys of `blank` it knows, and those of these that apply:
#     tenancy             default or dedicated
#     platform            EC2's name for the operating system
#     fees                what a block is paid up front, as block_fees.rego describes
#     hourly_spend        the dollars an hour that it commits, whatever its count
#     plan_type           AWS's type of a Savings Plan, or null
#     covers              the region, family or instance_type that a discount pays for. {} is all of EC2, null unknown
#     term_is_assumed     the plan does not show its term, so it has the longest that there is
#     term_is_cap         its term is the longest that a postponement may make it
#     state               AWS's state of a future-dated request
#     commitment_days     what a future-dated request asks for
#     waits_for_approval  the apply waits until AWS has approved the request
#     duration_days       a block's length, without extensions
#     latest_start        the last start that a block's search takes
#     latest_end          the end of a block's search window
#     ultraserver         the block is an UltraServer
#     calendar_mode       Google's calendar mode, whose window ends at window_end
#     discount_days       the term of the discount that comes with a Google future reservation, or 0
#     attached            a discount has a reservation attached
#     unsized_reason      the key in its advice that says why it may have no size
#     holds               other types that one of it counts as, and how many: a machine's GPUs, or what fits on a host
#     warns_without_floor with no floor for it, an addition only warns
#     missing             the instances of its count that are not held, such as those of a cancelled slice
#     term_attribute      the attribute that sets a new term
#     sold_terms          the only terms that are sold: each has its `days`, and the `choice` that buys it
#     reservations        the shapes of the reservations that a document shows, with null for what it does not
#     instance_types      the types that a fill may land in. Its instance_type is the first, or null if any is unknown
#     zones               the zones that a fill may land in, each with a `zone` and a `zone_id`
#     parts               the reservations that a fill holds or keeps: id, instance_type, zone, zone_id and count
#     doubt               the worst that a fill's unknown arguments can do to it, as fill_doubt.rego describes, or null
#     content             a hash of what cannot be read, so that a change in it shows
package capacity_gate.adapters

import data.capacity_gate.calendar

blank := {
	# Also future, block, host, throughput and document, and savings_plan or discount, which hold no capacity.
	"kind": "reservation",
	"cloud": "aws",
	"id": null,
	"name": null,
	"instance_type": null,
	"count": null,
	# What `count` counts. A unit other than instance has an entry in own_pools.
	"unit": "instance",
	"region": null,
	"zone": null,
	"zone_id": null,
	"start": 0,
	"end": calendar.never,
	# It cannot be cancelled for free before this.
	"bound_until": 0,
	# The length of a new term, where the dates only bracket it.
	"term_days": null,
	# Null where matching does not apply.
	"match": null,
	"ended": false,
	# Whether it holds capacity that a delete would give back.
	"releasable": true,
	# Whether a delete ends the bill despite bound_until.
	"free_to_cancel": false,
	# Dollars an instance-hour, where the resource itself says.
	"hourly_rate": null,
	# The attribute that sets the count.
	"count_attribute": "instance_count",
	# The smallest count that the cloud takes for it. Below that, it can only be removed.
	"least_count": 1,
	# Whether it is paid for, so that a lower count is a plan error or a replacement.
	"count_is_fixed": false,
	# The attribute that moves its end, if one does.
	"end_attribute": null,
	# Which of the catalog's limits a new one is held to: future or block.
	"booking_limits": null,
	# Whether its provider leaves alone the slots that a topology or a loan takes out of it.
	"tolerates_slices": false,
	# Whether an unsized waiver that gives the whole shape replaces what the adapter reads.
	"yields_to_waiver": false,
}

types contains type if some type, _ in declared

# What a type's commitment is before its adapter reads the resource.
blank_of(type) := object.union(blank, _declaration(type).traits)

sensitive_attributes(type) := _declaration(type).sensitive

# The other resource types that adapters look up.
reads contains type if {
	some declaration in declared
	some type in declaration.reads
}

_declaration(type) := object.union(_undeclared, object.get(declared, type, {}))

# This serves a type with no adapter, and a team's adapter that only adds to `types`.
_undeclared := {
	"traits": {},
	"sensitive": {
		"instance_type", "instance_count", "region", "availability_zone", "commitment", "commitment_days",
		"start_date", "end_date", "duration_days", "earliest_start", "latest_end", "ultraserver_count",
		"specific_reservation", "specific_sku_properties", "sku", "model_units", "resources", "total_target_capacity",
		"zone", "time_window", "delete_at_time", "instance_type_specifications", "model", "model_arn", "type", "plan",
	},
}
