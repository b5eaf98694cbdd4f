package gate_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// The booking limits and the term rule are in internal/catalog. Go and Rego each apply them, so each case here is
// put to both.

const day = 24 * time.Hour

type outcome int

const (
	accepted outcome = iota
	// refused is by both the provider and the gate.
	refused
	// refusedByProvider is a limit that the gate has no rule for, since the provider fails the plan itself.
	refusedByProvider
)

// booking is a request for instanceType, or a block. Times are from the plan's timestamp.
type booking struct {
	instanceType string
	count, days  int
	start        time.Duration
	// lastStart is a block's latest_start. It is 0 for none.
	lastStart time.Duration
	// end is a request's end date or the end of a block's window. It is 0 for none.
	end  time.Duration
	want outcome
}

var requests = map[string]booking{
	"the least lead":         {instanceType: "g6.48xlarge", count: 1, days: 14, start: 5 * day},
	"a second less":          {instanceType: "g6.48xlarge", count: 1, days: 14, start: 5*day - time.Second, want: refused},
	"the most lead":          {instanceType: "g6.48xlarge", count: 1, days: 14, start: 120 * day},
	"a second more":          {instanceType: "g6.48xlarge", count: 1, days: 14, start: 120*day + time.Second, want: refused},
	"a short commitment":     {instanceType: "g6.48xlarge", count: 1, days: 13, start: 60 * day, want: refused},
	"the least for X":        {instanceType: "x2idn.32xlarge", count: 1, days: 84, start: 60 * day},
	"less than that":         {instanceType: "x2idn.32xlarge", count: 1, days: 83, start: 60 * day, want: refused},
	"32 vCPUs":               {instanceType: "g6.xlarge", count: 8, days: 14, start: 60 * day},
	"28 vCPUs":               {instanceType: "g6.xlarge", count: 7, days: 14, start: 60 * day, want: refused},
	"a type with no shape":   {instanceType: "g99.xlarge", count: 1, days: 14, start: 60 * day},
	"P":                      {instanceType: "p5.48xlarge", count: 1, days: 14, start: 60 * day, want: refused},
	"Trn, which is not T":    {instanceType: "trn1.32xlarge", count: 1, days: 14, start: 60 * day, want: refused},
	"Inf, which is not I":    {instanceType: "inf2.48xlarge", count: 1, days: 14, start: 60 * day, want: refused},
	"an end within the term": {instanceType: "g6.48xlarge", count: 1, days: 14, start: 60 * day, end: 70 * day, want: refusedByProvider},
}

var blocks = map[string]booking{
	"the most instances":    {instanceType: "p5.48xlarge", count: 64, days: 1},
	"one more":              {instanceType: "p5.48xlarge", count: 65, days: 1, want: refused},
	"14 days":               {instanceType: "p5.48xlarge", count: 1, days: 14},
	"15 days":               {instanceType: "p5.48xlarge", count: 1, days: 15, want: refused},
	"3 weeks":               {instanceType: "trn1.32xlarge", count: 1, days: 21},
	"26 weeks":              {instanceType: "p5.48xlarge", count: 1, days: 182},
	"27 weeks":              {instanceType: "p5.48xlarge", count: 1, days: 189, want: refused},
	"the most lead":         {instanceType: "p5.48xlarge", count: 1, days: 1, start: 56 * day},
	"a second more":         {instanceType: "p5.48xlarge", count: 1, days: 1, start: 56*day + time.Second, want: refused},
	"a window that fits":    {instanceType: "p5.48xlarge", count: 1, days: 7, start: day, end: 8 * day},
	"a window a day short":  {instanceType: "p5.48xlarge", count: 1, days: 7, start: day, end: 7 * day, want: refused},
	"a window nearly past":  {instanceType: "p5.48xlarge", count: 1, days: 7, end: 7*day - time.Hour, want: refused},
	"a window hours short":  {instanceType: "p5.48xlarge", count: 1, days: 7, start: day, end: 8*day - 3*time.Hour, want: refused},
	"a last start to come":  {instanceType: "p5.48xlarge", count: 1, days: 7, lastStart: day},
	"a last start passed":   {instanceType: "p5.48xlarge", count: 1, days: 7, lastStart: -time.Hour, want: refused},
	"a window that is past": {instanceType: "p5.48xlarge", count: 1, days: 7, end: -day, want: refused},
	"G":                     {instanceType: "g6.48xlarge", count: 1, days: 1, want: refusedByProvider},
}

