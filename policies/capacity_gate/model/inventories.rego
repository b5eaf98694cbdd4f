# METADATA
# title: The inventories, and what each can be trusted for
# description: |
#   A need is what an addition must be counted against: the `subjects` that a gap may hide, a `region`, which is null
#   for a total over all of them, and the `accounts` that the plan is known to work in.
package capacity_gate.inventories

import data.capacity_gate.calendar
import data.capacity_gate.cost_limits
import data.capacity_gate.groups
import data.capacity_gate.inventory_files
import data.capacity_gate.model.floors
import data.capacity_gate.plan
import data.capacity_gate.settings

# Each has its `name`, the time that it was measured `at`, its `accounts`, `regions` and `gaps`. The newest is first.
listed := groups.ranked(_read, [[0 - inventory.at, inventory.name] | some inventory in _read])

_read := [inventory |
	some position, file in inventory_files.listed
	inventory := {
		"name": file.name,
		"position": position,
		"at": calendar.seconds(file.contents.measured_at),
		"accounts": {account | some account in file.contents.accounts},
		"regions": {lower(region) | some region in file.contents.regions},
		"all_regions": object.get(file.contents, "all_regions", null),
		"is_organization": true in {true | count(file.contents.account_names) > 0},
		"gaps": array.concat([_gap(gap) | some gap in file.contents.gaps], _plans_without_amount(file.contents)),
	}
]

# The holdings of an inventory, as its file has them.
rows(inventory) := inventory_files.listed[inventory.position].contents.holdings

# An empty account or region means all of them. A subject that these rules do not know may hide anything.
_gap(gap) := object.union(given, {"region": lower(given.region), "subject": _subject(given.subject)}) if {
	given := {key: text_of(gap, key) | some key, _ in inventory_files.fields.gaps}
}

_subject(subject) := subject if {
	subject in {"reservations", "reserved_instances", "savings_plans", "use", "billing", "prices"}
} else := "everything"

text_of(item, key) := item[key] if {
	is_string(item[key])
} else := ""

# A Savings Plan that is listed with no amount is as hidden as one that is not listed.
_plans_without_amount(contents) := [_gap({"account": account, "subject": "savings_plans", "cause": "no_amount"}) |
	some account in {text_of(row, "account") | some row in contents.holdings; row.kind == "savings_plan"; not monthly(row)}
]

# The dollars a month that a discount commits. It is undefined where the file does not say.
monthly(row) := row.monthly_commitment if {
	row.monthly_commitment > 0
} else := row.monthly_cost if {
	row.monthly_cost > 0
}

# The need of a pool, or of a holding.
need_of(type, region) := {"subjects": {"everything", "reservations", "reserved_instances"}, "region": region} if {
	type != "savings_plan"
} else := {"subjects": {"everything", "savings_plans"}, "region": null} if {
	region == "global"
} else := {"subjects": {"everything", "savings_plans"}, "region": region}

covers(inventory, need) if {
	count(inventory.accounts) > 0
	_has_region(inventory, need.region)
}

_has_region(inventory, region) if region in (inventory.regions | {null})

# A region that it does not list is one that no account has enabled.
_has_region(inventory, _) if inventory.all_regions == true

# The gaps that hide something of a need.
hiding(inventory, need) := [gap |
	some gap in inventory.gaps
	gap.subject in need.subjects
	_may_be_in(gap.region, need.region)
]

_may_be_in("", _) := true

_may_be_in(_, null) := true

_may_be_in(region, region) := true

# The accounts of which an inventory shows all that a need asks for.
accounts_read(inventory, need) := set() if {
	some gap in hiding(inventory, need)
	gap.account == ""
} else := inventory.accounts - {gap.account | some gap in hiding(inventory, need)}

stale_at(inventory) := inventory.at + (settings.max_age_days * calendar.day)

# Why its date cannot be trusted. As with a floor, clocks may differ by an hour.
date_problem(inventory) := "old" if {
	plan.now > stale_at(inventory)
} else := "future_dated" if {
	is_future_dated(inventory)
}

default is_future_dated(_) := false

is_future_dated(inventory) if inventory.at - plan.now > calendar.hour

# Whether a later inventory read all that an account holds of a kind in a region. What that one lacks is gone.
is_superseded(at, account, kind, region) if {
	need := need_of(kind, _region_or_global(lower(region)))
	some inventory in listed
	inventory.at > at
	not is_future_dated(inventory)
	covers(inventory, need)
	account in accounts_read(inventory, need)
}

_region_or_global("") := "global"

_region_or_global(region) := region if region != ""

