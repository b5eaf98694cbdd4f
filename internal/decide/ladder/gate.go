package ladder

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// These follow the gate's defaults. A test puts the ladder's purchases through the gate.
const (
	// MaxAgeDays is how old evidence may be.
	MaxAgeDays = 7
	// waiverDays is how long a waiver lasts: until the next purchase.
	waiverDays = 7
)

// GateNeed is something that a reviewer must add to the gate's settings.
type GateNeed struct {
	// Rule is the one that would deny the purchase.
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	// Setting is YAML: a waiver if it starts with a brace, and otherwise a line under capacity.
	// It is empty for a waiver that only the gate can size.
	Setting string `json:"setting"`
}

func (s Spec) ignoresTooMuch(o outlook) bool { return o.ignoredHours > s.MaxIgnoredHours }

// reasonsToWithhold leaves out the data's age: old data still gets an answer, as of its end.
func (s Spec) reasonsToWithhold(o outlook, now time.Time) []string {
	reasons := append([]string{}, s.HeldDoubts...)
	if s.dataEnd().Sub(now) > time.Hour {
		reasons = append(reasons, fmt.Sprintf("The data ends in the future, at %s, which the gate denies. "+
			"Check its time zone, or end the window now.", s.dataEnd().Format(time.RFC3339)))
	}
	if s.ignoresTooMuch(o) {
		reasons = append(reasons, fmt.Sprintf("The last %d days skip or exclude %s, and the gate allows %d. "+
			"Count them, or set max_ignored_hours to what the reviewers have approved.",
			usage.DefaultWindowDays, words.Count(o.ignoredHours, "hour"), s.MaxIgnoredHours))
	}
	return reasons
}

func (r *Result) gateNeeds(spec Spec) []GateNeed {
	needs := []GateNeed{}
	if spec.countsSpend() {
		needs = append(needs, r.savingsPlanNeeds(spec)...)
	} else if r.AboveFloor > 0 {
		reason := fmt.Sprintf("The purchase goes %s above the floor of %s, so it needs a waiver.",
			r.amount(r.AboveFloor), words.Number(r.Floor))
		instances := math.Round(roundUp(r.AboveFloor, spec.step()) / spec.step())
		needs = append(needs, r.waiver("above_floor", reason, r.floorBounds(spec, instances)))
	}
	if !decide.GateAllowsTerm(spec.TermDays) {
		reason := fmt.Sprintf("A term of %d days is over the %d months that the gate allows by default, "+
			"so it needs a waiver, or max_term_months: %v for all purchases.",
			spec.TermDays, catalog.Term.UsualMonths, decide.GateMonths(spec.TermDays))
		needs = append(needs, r.waiver("long_term", reason, fmt.Sprintf("term_days: %d", spec.TermDays)))
	}
	return needs
}

// savingsPlanNeeds follows the gate, which takes every plan to get the deepest discount of any.
func (r *Result) savingsPlanNeeds(spec Spec) []GateNeed {
	// Rounded up, a discount of two thirds would leave the gate a cent short of the ladder.
	discount := roundDownFinely(spec.savingsPlans().deepest)
	needs := []GateNeed{{
		Rule:    "above_floor",
		Reason:  "The gate needs this discount, which must be the deepest that any of your plans gets.",
		Setting: fmt.Sprintf("savings_plan_discount: %v", discount),
	}}
	allowed := roundDown(r.Floor*(1-discount), cent)
	over := roundUp(*r.HeldCommitment+*r.BuyNowCommitment-allowed, cent)
	if over == 0 {
		return needs
	}
	reason := fmt.Sprintf("At that discount the floor allows commitments of $%.2f an hour, and the purchase takes "+
		"them $%.2f over, so it needs a waiver.", allowed, over)
	return append(needs, r.waiver("above_floor", reason, r.floorBounds(spec, min(over, *r.BuyNowCommitment))))
}

// roundDownFinely keeps six decimals.
func roundDownFinely(value float64) float64 { return math.Floor(value*1e6+slack) / 1e6 }

func (r *Result) waiverEnd() time.Time { return r.AsOf.Add(waiverDays * day) }

// floorBounds takes upTo in the gate's terms: instances, or a Savings Plan's commitment.
func (r *Result) floorBounds(spec Spec, upTo float64) string {
	// The last purchase that the waiver approves is made late on its last day.
	heldUntil := r.waiverEnd().Add(spec.term() + day).Format(time.DateOnly)
	return fmt.Sprintf("up_to: %v, held_until: %q", upTo, heldUntil)
}

// sizeBounds holds a waiver to the purchase's size. It is empty where the pool does not say which type is bought,
// since the gate counts instances.
func (r *Result) sizeBounds() string {
	if r.BuyNowCommitment != nil {
		return fmt.Sprintf("count: %v", *r.BuyNowCommitment)
	}
	if len(r.BuyNowInstances) != 1 {
		return ""
	}
	instanceType := slices.Collect(maps.Keys(r.BuyNowInstances))[0]
	return fmt.Sprintf("count: %d, instance_type: %q", r.BuyNowInstances[instanceType], instanceType)
}

// waiver allows the purchase and no more, or else is left to the gate.
func (r *Result) waiver(rule, reason, bounds string) GateNeed {
	size := r.sizeBounds()
	if size == "" {
		return GateNeed{Rule: rule, Reason: reason + " The gate's denial prints it, for the instances that you choose."}
	}
	setting := fmt.Sprintf("{rule: %s, address: ADDRESS, %s, %s, expires: %q, reason: Weekly ladder}",
		rule, bounds, size, r.waiverEnd().Format(time.DateOnly))
	return GateNeed{Rule: rule, Reason: reason, Setting: setting}
}