// purchase is a resource's arguments.
type purchase struct {
	InstanceType   string    `json:"instance_type"`
	Count          int       `json:"instance_count"`
	Region         string    `json:"region"`
	Match          string    `json:"instance_match_criteria"`
	CommitmentDays int       `json:"commitment_days,omitzero"`
	StartDate      time.Time `json:"start_date,omitzero"`
	EndDate        time.Time `json:"end_date,omitzero"`
	DurationDays   int       `json:"duration_days,omitzero"`
	EarliestStart  time.Time `json:"earliest_start,omitzero"`
	LatestStart    time.Time `json:"latest_start,omitzero"`
	LatestEnd      time.Time `json:"latest_end,omitzero"`
}

func afterPlan(offset time.Duration) time.Time {
	if offset == 0 {
		return time.Time{}
	}
	return planTime.Add(offset)
}

func gateDenies(t *testing.T, rule, resourceType string, p purchase, settings string) bool {
	p.Region, p.Match = "us-east-1", "targeted"
	after, _ := json.Marshal(p)
	plan := fmt.Sprintf(`{"format_version": "1.2", "timestamp": %q, "resource_changes": [
		{"address": "%s.a", "mode": "managed", "type": %[2]q, "change": {"actions": ["create"], "after": %s}}]}`,
		planTime.Format(time.RFC3339), resourceType, after)
	result := checkText(t, []byte(plan), []byte(settings))
	if !result.Readable() {
		t.Fatalf("got %+v", result.Findings)
	}
	return slices.ContainsFunc(result.Findings, func(f gate.Finding) bool {
		return f.Rule == rule && f.Severity == gate.Deny
	})
}

func (b booking) expect(t *testing.T, providerErr error, denied bool) {
	if (providerErr != nil) != (b.want != accepted) {
		t.Errorf("the provider says: %v", providerErr)
	}
	if denied != (b.want == refused) {
		t.Errorf("the gate denies: %t", denied)
	}
}

func TestGoAndRegoAgreeOnFutureDatedRequests(t *testing.T) {
	t.Parallel()
	for name, b := range requests {
		t.Run(name, func(t *testing.T) {
			request := reservation.Request{CommitmentDays: b.days}
			request.InstanceType, request.Count = b.instanceType, b.count
			request.Start, request.End = afterPlan(b.start), afterPlan(b.end)
			providerErr := errors.Join(append(request.CheckShape(), request.CheckDates(planTime))...)

			denied := gateDenies(t, "lead_time", "capacity_future_reservation", purchase{
				InstanceType: b.instanceType, Count: b.count,
				CommitmentDays: b.days, StartDate: request.Start, EndDate: request.End,
			}, "capacity: {}")
			b.expect(t, providerErr, denied)
		})
	}
}

func TestGoAndRegoAgreeOnBlocks(t *testing.T) {
	t.Parallel()
	for name, b := range blocks {
		t.Run(name, func(t *testing.T) {
			search := reservation.Search{
				InstanceType: b.instanceType, Count: b.count, Days: b.days,
				EarliestStart: afterPlan(b.start), LatestStart: afterPlan(b.lastStart), LatestEnd: afterPlan(b.end),
			}
			providerErr := errors.Join(append(search.CheckShape(), search.CheckDates(planTime))...)

			denied := gateDenies(t, "lead_time", "capacity_block", purchase{
				InstanceType: b.instanceType, Count: b.count, DurationDays: b.days,
				EarliestStart: search.EarliestStart, LatestStart: search.LatestStart, LatestEnd: search.LatestEnd,
			}, "capacity: {}")
			b.expect(t, providerErr, denied)
		})
	}
}

func TestGoAndRegoAgreeOnTheLongestTerm(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		discount    float64
		swapRight   bool
		months      int64
		longestDays int
	}{
		{discount: 0.2, months: 6, longestDays: 184},
		{discount: 0.5, months: 6, longestDays: 184},
		{discount: 0.39, swapRight: true, months: 6, longestDays: 184},
		{discount: 0.4, swapRight: true, months: 12, longestDays: 368},
		{discount: 0.7, swapRight: true, months: 12, longestDays: 368},
	} {
		quote := decide.Quote{OnDemandRate: 1, CommittedRate: 1 - test.discount, SwapRight: test.swapRight}
		advised, err := decide.BreakEven(quote)
		if err != nil || advised.MaxTermMonths != test.months {
			t.Errorf("%+v: the break-even gives %d months, %v", test, advised.MaxTermMonths, err)
		}

		settings := fmt.Sprintf("capacity: {quotes: [{instance_type: g6.48xlarge, discount: %v, swap_right: %t}]}",
			test.discount, test.swapRight)
		for days, want := range map[int]bool{test.longestDays: false, test.longestDays + 1: true} {
			request := purchase{InstanceType: "g6.48xlarge", Count: 1, CommitmentDays: days, StartDate: afterPlan(60 * day)}
			if gateDenies(t, "long_term", "capacity_future_reservation", request, settings) != want {
				t.Errorf("%+v: the gate is wrong about %d days", test, days)
			}
		}
	}
}
