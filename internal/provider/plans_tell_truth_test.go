package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

const (
	protectAll   = "provider \"capacity\" {\n  protect_in_use = true\n}\n"
	lateValue    = "terraform_data.late.output"
	passesOn     = "passes from one address to another"
	ifReplaced   = "If the plan shows a replacement (-replace, replace_triggered_by), then instead"
	mayBeRefused = "The apply may be refused"
	stopsIfSo    = "protect_in_use is set, so the apply stops"
)

func (s story) plan(config string, args ...string) string {
	s.t.Helper()
	s.Configure(config)
	return s.run(append([]string{"plan"}, args...)...)
}

func (s story) omits(out string, phrases ...string) {
	s.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(out, phrase) {
			s.t.Fatalf("%q is in:\n%s", phrase, out)
		}
	}
}

// occupyNewest runs instances in what was made last: a loan or a slice.
func (s story) occupyNewest(count int) {
	live := s.cloud.Live()
	s.cloud.Occupy(live[len(live)-1].ID, count)
}

// scheduled makes a request that AWS has approved, too near its start to cancel for free. It returns the start.
func (s story) scheduled(overrides ...string) string {
	start := s.cloud.InDays(20)
	s.apply(growth(start, overrides...))
	s.waitDays(6)
	return start
}

// listed is a reservation for each [name, count, zone] of a list.
func listed(list string, overrides ...string) string {
	return serving(append([]string{
		"count = length(" + list + ")", "name = " + list + "[count.index][0]",
		"instance_count = " + list + "[count.index][1]", "availability_zone = " + list + "[count.index][2]",
	}, overrides...)...)
}

func another(label string, overrides ...string) string {
	return renamed(serving(append([]string{fmt.Sprintf("name = %q", label)}, overrides...)...), "serving", label)
}

func groupOf(arns string) string {
	return hcl(`resource "capacity_group" "gpus"`, `name = "gpus"`, "reservation_arns = "+arns)
}

func with(resource, argument string) string {
	return strings.TrimSuffix(resource, "}\n") + "  " + argument + "\n}\n"
}

func TestANameNeverPassesBetweenAddresses(t *testing.T) {
	const prod, test, elsewhere = `["prod", 16, "us-east-1a"]`, `["test", 1, "us-east-1a"]`, `["test", 1, "us-east-1b"]`
	list := func(items ...string) string { return "[" + strings.Join(items, ", ") + "]" }
	stories{
		"an insertion at the front": func(s story) {
			s.apply(listed(list(prod)))
			out := s.planRefuses(listed(list(test, prod)), `"prod" `+passesOn)
			s.says(out, "moved { from = capacity_reservation.OLD", "change to for_each")
			s.planRefuses(listed(list(elsewhere, prod), "allow_replace = true"), `"prod" `+passesOn)
			s.planRefuses(listed(list(test, prod)), `"prod" `+passesOn, "-replace="+servingAddress+"[0]")
			s.planRefuses(listed(list(test, prod)), `"prod" `+passesOn, "-refresh=false")

			keyed := serving("for_each = { test = 1, prod = 16 }", "name = each.key", "instance_count = each.value")
			s.apply(keyed + hcl("moved", "from = "+servingAddress+"[0]", "to = "+servingAddress+`["prod"]`))
			s.holds(17)
			s.ledgerHas(0, sandbox.Cancelled, sandbox.Resized)
		},
		"a swap, and a name that is freed first": func(s story) {
			s.apply(listed(list(prod, test)))
			s.planRefuses(listed(list(test, prod)), passesOn)
			s.apply(listed(list(`["old", 16, "us-east-1a"]`, test)))
			s.apply(listed(list(`["old", 16, "us-east-1a"]`, `["prod", 1, "us-east-1a"]`)))
			out := s.refuses(listed(list(`["prod", 16, "us-east-1a"]`, `["prod", 1, "us-east-1a"]`)), "Choose another name")
			s.omits(out, "import {")
			s.holds(17)
		},
	}.onEachCLI(t)
}

