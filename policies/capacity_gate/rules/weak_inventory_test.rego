package capacity_gate.rules.weak_inventory_test

import data.capacity_gate.fleet_test as fleet
import data.capacity_gate.made_test as made

denied(changes, inventories) if "deny weak_inventory" in fleet.outcomes(fleet.judged(changes, inventories))

allowed(changes, inventories) if fleet.judged(changes, inventories).verdict == "allow"

with_gap(gap) := fleet.inventory({"gaps": [gap]})

everywhere(values) := fleet.inventory(object.union({"all_regions": true}, values))

test_a_gap_that_hides_holdings_denies_only_additions if {
	every gap in [
		{"account": fleet.theirs, "region": "us-east-1", "subject": "reservations"},
		{"account": fleet.theirs, "region": "", "subject": "everything"},
		{"region": "US-EAST-1", "subject": "reserved_instances"},
		{"subject": "newer"},
		{},
	] {
		denied([fleet.adding(1)], [with_gap(gap)])
		allowed([made.keep("capacity_reservation.a", made.reservation(1))], [with_gap(gap)])
	}
}

test_other_gaps_hide_nothing_of_it if {
	every gap in [
		{"region": "us-west-2"}, {"subject": "prices"}, {"subject": "use"}, {"subject": "billing"},
		{"subject": "savings_plans"},
	] {
		allowed([fleet.adding(1)], [with_gap(gap)])
	}
}

test_it_goes_stale_like_a_floor if {
	allowed([fleet.adding(1)], [fleet.inventory({"measured_at": made.in_days(-7)})])
	every days, says in {-8: "taken on 2026-05-24, over 7 days ago", 1: "after the plan"} {
		dated := [fleet.inventory({"measured_at": made.in_days(days)})]
		contains(fleet.finding("weak_inventory", fleet.judged([fleet.adding(1)], dated)).message, says)
		allowed([], dated)
	}
}

fix(changes, values) := fleet.finding("weak_inventory", fleet.judged(changes, [fleet.inventory(values)])).fix

test_the_remedy_adds_what_is_not_covered if {
	contains(
		fix([fleet.adding(1)], {"regions": ["us-west-2"]}),
		"`capacity inventory --accounts 111111111111,222222222222 --region us-east-1,us-west-2 --format json > 0.json`",
	)
	contains(fix([fleet.adding(1)], {"regions": [], "account_names": {"1": "a"}}), "--organization --region us-east-1 ")
	contains(fix([fleet.adding(1)], {"accounts": []}), "--organization")
	contains(fix([fleet.adding(1)], {"regions": ["a; b"]}), "--region 'a; b',us-east-1 ")
	startswith(fix([fleet.adding(1)], {"gaps": [{"remedy": "allow ec2:Describe*"}]}), "Allow ec2:Describe*. Run ")

	stranger := made.keep("capacity_reservation.a", made.sized(1, {"owner_id": "333333333333"}))
	contains(fix([stranger, fleet.adding(1)], {}), "--accounts 111111111111,222222222222,333333333333 ")
}

configured(expressions, alias) := object.union(document, {"configuration": {"provider_config": configs}}) if {
	document := made.plan([fleet.adding(1)], [made.four])
	configs := {"capacity": object.union({"name": "capacity", "expressions": expressions}, alias)}
}

test_the_providers_arguments_show_the_account if {
	every expressions in [
		{"allowed_account_ids": {"constant_value": ["333333333333"]}},
		{"assume_role": [{"role_arn": {"constant_value": "arn:aws:iam::333333333333:role/a"}}]},
	] {
		fleet.outcomes(fleet.report(configured(expressions, {}), {}, [fleet.listing([])])) == {"deny weak_inventory"}
		fleet.outcomes(fleet.report(configured(expressions, {"alias": "other"}), {}, [fleet.listing([])])) == set()
	}
}

test_one_inventory_makes_up_for_another if {
	partial := with_gap({"account": fleet.theirs})
	allowed([fleet.adding(1)], [partial, fleet.inventory({"accounts": [fleet.theirs]})])
	denied([fleet.adding(1)], [partial, fleet.inventory({"accounts": [fleet.ours]})])
	denied([fleet.adding(1)], [partial, fleet.inventory({"measured_at": made.in_days(-8)})])
	allowed([fleet.adding(1)], [fleet.listing([]), fleet.inventory({"measured_at": made.in_days(-8)})])
}

