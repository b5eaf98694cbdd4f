package ladder_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/ladder"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const address = "new"

// gatePlan is a plan's JSON, made at the end of a history, with the floor that capacity_floor would measure from it.
type gatePlan struct {
	history       usage.History
	changes, data []string
}

func stamp(at time.Time) string { return at.Format(time.RFC3339) }

func (p *gatePlan) add(resourceType, name, values string) {
	actions, before := "no-op", values
	if name == address {
		actions, before = "create", "null"
	}
	p.changes = append(p.changes, fmt.Sprintf(`{"address": "%s.%s", "mode": "managed", "type": %[1]q,
		"change": {"actions": [%[3]q], "before": %s, "after": %s, "after_unknown": {}}}`,
		resourceType, name, actions, before, values))
}

func (p *gatePlan) reserve(name string, gpus float64, until time.Time) {
	p.add("capacity_reservation", name, fmt.Sprintf(`{"instance_type": "p5.48xlarge", "region": "us-east-1",
		"availability_zone": "us-east-1a", "instance_match_criteria": "targeted", "instance_count": %v, "end_date": %q}`,
		gpus/8, stamp(until)))
}

// denials are the rules that deny the plan, with what the ladder says that the settings need.
func (p *gatePlan) denials(t *testing.T, resourceType string, needs []ladder.GateNeed) []string {
	now := stamp(endOf(p.history))
	pool := `"instance_types": ["p5.48xlarge"], "region": "us-east-1"`
	if p.history.Unit == ladder.SpendUnit {
		pool = `"instance_types": null, "region": null`
	}
	floor := usage.History{Hours: p.history.Hours[len(p.history.Hours)-2160:]}.Floor()
	measured := fmt.Sprintf(`{"address": "data.capacity_floor.all", "mode": "data", "type": "capacity_floor",
		"values": {%s, "zones": null, "unit": %q, "floor": %v, "hours": 2160, "hours_ignored": 0, "hours_excluded": 0,
		"window_end": %q, "measured_at": %[4]q, "source": "file", "data_fingerprint": "a"}}`,
		pool, p.history.Unit, floor, now)
	plan := fmt.Sprintf(`{"format_version": "1.2", "timestamp": %q, "errored": false, "resource_changes": [%s],
		"prior_state": {"values": {"root_module": {"resources": [%s]}}}}`,
		now, strings.Join(p.changes, ","), strings.Join(append(p.data, measured), ","))

	var settings, waivers []string
	for _, need := range needs {
		if strings.HasPrefix(need.Setting, "{") {
			waivers = append(waivers, strings.Replace(need.Setting, "ADDRESS", resourceType+"."+address, 1))
		} else {
			settings = append(settings, need.Setting)
		}
	}
	settings = append(settings, "waivers: ["+strings.Join(waivers, ", ")+"]")
	yaml := "capacity: {" + strings.Join(settings, ", ") + "}"
	result := gate.Check(t.Context(), gate.Request{
		Plans:    []gate.Input{{Name: "plan.json", Content: strings.NewReader(plan)}},
		Settings: []gate.Input{{Name: "capacity.yaml", Content: strings.NewReader(yaml)}},
	})
	var rules []string
	for _, finding := range result.Findings {
		if finding.Severity == gate.Deny {
			t.Log(finding.Rule, finding.Message)
			rules = append(rules, finding.Rule)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

func swinging(days int) usage.History {
	return generated(days, func(hour int) float64 {
		return math.Round(100 + float64(hour)/40 + 40*math.Sin(float64(hour)*2*math.Pi/24))
	})
}

func TestTheDefaultLaddersPurchasesPassTheGate(t *testing.T) {
	t.Parallel()
	spec := quarterOff(inH100s(swinging(154)))
	spec.TermDays = 42
	purchases := plan(t, spec).Replay.Purchases
	if len(purchases) < 7 {
		t.Fatalf("no purchase is renewed: %v", purchases)
	}
	for i, purchase := range purchases {
		withExtra := func(gpus float64) *gatePlan {
			p := &gatePlan{history: spec.History}
			p.history.Hours = p.history.Hours[:int(purchase.At.Sub(start).Hours())]
			for j, earlier := range purchases[:i] {
				p.reserve(fmt.Sprint("week", j), earlier.Quantity, earlier.At.Add(42*day))
			}
			p.reserve(address, purchase.Quantity+gpus, purchase.At.Add(42*day))
			return p
		}
		if denied := withExtra(0).denials(t, "", nil); denied != nil {
			t.Errorf("%+v is denied by %v", purchase, denied)
		}
		// The fourth purchase fills the floor.
		if i == 3 && !slices.Equal(withExtra(8).denials(t, "", nil), []string{"above_floor"}) {
			t.Errorf("one more instance than %+v is not denied", purchase)
		}
	}
}

func TestTheWaiverForAPurchaseAboveTheFloorPassesTheGate(t *testing.T) {
	t.Parallel()
	// The floor is 75. Holding 64 is under it, and 96 already above it.
	for _, held := range []float64{64, 96} {
		spec := quarterOff(inH100s(swinging(114)))
		spec.Limit, spec.Held = ladder.ForecastLimit, []ladder.Held{{Quantity: held}}
		r := plan(t, spec)
		p := gatePlan{history: spec.History}
		p.reserve("old", held, r.AsOf.Add(99*day))
		p.reserve(address, *r.BuyNow, r.AsOf.Add(182*day))
		without, with := p.denials(t, "", nil), p.denials(t, "capacity_reservation", r.GateNeeds)
		if !slices.Equal(without, []string{"above_floor"}) || with != nil {
			t.Errorf("holding %v: denied by %v, and with %v by %v", held, without, r.GateNeeds, with)
		}
		for name, order := range map[string]ladder.Held{
			"larger": {Quantity: *r.BuyNow + 8, Expires: r.AsOf.Add(182 * day)},
			"longer": {Quantity: *r.BuyNow, Expires: r.AsOf.Add(200 * day)},
		} {
			p.changes = p.changes[:1]
			p.reserve(address, order.Quantity, order.Expires)
			if p.denials(t, "capacity_reservation", r.GateNeeds) == nil {
				t.Errorf("holding %v: %v allows a %s purchase", held, r.GateNeeds, name)
			}
		}
	}
}

func TestNoWaiverIsPrintedWithoutOneTypeToCountIn(t *testing.T) {
	for _, sizes := range []map[string]float64{nil, {"p5.48xlarge": 8, "p5.4xlarge": 1}} {
		spec := quarterOff(inH100s(swinging(114)))
		spec.History.UnitsPerInstance = sizes
		spec.Limit, spec.TermDays, spec.Held = ladder.ForecastLimit, 365, []ladder.Held{{Quantity: 72}}
		needs := plan(t, spec).GateNeeds
		if len(needs) != 2 || needs[0].Setting != "" || needs[1].Setting != "" {
			t.Errorf("%v: %v", sizes, needs)
		}
	}
}

func TestTheLadderAndTheGateAgreeOnLongTerms(t *testing.T) {
	t.Parallel()
	for days, isLong := range map[int]bool{184: false, 185: true} {
		spec := quarterOff(inH100s(flat(90, 64)))
		spec.TermDays = days
		r := plan(t, spec)
		p := gatePlan{history: spec.History}
		p.add("capacity_future_reservation", address, fmt.Sprintf(`{"instance_type": "p5.48xlarge",
			"region": "us-east-1", "availability_zone": "us-east-1a", "instance_match_criteria": "targeted",
			"instance_count": 2, "start_date": %q, "commitment_days": %d}`, stamp(r.AsOf.Add(60*day)), days))
		denied := slices.Contains(p.denials(t, "", nil), "long_term")
		stillDenied := isLong && slices.Contains(p.denials(t, "capacity_future_reservation", r.GateNeeds), "long_term")
		if denied != isLong || stillDenied || (len(r.GateNeeds) == 1) != isLong {
			t.Errorf("%d days: denied %v, and with %v, %v", days, denied, r.GateNeeds, stillDenied)
		}
	}
}

func TestASavingsPlanPassesTheGateWithWhatTheLadderPrints(t *testing.T) {
	t.Parallel()
	const planType = "aws_savingsplans_savings_plan"
	for limit, days := range map[ladder.Limit]int{ladder.FloorLimit: 365, ladder.ForecastLimit: 1095} {
		spec := ladder.Spec{History: swinging(114), OnDemandRate: 3, CommittedRate: 1, Limit: limit, TermDays: days}
		spec.History.Unit, spec.Held = ladder.SpendUnit, []ladder.Held{{Quantity: 22.12, Discount: 0.68}}
		r := plan(t, spec)
		p := gatePlan{history: spec.History}
		p.data = []string{fmt.Sprintf(`{"address": "data.aws_savingsplans_offerings.all", "mode": "data",
			"type": "aws_savingsplans_offerings",
			"values": {"offerings": [{"offering_id": "o", "plan_type": "Compute", "duration_seconds": %d}]}}`, days*86400)}
		p.add(planType, "old", `{"savings_plan_offering_id": "o", "commitment": "22.12", "state": "active"}`)
		p.add(planType, address, fmt.Sprintf(`{"savings_plan_offering_id": "o", "commitment": "%v"}`,
			*r.BuyNowCommitment))
		without, with := p.denials(t, "", nil), p.denials(t, planType, r.GateNeeds)
		if !slices.Equal(without, []string{"above_floor", "long_term"}) || with != nil {
			t.Errorf("%s: denied by %v, and with %v by %v", limit, without, r.GateNeeds, with)
		}
		p.changes = p.changes[:1]
		p.add(planType, address, fmt.Sprintf(`{"savings_plan_offering_id": "o", "commitment": "%.2f"}`,
			*r.BuyNowCommitment+0.01))
		if p.denials(t, planType, r.GateNeeds) == nil {
			t.Errorf("%s: %v allows a cent more", limit, r.GateNeeds)
		}
	}
}
