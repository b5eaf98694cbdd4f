# METADATA
# description: A request outside the cloud's limits is refused at apply, after the pull request has merged.
package capacity_gate.rules.lead_time

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.commitments
import data.capacity_gate.holdings
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.text
import data.capacity_gate.timeline

title := "Stay within the cloud's booking limits"

level := "deny"

# The limits are the catalog's.
# internal/gate/limits_test.go holds this rule and the provider to one table of cases.
facts contains object.union(breach, {"waive": [{"address": breach.address}]}) if {
	some breach in (_aws_breaches | _google_breaches)
}

facts contains {"address": request.address, "advisory": true, "problem": "short_notice"} if {
	some request in _requests
	_lead_days(request) >= catalog.future.min_lead_days
	_lead_days(request) < catalog.future.advised_lead_days
}

_requests := [request | some request in _booked; request.booking_limits == "future"]

_blocks := [block | some block in _booked; block.booking_limits == "block"]

_booked := [purchase | some purchase in commitments.purchases; purchase.booking_limits != null]

# It is undefined for a start that is not known.
_lead_days(commitment) := (commitment.start - plan.now) / calendar.day if commitment.start > 0

_outside(value, least, _) if value < least

_outside(value, _, most) if value > most

_aws_breaches contains {"address": request.address, "problem": "request_start", "start": request.start} if {
	some request in _requests
	_outside(_lead_days(request), catalog.future.min_lead_days, catalog.future.max_lead_days)
}

_aws_breaches contains {"address": request.address, "problem": "request_family", "type": request.instance_type} if {
	some request in _requests
	series := catalog.series(request.instance_type)
	not catalog.future.min_commitment_days[series]
}

_aws_breaches contains {
	"address": request.address,
	"problem": "request_commitment",
	"type": request.instance_type,
	"days": request.commitment_days,
	"least": least,
} if {
	some request in _requests
	is_number(request.commitment_days)
	least := catalog.future.min_commitment_days[catalog.series(request.instance_type)]
	request.commitment_days < least
}

_aws_breaches contains {"address": request.address, "problem": "request_vcpus", "vcpus": vcpus} if {
	some request in _requests
	vcpus := request.count * catalog.size(request.instance_type, "vcpu")
	vcpus < catalog.future.min_vcpus
}

_aws_breaches contains {"address": block.address, "problem": "block_start", "start": block.start} if {
	some block in _blocks
	_lead_days(block) > catalog.block.max_lead_days
}

# AWS may offer a shorter block that starts at once, but the provider buys none that is shorter than asked for.
_aws_breaches contains {"address": block.address, "problem": "block_window", "days": block.duration_days} if {
	some block in _blocks
	earliest_end := max([plan.now, block.start]) + (block.duration_days * calendar.day)
	block.latest_end < earliest_end
}

_aws_breaches contains {"address": block.address, "problem": "block_last_start"} if {
	some block in _blocks
	block.latest_start < max([plan.now, block.start])
}

_aws_breaches contains {"address": block.address, "problem": "block_size", "count": block.count} if {
	some block in _blocks
	not block.ultraserver
	block.count > catalog.block.max_instances
}

_aws_breaches contains {"address": block.address, "problem": "block_duration", "days": block.duration_days} if {
	some block in _blocks
	block.duration_days > catalog.block.max_daily_step_days
	_not_sold_by_the_week(block.duration_days)
}

_aws_breaches contains {"address": block.address, "problem": "blocks_in_all", "count": most} if {
	some block in _blocks
	most := max([point.after | some point in _over_block_total; pools.holds_at(block, point.at)])
}

_not_sold_by_the_week(days) if days % 7 != 0

_not_sold_by_the_week(days) if days > catalog.block.max_duration_days

_over_block_total := [point |
	spans := [{"start": held.start, "end": held.end, "size": held.count} |
		some held in holdings.after
		held.kind == "block"
	]
	some point in timeline.levels({"after": spans})
	point.after > catalog.block.max_total_instances
]

_calendar_requests := [change.after |
	some change in commitments.changes
	change.after.calendar_mode
	change.after.binds_from != null
]

_google_breaches contains {"address": request.address, "problem": "calendar_too_soon"} if {
	some request in _calendar_requests
	request.start - plan.now < catalog.calendar_mode.min_lead_hours * calendar.hour
}