func TestANameOrASourceNeverPassesOnAnyResource(t *testing.T) {
	sources := serving() + another("spare")
	over := func(resourceType, argument, list string, arguments ...string) string {
		shared := []string{"count = length(" + list + ")", argument + " = " + list + "[count.index]"}
		return sources + hcl(fmt.Sprintf(`resource %q "each"`, resourceType), append(shared, arguments...)...)
	}
	const first, second, members = servingAddress + ".id", "capacity_reservation.spare.id", "reservation_arns = [" + servingAddress + ".arn]"
	all := stories{}
	for resourceType, each := range map[string]struct {
		argument, old, inserted string
		rest                    []string
	}{
		"capacity_share":    {"name", `"a"`, `"b"`, []string{members, `principals = ["222222222222"]`}},
		"capacity_group":    {"name", `"a"`, `"b"`, []string{members}},
		"capacity_loan":     {"source_id", first, second, []string{"instance_count = 1"}},
		"capacity_topology": {"source_id", first, second, []string{"slices = { a = { instance_count = 1 } }"}},
	} {
		all[resourceType] = func(s story) {
			s.apply(over(resourceType, each.argument, "["+each.old+"]", each.rest...))
			shifted := over(resourceType, each.argument, "["+each.inserted+", "+each.old+"]", each.rest...)
			s.says(s.planRefuses(shifted, passesOn), "from = "+resourceType+".OLD")
		}
	}
	all["a loan's address is renamed"] = func(s story) {
		s.apply(serving() + loan(2))
		out := s.planRefuses(serving()+renamed(loan(2), "training", "new"), "The capacity_loan of "+s.id("serving")+" is both")
		s.omits(out, "tainted")
		if strings.Count(out, "This takes lent slots back") > 1 {
			s.t.Errorf("a warning is repeated:\n%s", out)
		}
	}
	all.onOneCLI(t)
}

func TestAWarningStaysTrueWhateverElseThePlanDoes(t *testing.T) {
	stories{
		"a resize is replaced": func(s story) {
			s.apply(serving())
			s.cloud.Occupy(s.id("serving"), 3)
			out := s.plan(serving("instance_count = 5"), "-replace="+servingAddress)
			s.says(out, ifReplaced+" all of "+s.id("serving")+" is cancelled, with 3 instances running, and AWS is asked for 5 x")
		},
		"a smaller loan is replaced": func(s story) {
			s.apply(serving("instance_count = 8") + loan(4))
			s.occupyNewest(3)
			out := s.plan(serving("instance_count = 8")+loan(3), "-replace=capacity_loan.training")
			s.says(out, ifReplaced+" all 4 slots are taken back first, and AWS terminates the borrower's 3 instances")
		},
		"a scheduled request is replaced": func(s story) {
			const limit = "max_cancellation_charge_hours = 1000"
			start := s.scheduled(limit)
			out := s.plan(growth(start, limit, "instance_count = 12"), "-replace="+growthAddress)
			s.says(out, mayBeRefused, ifReplaced, "may be charged, up to max_cancellation_charge_hours (1000)")
			s.omits(out, "is free")
		},
		"the plan removes a topology, and shrinks": func(s story) {
			s.apply(serving() + teams(`a = { instance_count = 3 }`))
			out := s.apply(serving("instance_count = 2"))
			s.says(out, mayBeRefused, "If this plan or anything else clears that first, the apply gives back 2 x p5.48xlarge")
			s.holds(2)
		},
		"the plan removes a loan, and grows": func(s story) {
			s.apply(serving() + loan(2))
			s.says(s.apply(serving("instance_count = 6")), "clears that first, the apply buys 2 x p5.48xlarge")
			s.holds(6)
		},
	}.onOneCLI(t)
}

