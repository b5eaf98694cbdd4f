package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

// fromSettings is the Source of a holding that the settings declare.
const fromSettings = "held_elsewhere in the settings"

// reviewers put advice before the real gate, with the real settings.
type reviewers struct {
	gate   gate.Prepared
	limits gate.Limits
	now    time.Time
	// measured has no hours if nothing was measured.
	measured measure.Measurement
	// request is read when orders are judged, by when it has AWS's prices.
	request *advice.Request
}

func (f *adviceFlags) reviewers(
	ctx context.Context, settings []gate.Input, measured measure.Measurement, now time.Time,
) (reviewers, error) {
	r := reviewers{now: now, measured: measured}
	empty, err := newDraftPlan(now).input()
	if err != nil {
		return r, err
	}
	r.gate, err = gate.Prepare(ctx, settings, gate.Paths(f.inventories...))
	if err != nil {
		return r, err
	}
	r.limits, err = r.gate.Limits(ctx, empty)
	return r, err
}

// addTo gives a request the reviewers' floor, what they say is held, and their view of the evidence.
func (r reviewers) addTo(ctx context.Context, request *advice.Request) error {
	r.request = request
	request.Held = append(request.Held, r.heldIn(request.Pool.Region)...)
	request.Reviewers = &advice.Reviewers{
		Floor:             r.floorOf(request.Pool),
		MaxTermMonths:     r.limits.MaxTermMonths,
		MaxNonCancellable: r.limits.MaxNonCancellable,
		MaxMonthlyCost:    r.limits.MaxMonthlyCost,
		SingleTenant: slices.ContainsFunc(r.limits.SingleTenant, func(pool gate.RequiredPool) bool {
			return pool.Region == request.Pool.Region && slices.Contains(pool.InstanceTypes, request.Pool.InstanceType)
		}),
		Judge: func(pool advice.Pool, orders []advice.Order, held []advice.Holding) (advice.Gate, error) {
			result, err := r.check(ctx, pool, orders, held)
			return gateOf(result), err
		},
	}

	// The gate looks at evidence only when a plan adds something.
	oneInstance := advice.Order{
		Type:  advice.ReservationResource,
		Name:  "advised",
		Zone:  request.Pool.Zone,
		Count: 1,
		End:   r.now.UTC().Add(time.Hour),
	}
	result, err := r.check(ctx, request.Pool, []advice.Order{oneInstance}, nil)
	for _, finding := range result.Findings {
		switch {
		case finding.Rule != "weak_floor":
		case finding.Severity == gate.Deny:
			weakness := strings.Join(append([]string{finding.Message, finding.Fix}, finding.Exclusions...), " ")
			request.Reviewers.Weaknesses = append(request.Reviewers.Weaknesses, weakness)
		default:
			request.Caveats = append(request.Caveats, finding.Message)
		}
	}
	return err
}

func (r reviewers) check(
	ctx context.Context, pool advice.Pool, orders []advice.Order, held []advice.Holding,
) (gate.Result, error) {
	plan := newDraftPlan(r.now)
	if r.measured.Hours > 0 {
		plan.addFloor(orders[0].Label(), r.measured, pool.Zones)
	}
	err := plan.addPrice(*r.request, orders)
	if err != nil {
		return gate.Result{}, err
	}
	plan.addHeld(pool.Region, held)
	for _, order := range orders {
		plan.addOrder(pool, order)
	}
	input, err := plan.input()
	if err != nil {
		return gate.Result{}, err
	}
	return r.gate.Check(ctx, input)
}

func gateOf(result gate.Result) advice.Gate {
	judged := advice.Gate{Verdict: result.Verdict, Denials: []advice.Denial{}, Waivers: []string{}}
	for _, finding := range result.Findings {
		if finding.Severity != gate.Deny {
			continue
		}
		message := strings.TrimSpace(finding.Message + " " + finding.Fix)
		judged.Denials = append(judged.Denials,
			advice.Denial{Rule: finding.Rule, Address: finding.Address, Message: message})
		// AWS would refuse an order that is outside its limits, so a waiver is no remedy.
		if finding.Rule != "lead_time" {
			judged.Waivers = append(judged.Waivers, finding.Waivers...)
		}
	}
	return judged
}

// floorOf is the lowest floor that covers the pool, in instances. It is nil if none does.
func (r reviewers) floorOf(pool advice.Pool) *float64 {
	var lowest *float64
	for _, floor := range r.limits.Floors {
		size := floor.Units[pool.InstanceType]
		inZone := len(floor.Zones) == 0 || pool.Zone == "" || slices.Contains(floor.Zones, pool.Zone)
		if size == 0 || floor.Region != pool.Region || !inZone {
			continue
		}
		if lowest == nil || floor.Floor/size < *lowest {
			lowest = new(floor.Floor / size)
		}
	}
	return lowest
}

func (r reviewers) heldIn(region string) []advice.Holding {
	var holdings []advice.Holding
	for _, held := range r.limits.HeldElsewhere {
		if held.Region != region {
			continue
		}
		holding := advice.Holding{
			ID: held.ID, InstanceType: held.InstanceType, Count: held.Count, Zone: held.Zone, Source: fromSettings,
		}
		if held.Start > 0 {
			holding.Start = new(time.Unix(int64(held.Start), 0).UTC())
		}
		if held.End < r.limits.Never {
			holding.End = new(time.Unix(int64(held.End), 0).UTC())
		}
		holdings = append(holdings, holding)
	}
	return holdings
}
