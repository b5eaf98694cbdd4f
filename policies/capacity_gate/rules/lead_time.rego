# METADATA
# title: Stay within the cloud's booking limits
# description: A request outside them is refused at apply, after the pull request has merged.
package capacity_gate.rules.lead_time

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.commitments
import data.capacity_gate.holdings
import data.capacity_gate.plan
import data.capacity_gate.timeline
import data.capacity_gate.waiver

level := "deny"

findings contains {
	"address": address,
	"message": message,
	"remedy": sprintf("%s If AWS has changed this limit, name it in ignore_limits, and waive this rule.", [remedy]),
	"waivers": [waiver.suggest("lead_time", address, {})],
} if {
	some [address, message, remedy] in _breaches
}

findings contains {
	"address": change.address,
	"message": text[0],
	"remedy": text[1],
	"waivers": [waiver.suggest("lead_time", change.address, {})],
} if {
	some change in commitments.changes
	change.after.details.calendar_mode
	change.after.binds_from != null
	some text in _calendar_breaches(change.after)
}

findings contains {
	"address": request.address,
	"advisory": true,
	"message": sprintf("It starts in under %d days, so AWS is likelier to decline it, and cancelling it will cost.", [days]),
	"remedy": "Start later if the work allows.",
} if {
	some request in _requests
	days := catalog.future.advised_lead_days
	_lead_days(request) >= catalog.future.min_lead_days
	_lead_days(request) < days
}

_new(type) := [change.after | some change in commitments.changes; change.type == type; commitments.bought(change); change.after != null]

_requests := _new("capacity_future_reservation")

_blocks := _new("capacity_block")

_lead_days(commitment) := (commitment.start - plan.now) / calendar.day if commitment.start > 0

_breaches contains [
	request.address,
	sprintf("It starts on %s, and AWS takes requests %d to %d days ahead.", [calendar.date(request.start), least, most]),
	"Move start_date into that range. For capacity now, use capacity_reservation.",
] if {
	some request in _requests
	least := catalog.future.min_lead_days
	most := catalog.future.max_lead_days
	true in {_lead_days(request) < least, _lead_days(request) > most}
}

_breaches contains [
	request.address,
	sprintf("AWS takes no future-dated requests for %s.", [request.instance_type]),
	"For a P or Trn type, use capacity_block.",
] if {
	some request in _requests
	series := catalog.series(request.instance_type)
	not catalog.future.min_commitment_days[series]
}

_breaches contains [
	request.address,
	sprintf("It commits for %d days, and the least for %s is %d.", [days, request.instance_type, least]),
	"Raise commitment_days.",
] if {
	some request in _requests
	least := catalog.future.min_commitment_days[catalog.series(request.instance_type)]
	days := request.details.commitment_days
	is_number(days)
	days < least
}

_breaches contains [
	request.address,
	sprintf("It has %d vCPUs in all, and a future-dated request needs %d.", [vcpus, catalog.future.min_vcpus]),
	"Ask for more instances, or use capacity_reservation.",
] if {
	some request in _requests
	vcpus := request.count * catalog.size(request.instance_type, "vcpu")
	vcpus < catalog.future.min_vcpus
}

_breaches contains [
	block.address,
	sprintf("It cannot start before %s, and AWS sells blocks up to %d days ahead.", [calendar.date(block.start), most]),
	sprintf("Buy it on or after %s.", [calendar.date(block.start - (most * calendar.day))]),
] if {
	some block in _blocks
	most := catalog.block.max_lead_days
	_lead_days(block) > most
}

# A block that starts at once may be up to a day short.
_breaches contains [block.address, "Its duration no longer fits before latest_end.", "Move latest_end later."] if {
	some block in _blocks
	block.details.latest_end <= max([plan.now, block.start]) + ((block.details.duration_days - 1) * calendar.day)
}

_breaches contains [
	block.address,
	sprintf("It has %d instances, and a block has at most %d.", [block.count, catalog.block.max_instances]),
	"Buy several smaller blocks.",
] if {
	some block in _blocks
	not block.details.ultraserver
	block.count > catalog.block.max_instances
}

_breaches contains [
	block.address,
	sprintf("AWS sells no block of %d days.", [days]),
	sprintf("Use whole days up to %d, or whole weeks up to %d days.", [daily, catalog.block.max_duration_days]),
] if {
	some block in _blocks
	days := block.details.duration_days
	daily := catalog.block.max_daily_step_days
	days > daily
	true in {(days % 7) != 0, days > catalog.block.max_duration_days}
}

_breaches contains [
	block.address,
	sprintf("With it, blocks may hold %d instances at once, and AWS allows %d.", [most, catalog.block.max_total_instances]),
	"Buy fewer, or set earliest_start and latest_end so that the blocks cannot overlap.",
] if {
	some block in _blocks
	most := max([point.after | some point in _crowded; block.start <= point.at; point.at < block.end])
}

_crowded := [point |
	some point in timeline.levels([[held.start, held.end, 0, held.count, 0] | some held in holdings.after; held.kind == "block"])
	point.after > catalog.block.max_total_instances
]

_calendar_breaches(request) := [text |
	limits := catalog.calendar_mode
	hours := (request.start - plan.now) / calendar.hour
	days := (request.details.window_end - request.start) / calendar.day
	some [breached, text] in [
		[hours < limits.min_lead_hours, [sprintf("It starts in under %d hours, the least notice in Google's calendar mode.", [limits.min_lead_hours]), "Start later."]],
		[hours > (limits.max_lead_days * 24), [
			sprintf("It starts in over %d days, which Google's calendar mode does not offer.", [limits.max_lead_days]),
			sprintf("Submit it on or after %s.", [calendar.date(request.start - (limits.max_lead_days * calendar.day))]),
		]],
		[true in {days < 1, days > limits.max_duration_days}, [
			sprintf("Google's calendar mode takes 1 to %d days, and this is not known to be within that.", [limits.max_duration_days]),
			"Set time_window to literal times in that range.",
		]],
	]
	breached
]
