package provider_test

import (
	"fmt"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

func TestAReplacementWhoseDateIsNotKnown(t *testing.T) {
	const (
		lateStart = "start_date = terraform_data.late.output"
		lateEnd   = "end_date = terraform_data.late.output"
		notKnown  = "has a date that is not known until apply"
	)
	lateDate := func(s story, round, days int) string { return unknown(round, fmt.Sprintf("%q", s.cloud.InDays(days))) }
	stories{
		"a tainted request": func(s story) {
			s.apply(growth(s.cloud.InDays(90)))
			s.run("taint", growthAddress)
			tooSoon := growth("", lateStart) + lateDate(s, 1, 2)
			s.planRefuses(tooSoon, notKnown)
			// With no refresh the plan cannot see what is replaced, so the destroy refuses.
			s.refuses(tooSoon, "has a date that the plan did not know", "-refresh=false")
			s.ledgerHas(0, sandbox.Cancelled)

			inTime := growth("", lateStart) + lateDate(s, 2, 80)
			s.apply(inTime, "-target=terraform_data.late")
			s.apply(inTime)
			s.ledgerHas(2, sandbox.Requested)
		},
		"a request with a new name": func(s story) {
			s.apply(growth(s.cloud.InDays(90)))
			next := growth("", lateStart, `name = "next"`, "allow_replace = true", `availability_zone = "us-east-1b"`)
			out := s.refuses(next+lateDate(s, 1, 2), "has a date that the plan did not know")
			s.says(out, "Without create_before_destroy, the apply stops")
			s.ledgerHas(0, sandbox.Cancelled)
		},
		"an unknown end is only a warning": func(s story) {
			s.apply(serving())
			elsewhere := serving(lateEnd, "allow_replace = true", `availability_zone = "us-east-1b"`)
			s.says(s.apply(elsewhere+lateDate(s, 1, 9)), notKnown)
			s.ledgerHas(1, sandbox.Cancelled)
			s.holds(4)
		},
		"what has ended is bought again": func(s story) {
			s.apply(serving(s.endIn(1)))
			s.waitDays(2)
			s.apply(serving(lateEnd)+lateDate(s, 1, 9), "-replace="+servingAddress)
			s.holds(4)
		},
	}.onEachCLI(t)
}
