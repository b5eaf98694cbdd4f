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