# METADATA
# description: |
#   Why the inventories cannot be trusted for a need. Each flaw has a `problem`, and names an `inventory`.
#   What one inventory lacks of an account is no flaw if another shows it.
flaws(need) := [{"problem": "region_not_covered", "inventory": _outline(listed[0])}] if {
	_covering(need) == []
} else := array.concat(array.concat(_date_flaws(need), _gap_flaws(need)), _account_flaws(need))

# METADATA
# description: |
#   The flaws for a total over all regions. Takes its `subjects`, and the `accounts` and `regions` that the plan adds
#   in. Each account that any inventory has must be read in each region.
flaws_everywhere(need) := array.concat(_narrowing_flaws, [flaw | some flaw in regional]) if {
	accounts := need.accounts | _all_accounts
	regional := {flaw |
		some region in (_used_regions | need.regions)
		some found in flaws({"subjects": need.subjects, "region": region, "accounts": accounts})
		flaw := _placed(found, region)
	}
}

_placed(flaw, region) := object.union(flaw, {"region": region}) if {
	flaw.problem in {"region_not_covered", "account_not_covered"}
} else := flaw

_all_accounts := union({inventory.accounts | some inventory in listed})

_used_regions := settings.regions if {
	count(settings.regions) > 0
} else := union({inventory.regions | some inventory in listed})

_narrowing_flaws := [{"problem": "some_regions", "inventory": _outline(inventory)} |
	count(settings.regions) == 0
	read_everywhere := union({other.accounts | some other in listed; not _is_narrowed(other)})
	some inventory in listed
	_is_narrowed(inventory)
	not _is_among(inventory.accounts, read_everywhere)
]

_is_among(accounts, others) if {
	count(accounts) > 0
	count(accounts - others) == 0
}

_is_narrowed(inventory) if inventory.all_regions == false

# Where the files do not say, one region alone shows it: every account has at least two.
_is_narrowed(inventory) if {
	inventory.all_regions == null
	count(_used_regions) < 2
}

_covering(need) := [inventory | some inventory in listed; covers(inventory, need)]

_trusted_accounts(need) := union({accounts_read(inventory, need) |
	some inventory in _covering(need)
	not date_problem(inventory)
})

_date_flaws(need) := [{"problem": date_problem(inventory), "inventory": _outline(inventory)} |
	some inventory in _covering(need)
	count(inventory.accounts - _trusted_accounts(need)) > 0
]

_gap_flaws(need) := [{"problem": "gaps", "inventory": _outline(inventory), "gaps": gaps} |
	trusted := _trusted_accounts(need)
	some inventory in _covering(need)
	gaps := [gap | some gap in hiding(inventory, need); count(_accounts_behind(gap, inventory) - trusted) > 0]
	gaps != []
]

_accounts_behind(gap, inventory) := inventory.accounts if {
	gap.account == ""
} else := {gap.account}

_account_flaws(need) := [{"problem": "account_not_covered", "inventory": _outline(first), "accounts": missing} |
	missing := need.accounts - union({inventory.accounts | some inventory in _covering(need)})
	count(missing) > 0
	first := _covering(need)[0]
]

_outline(inventory) := object.remove(inventory, {"gaps"})

# Wording: the command that writes an inventory again, with any more accounts and regions.
command(inventory, accounts, regions) := sprintf("capacity inventory %s%s --format json > %s", [
	_whose(inventory, accounts),
	_where(inventory, regions),
	_quoted(inventory.name),
])

_where(inventory, more) := "" if {
	inventory.all_regions == true
} else := "" if {
	count(settings.regions) == 0
	_needs_every_region
} else := sprintf(" --region %s", [concat(",", [_quoted(region) | some region in regions])]) if {
	regions := union({inventory.regions, more, settings.regions}) - {null}
}

_needs_every_region if is_number(cost_limits.monthly)

_needs_every_region if is_number(cost_limits.non_cancellable)

_needs_every_region if "hourly_spend" in floors.measured_units

_needs_every_region if "aws_savingsplans_savings_plan" in plan.types

_whose(inventory, more) := "--organization" if {
	inventory.is_organization
	count(more) == 0
} else := sprintf("--accounts %s", [concat(",", [_quoted(account) | some account in accounts])]) if {
	accounts := inventory.accounts | more
	count(accounts) > 0
} else := "--organization"

# What comes from a file stays one word in a shell.
_quoted(word) := word if {
	regex.match(`^[\w./:@+-]+$`, word)
} else := sprintf("'%s'", [replace(word, "'", `'"'"'`)])