func TestAPlanSaysWhatAnUnknownValueMayDo(t *testing.T) {
	stories{
		"an end or a name": func(s story) {
			s.apply(serving())
			s.cloud.Occupy(s.id("serving"), 3)
			s.says(s.plan(serving("name = "+lateValue)+unknown(1, `"serving"`)), "The name of "+s.id("serving")+" is not known")
			late := protectAll + serving("end_date = "+lateValue) + unknown(1, fmt.Sprintf("%q", s.cloud.InDays(1)))
			s.says(s.refuses(late, "protect_in_use is set, so nothing"), "The end of "+s.id("serving")+" is not known until apply", stopsIfSo)
			s.waitDays(2)
			s.holds(4)
		},
		"a start, and a known postponement": func(s story) {
			const limit = "max_added_commitment_days = 30"
			const mayAdd = "This may add up to 30 days of commitment for 4 x g6.48xlarge"
			start := s.scheduled()
			later := s.cloud.InDays(24)
			s.says(s.plan(growth(later, limit)), mayAdd)
			s.says(s.plan(growth(later)), "stops if AWS's quote adds any commitment")
			s.says(s.plan(growth(start, limit, "start_date = "+lateValue)+unknown(1, fmt.Sprintf("%q", later))), mayAdd, "not known until apply")
		},
		"members and principals": func(s story) {
			const old, fresh = "[" + servingAddress + ".arn]", "[capacity_reservation.spare.arn]"
			s.apply(serving() + share() + groupOf(old))
			s.cloud.Occupy(s.id("serving"), 2)
			both := protectAll + serving() + another("spare")
			swapped := both + share("reservation_arns = "+fresh) + groupOf(fresh)
			out := s.plan(swapped)
			s.says(out, "This may withdraw reservations with 2 instances running", stopsIfSo)
			if got := strings.Count(out, "is in use, and its change is not known until apply"); got != 2 {
				s.t.Errorf("%d of the share and the group warn:\n%s", got, out)
			}
			s.says(s.plan(both+share("principals = ["+lateValue+"]")+groupOf(old)+unknown(1, `"333333333333"`)), "This may withdraw")
			s.omits(s.plan(both+share()+groupOf("concat("+old+", "+fresh+")")), "This may withdraw")
			s.refuses(swapped, "protect_in_use is set, so nothing")
		},
		"a loan's count": func(s story) {
			s.apply(serving("instance_count = 8") + loan(4))
			s.occupyNewest(3)
			late := strings.Replace(loan(4), "= 4", "= "+lateValue, 1) + unknown(1, "5")
			out := s.plan(serving("instance_count = 8") + late)
			s.says(out, "is not known until apply", "may terminate up to 3")
			s.omits(out, "left with 0 slots")
		},
		"slices": func(s story) {
			s.apply(serving() + teams(`a = { instance_count = 2, share_with = ["222222222222"] }`))
			s.occupyNewest(1)
			late := teams(`a = { instance_count = length(`+lateValue+`[0]) / 12, share_with = `+lateValue+` }`) + unknown(1, `["333333333333"]`)
			s.says(s.plan(serving()+late), "are not known until apply", `This may stop sharing the slice "a" with 222222222222`)
		},
	}.onOneCLI(t)
}

func TestAnEarlierEndIsProtected(t *testing.T) {
	stories{
		"instances run": func(s story) {
			s.apply(serving(s.endIn(10)))
			s.cloud.Occupy(s.id("serving"), 3)
			s.says(s.plan(serving(s.endIn(1))), "This brings the end", "with 3 instances running")
			s.planRefuses(protectAll+serving(s.endIn(1)), "protect_in_use is set")
			s.apply(protectAll + serving(s.endIn(20)))
			s.apply(protectAll + serving())
			s.planRefuses(protectAll+serving(s.endIn(100)), "protect_in_use is set")
		},
		"instances start after the plan": func(s story) {
			s.apply(protectAll + serving())
			s.plan(protectAll+serving(s.endIn(1)), "-out=plan")
			s.cloud.Occupy(s.id("serving"), 1)
			s.Refuses("protect_in_use is set", "apply", "plan")
			s.waitDays(2)
			s.holds(4)
		},
	}.onOneCLI(t)
}