_google_breaches contains {"address": request.address, "problem": "calendar_too_far", "start": request.start} if {
	some request in _calendar_requests
	_lead_days(request) > catalog.calendar_mode.max_lead_days
}

_google_breaches contains {"address": request.address, "problem": "calendar_duration"} if {
	some request in _calendar_requests
	days := (request.window_end - request.start) / calendar.day
	_outside(days, 1, catalog.calendar_mode.max_duration_days)
}

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("short_notice", _) := {
	"message": sprintf(
		"It starts in under %d days, so AWS is likelier to decline it, and cancelling it will cost.",
		[catalog.future.advised_lead_days],
	),
	"remedy": "Start later if the work allows.",
}

_words("request_start", fact) := _aws_words(
	sprintf(
		"It starts on %s, and AWS takes requests %d to %d days ahead.",
		[calendar.date(fact.start), catalog.future.min_lead_days, catalog.future.max_lead_days],
	),
	"Move start_date into that range. For capacity now, use capacity_reservation.",
)

_words("request_family", fact) := _aws_words(
	sprintf("AWS takes no future-dated requests for %s.", [fact.type]),
	"For a P or Trn type, use capacity_block.",
)

_words("request_commitment", fact) := _aws_words(
	sprintf("It commits for %d days, and the least for %s is %d.", [fact.days, fact.type, fact.least]),
	"Raise commitment_days.",
)

_words("request_vcpus", fact) := _aws_words(
	sprintf("It has %d vCPUs in all, and a future-dated request needs %d.", [fact.vcpus, catalog.future.min_vcpus]),
	"Ask for more instances, or use capacity_reservation.",
)

_words("block_start", fact) := _aws_words(
	sprintf(
		"It cannot start before %s, and AWS sells blocks up to %d days ahead.",
		[calendar.date(fact.start), catalog.block.max_lead_days],
	),
	sprintf("Buy it on or after %s.", [_days_before(fact.start, catalog.block.max_lead_days)]),
)

_words("block_window", fact) := {
	"message": sprintf("What is left of its window is shorter than its %s.", [text.counted(fact.days, "day")]),
	"remedy": "Move latest_end later, with room for the wait until apply. Blocks end at 11:30 UTC.",
}

_words("block_last_start", _) := {
	"message": "Its latest_start has passed, or is before its earliest_start.",
	"remedy": "Move latest_start later.",
}

_words("block_size", fact) := _aws_words(
	sprintf("It has %d instances, and a block has at most %d.", [fact.count, catalog.block.max_instances]),
	"Buy several smaller blocks.",
)

_words("block_duration", fact) := _aws_words(
	sprintf("AWS sells no block of %d days.", [fact.days]),
	sprintf(
		"Use whole days up to %d, or whole weeks up to %d days.",
		[catalog.block.max_daily_step_days, catalog.block.max_duration_days],
	),
)

_words("blocks_in_all", fact) := _aws_words(
	sprintf(
		"With it, blocks may hold %d instances at once, and AWS allows %d.",
		[fact.count, catalog.block.max_total_instances],
	),
	"Buy fewer, or set earliest_start and latest_end so that the blocks cannot overlap.",
)

_words("calendar_too_soon", _) := {
	"message": sprintf(
		"It starts in under %d hours, the least notice in Google's calendar mode.",
		[catalog.calendar_mode.min_lead_hours],
	),
	"remedy": "Start later.",
}

_words("calendar_too_far", fact) := {
	"message": sprintf(
		"It starts in over %d days, which Google's calendar mode does not offer.",
		[catalog.calendar_mode.max_lead_days],
	),
	"remedy": sprintf("Submit it on or after %s.", [_days_before(fact.start, catalog.calendar_mode.max_lead_days)]),
}

_words("calendar_duration", _) := {
	"message": sprintf(
		"Google's calendar mode takes 1 to %d days, and this is not known to be within that.",
		[catalog.calendar_mode.max_duration_days],
	),
	"remedy": "Set time_window to literal times in that range.",
}

_aws_words(message, fix) := {
	"message": message,
	"remedy": sprintf("%s If AWS has changed this limit, name it in ignore_limits, and waive this rule.", [fix]),
}

_days_before(at, days) := calendar.date(at - (days * calendar.day))
