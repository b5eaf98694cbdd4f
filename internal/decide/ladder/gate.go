package ladder

import (
	"fmt"
	"math"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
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
		// Rounded up, a discount of two thirds would leave the gate a cent short of the ladder.
		discount := roundDownFinely(1 - spec.breakEven())
		needs = append(needs, GateNeed{
			Rule:    "above_floor",
			Reason:  "The gate needs this discount, which must be the deepest that any of your plans gets.",
			Setting: fmt.Sprintf("savings_plan_discount: %v", discount),
		})
	}
	if r.AboveFloor > 0 {
		needs = append(needs, GateNeed{
			Rule: "above_floor",
			Reason: fmt.Sprintf("The purchase goes %s above the floor of %s, so it needs a waiver.",
				words.Amount(r.AboveFloor, r.Unit), words.Number(r.Floor)),
			Setting: r.waiver("above_floor", fmt.Sprintf("up_to: %v", r.toWaive(spec))),
		})
	}
	if !decide.GateAllowsTerm(spec.TermDays) {
		needs = append(needs, GateNeed{
			Rule: "long_term",
			Reason: fmt.Sprintf("A term of %d days is over the %d months that the gate allows by default, "+
				"so it needs a waiver, or max_term_months: %v for all purchases.",
				spec.TermDays, catalog.Term.UsualMonths, decide.GateMonths(spec.TermDays)),
			Setting: r.waiver("long_term", fmt.Sprintf("term_days: %d", spec.TermDays)),
		})
	}
	return needs
}

// roundDownFinely keeps six decimals.
func roundDownFinely(value float64) float64 { return math.Floor(value*1e6+slack) / 1e6 }

// toWaive is in the gate's terms: instances, or a Savings Plan's commitment.
func (r *Result) toWaive(spec Spec) float64 {
	if spec.countsSpend() {
		// The gate rounds the commitment that the floor allows down to a cent, which may leave one more to waive.
		return min(*r.BuyNowCommitment, decimal.Round(roundUp(r.AboveFloor*spec.breakEven(), cent)+cent))
	}
	return math.Round(roundUp(r.AboveFloor, spec.step()) / spec.step())
}

func (r *Result) waiver(rule, bound string) string {
	expires := r.AsOf.Add(waiverDays * day).Format(time.DateOnly)
	return fmt.Sprintf("{rule: %s, address: ADDRESS, %s, expires: %q, reason: Weekly ladder}", rule, bound, expires)
}