func TestAFailureSaysWhatHasHappened(t *testing.T) {
	elsewhere := []string{"allow_replace = true", `availability_zone = "us-east-1b"`}
	all := stories{
		"a charge would refuse the cancellation": func(s story) {
			start := s.scheduled()
			replacement := func(overrides ...string) string {
				return createFirst(growth(start, append(append(overrides, `name = "next"`), elsewhere...)...))
			}
			s.planRefuses(replacement(), "Cancelling would be charged")
			s.planRefuses(growth(start), "Cancelling would be charged", "-replace="+growthAddress)
			const limit = "max_cancellation_charge_hours = 1000"
			s.apply(growth(start, limit))
			s.says(s.apply(replacement(limit)), "and its replacement may be held")
			s.ledgerHas(1, sandbox.Cancelled)
		},
		"the purchase fails after the cancellation": func(s story) {
			s.apply(serving())
			old := s.id("serving")
			s.cloud.Inject(sandbox.Fault{Action: "CreateCapacityReservation", Kind: sandbox.Fail, Code: "InstanceLimitExceeded", Times: -1})
			s.refuses(serving(elsewhere...), "This was to replace "+old+", which is already cancelled")
		},
		"every reply to a resize is lost": func(s story) {
			s.apply(serving())
			s.cloud.Inject(sandbox.Fault{Action: "ModifyCapacityReservation", Kind: sandbox.FailAfter, Times: -1})
			s.apply(serving("instance_count = 6"))
			s.holds(6)
			s.Settled()
		},
		"a resize is never answered or seen": func(s story) {
			s.apply(serving())
			s.cloud.Inject(sandbox.Fault{Action: "ModifyCapacityReservation", Kind: sandbox.Fail, Times: -1})
			s.refuses(serving("instance_count = 6"), "may have gone through")
		},
		"a topology with a busy slice is destroyed": func(s story) {
			s.apply(serving() + teams(`a = { instance_count = 2 }`))
			s.occupyNewest(1)
			s.omits(s.refuses(serving(), "Only an empty slice can be merged back"), "leave it at least")
		},
	}
	for lost, dependant := range map[string]string{"its loan has been taken back": loan(2), "its slices are gone": teams(`a = { instance_count = 2 }`)} {
		all[lost] = func(s story) {
			s.apply(serving() + dependant)
			s.cloud.Inject(sandbox.Fault{Action: "CreateCapacityReservation", Kind: sandbox.Deny, Times: -1})
			out := s.refuses(serving(elsewhere...)+dependant, "The replacement would be refused")
			s.says(out, "goes first", "was not cancelled", lost)
			s.apply(serving() + dependant)
		}
	}
	all.onOneCLI(t)
}

func TestALoanAndATopologyOnOneSource(t *testing.T) {
	const mustFollow = "A loan must come after its source's topology"
	source, layout := serving("instance_count = 8"), teams(`a = { instance_count = 2 }`)
	stories{
		"both are new": func(s story) {
			s.says(s.plan(source+layout+loan(2)), mustFollow)
			s.apply(source)
			s.says(s.plan(source+layout+loan(2)), mustFollow, "This plan lends from "+s.id("serving"))
		},
		"the loan came first": func(s story) {
			s.apply(source + loan(2))
			s.says(s.plan(source+layout+loan(2)), mayBeRefused, "has lent slots", "depends_on = [capacity_topology.NAME]")
			s.refuses(source+layout+loan(2), "depends_on = [capacity_topology.NAME]")
			s.apply(source + layout)
			s.omits(s.apply(source+layout+with(loan(2), "depends_on = ["+topologyAddress+"]")), mustFollow)
			s.destroy()
		},
		"both are destroyed, in no order": func(s story) {
			s.apply(source + layout)
			s.says(s.plan(source+loan(2)), mustFollow)
			s.apply(source + layout + loan(2))
			s.destroy()
		},
	}.onOneCLI(t)
}