test_a_savings_plan_needs_the_other_savings_plans if {
	settings := {"floors": [{"unit": "hourly_spend", "floor": 100, "measured_through": made.now}], "max_term_months": 36}
	document := made.plan([made.create("aws_savingsplans_savings_plan.a", {"commitment": "1"})], [])
	no_amount := everywhere({"holdings": [fleet.holding("sp-a", 0, {"kind": "savings_plan"})]})
	every inventory, want in {
		everywhere({"gaps": [{"subject": "savings_plans"}]}): {"deny weak_inventory"},
		no_amount: {"deny weak_inventory"},
		everywhere({"gaps": [{"subject": "reservations"}]}): set(),
		fleet.listing([]): {"deny weak_inventory"},
	} {
		fleet.outcomes(fleet.report(document, settings, [inventory])) == want
	}
}

test_a_plan_for_one_region_needs_that_region if {
	settings := {"floors": [{"unit": "hourly_spend", "floor": 100, "measured_through": made.now}], "max_term_months": 36}
	values := {"commitment": "1", "savings_plan_type": "EC2Instance", "region": "us-west-2", "ec2_instance_family": "p5"}
	document := made.plan([made.create("aws_savingsplans_savings_plan.a", values)], [])
	result := fleet.report(document, settings, [fleet.listing([])])
	contains(fleet.finding("weak_inventory", result).fix, "222222222222 --format json")
	contains(fleet.finding("weak_inventory", result).message, "no inventory covers us-west-2")
	contains(result.pools[0].counted[0], "plans that apply in us-east-1;")
}

test_its_waiver_passes if {
	settings := {"waivers": [made.waiver("weak_inventory", "capacity_reservation.new", {"up_to": 1})]}
	every size, want in {1: "allow", 2: "deny"} {
		fleet.report(made.plan([fleet.adding(size)], [made.four]), settings, [with_gap({})]).verdict == want
	}
}

limits := {"max_monthly_cost": 1000000, "quotes": [{"instance_type": "p5.48xlarge", "hourly_rate": 10}]}

limited(changes, settings, inventory) := result if {
	document := made.plan(changes, [made.four])
	result := fleet.report(document, object.union(limits, settings), [inventory])
}

test_a_limit_needs_every_region_and_kind if {
	two := ["us-east-1", "us-west-2"]
	every inventory, is_weak in {
		everywhere({"gaps": [{"subject": "savings_plans"}]}): true,
		fleet.inventory({"regions": two, "gaps": [{"region": "us-west-2"}]}): true,
		fleet.inventory({"regions": two, "all_regions": false}): true,
		fleet.listing([]): true,
		fleet.inventory({"regions": two}): false,
	} {
		result := limited([fleet.adding(1)], {}, inventory)
		fleet.outcomes(result) == {"deny weak_inventory" | is_weak}
		result.cost.monthly.partial == is_weak
	}
}

test_a_total_that_does_not_rise_is_only_partial if {
	stale := everywhere({"measured_at": made.in_days(-8)})
	result := limited([made.keep("capacity_reservation.a", made.reservation(1))], {}, stale)
	result.verdict == "allow"
	result.cost.monthly.uncounted == ["0.json was taken on 2026-05-24, over 7 days ago"]
}

test_the_reviewers_may_name_the_regions if {
	limited([fleet.adding(1)], {"evidence": {"regions": ["US-EAST-1"]}}, fleet.listing([])).verdict == "allow"
	result := limited([fleet.adding(1)], {"evidence": {"regions": ["eu-west-1"]}}, fleet.listing([]))
	contains(fleet.finding("weak_inventory", result).fix, "--region eu-west-1,us-east-1 ")
}

test_a_waiver_at_a_limit_is_in_dollars if {
	every dollars, want in {7300: "allow", 7299: "deny"} {
		waiver := made.waiver("weak_inventory", "capacity.max_monthly_cost", {"up_to": dollars})
		limited([fleet.adding(1)], {"waivers": [waiver]}, fleet.listing([])).verdict == want
	}
}

test_what_cannot_be_cancelled_needs_them_too if {
	block := made.create("capacity_block.a", object.union(made.block(1, 10, 12), {"max_upfront_fee": 100}))
	result := limited([block], {"max_non_cancellable": 1000}, everywhere({"gaps": [{"subject": "savings_plans"}]}))
	fleet.finding("weak_inventory", result).address == "capacity.max_non_cancellable"
	result.cost.non_cancellable.partial
}

test_no_remedy_narrows_an_inventory_that_a_limit_needs_whole if {
	result := limited([fleet.adding(1)], {}, fleet.inventory({"measured_at": made.in_days(-8)}))
	fixes := [found.fix | some found in result.findings; contains(found.fix, "capacity inventory")]
	[contains(text, "--region") | some text in fixes] == [false, false, false]
}
