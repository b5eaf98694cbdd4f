package provider_test

import (
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

const changedSincePlan = "has changed since the plan"

func TestASavedPlanIsNeverChargedUnseen(t *testing.T) {
	const limit = "max_cancellation_charge_hours = 999"
	stories{
		"a destroy": func(s story) {
			config := growth(s.cloud.InDays(20), limit)
			s.apply(config)
			s.says(s.plan(config, "-destroy", "-out=plan"), "Cancelling is free while it is assessing")
			s.waitDays(6)
			s.Refuses(changedSincePlan, "apply", "plan")
			s.ledgerHas(0, sandbox.Cancelled)
			s.says(s.run("destroy", "-auto-approve", "-refresh=false"), "the apply asks for a quote")
			s.ledgerHas(1, sandbox.Cancelled)
		},
		"a replacement": func(s story) {
			start := s.cloud.InDays(20)
			s.apply(growth(start, limit))
			s.plan(growth(start, limit, "instance_count = 6"), "-replace="+growthAddress, "-out=plan")
			s.waitDays(6)
			s.Refuses(changedSincePlan, "apply", "plan")
			s.ledgerHas(0, sandbox.Cancelled)
		},
		"a replacement that buys first": func(s story) {
			start := s.cloud.InDays(20)
			s.apply(growth(start))
			next := createFirst(growth(start, "allow_replace = true", `name = "next"`, "commitment_days = 21"))
			s.says(s.plan(next), "and its replacement may be held", "approved or delivered")
		},
	}.onOneCLI(t)
}

func TestASavedPlanStopsOnceItsWordsAreUntrue(t *testing.T) {
	all := stories{
		"an end is set on what was empty": func(s story) {
			s.apply(serving())
			config := serving(s.endIn(3))
			s.plan(config, "-out=plan")
			s.cloud.Occupy(s.id("serving"), 2)
			s.Refuses(changedSincePlan, "apply", "plan")
			s.says(s.apply(config), "with 2 instances running")
		},
		"an account loses a slice that was empty": func(s story) {
			s.apply(serving() + teams(`a = { instance_count = 2, share_with = ["222222222222", "333333333333"] }`))
			config := serving() + teams(`a = { instance_count = 2, share_with = ["222222222222"] }`)
			s.plan(config, "-out=plan")
			s.cloud.Occupy(s.id("a"), 2)
			s.Refuses("was empty, and now has 2 instances running", "apply", "plan")
			s.says(s.apply(config), `stops sharing the slice "a" with 333333333333, and it has 2 instances running`)
			s.Settled()
		},
		"it grows after its end has moved": func(s story) {
			s.apply(serving())
			s.plan(serving("instance_count = 6"), "-out=plan")
			s.setEnd(s.id("serving"), 4)
			s.Refuses(changedSincePlan, "apply", "plan")
			s.holds(4)
		},
	}
	for name, arrangement := range map[string]string{"a share": share(), "a group": groupOf("[" + servingAddress + ".arn]")} {
		all[name+" that was idle is destroyed"] = func(s story) {
			s.NeedRefreshedRemovals()
			s.apply(serving() + arrangement)
			s.plan(serving(), "-out=plan")
			s.cloud.Occupy(s.id("serving"), 2)
			s.Refuses(changedSincePlan, "apply", "plan")
			s.says(s.apply(serving(), "-refresh=false"), "withdraws reservations with 2 instances running")
		}
	}
	all.onOneCLI(t)
}
