package ladder

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// deepestPlanDiscount is the most that AWS advertises for a Savings Plan, and the gate's default.
const deepestPlanDiscount = 0.72

// savingsPlans is what the held plans cover. A deeper discount covers more, and so leaves less to buy.
type savingsPlans struct {
	// covering is in On-Demand dollars, and has what only the bill shows too.
	covering holdings
	// deepest is the deepest discount of the plans that are given, and of the new one.
	deepest float64
	caveats []string
}

func (s Spec) checkDiscount(discount float64) error {
	isShare := discount >= 0 && discount < 1
	switch {
	case !isShare:
		return fmt.Errorf("a held plan's discount is a share under 1, not %v: write 45%% as 0.45", discount)
	case discount > 0 && !s.countsSpend():
		return errors.New("only a ladder of hourly_spend takes the discount of what is held: leave it out")
	}
	return nil
}

// knownDiscount is the stated one, or the new plan's for a plan that is like it. It is false for any other.
func (s Spec) knownDiscount(held Held) (float64, bool) {
	stated := cmp.Or(held.Discount, s.HeldDiscount)
	if stated > 0 {
		return stated, true
	}
	hasDates := !held.Starts.IsZero() && !held.Expires.IsZero()
	// A leap day may lengthen a term.
	isNoLonger := hasDates && held.Expires.Sub(held.Starts) <= s.term()+day
	return s.discount(), isNoLonger && !held.IsForOneFamily
}

func (s Spec) discount() float64 { return 1 - s.breakEven() }

func (s Spec) savingsPlans() savingsPlans {
	plans := savingsPlans{deepest: s.discount()}
	var unknown holdings
	for _, held := range s.Held {
		discount, isKnown := s.knownDiscount(held)
		if isKnown {
			plans.add(s, held, discount)
		} else {
			unknown = append(unknown, held)
		}
	}
	plans.addUnknown(s, unknown)

	unlisted, _ := s.coveredBeyond(plans.covering)
	if unlisted >= cent {
		plans.covering = append(plans.covering, Held{Quantity: unlisted})
		plans.caveats = append(plans.caveats, fmt.Sprintf("The bill shows Savings Plans that cover $%.2f an hour "+
			"more than those given, at On-Demand prices. That counts as held, with no end. "+
			"Give every plan, or an inventory, to see when it runs off.", unlisted))
	}
	return plans
}

func (p *savingsPlans) add(s Spec, held Held, discount float64) {
	held.Quantity /= 1 - discount
	p.covering = append(p.covering, held)
	if held.Quantity > 0 && !held.endedBy(s.dataEnd()) {
		p.deepest = max(p.deepest, discount)
	}
}

// addUnknown takes the discount that the bill shows for these plans, or else the deepest that there is.
func (p *savingsPlans) addUnknown(s Spec, unknown holdings) {
	covered, at := s.coveredBeyond(p.covering)
	committed := unknown.at(at)
	// A plan in full use covers more than it commits. A bill that shows less is not of all that the plans cover.
	billShowsThem := committed > 0 && covered > committed
	assumed := max(s.discount(), deepestPlanDiscount)
	shown := assumed
	if billShowsThem {
		shown = max(s.discount(), min(assumed, 1-committed/covered))
	}

	var shownDollars, assumedDollars float64
	for _, held := range unknown {
		if billShowsThem && held.runsAt(at) {
			p.add(s, held, shown)
			shownDollars += held.Quantity
		} else if !held.endedBy(s.dataEnd()) {
			p.add(s, held, assumed)
			assumedDollars += held.Quantity
		}
	}
	const remedy = "State it with --held-discount, or held_discount."
	if shownDollars > 0 {
		p.caveats = append(p.caveats, fmt.Sprintf("Held commitments of $%.2f an hour have no stated discount, so "+
			"they are taken to get %s, from what the bill shows them to cover. That is an average, and the gate "+
			"needs the deepest. %s", shownDollars, words.Percent(shown), remedy))
	}
	if assumedDollars > 0 {
		p.caveats = append(p.caveats, fmt.Sprintf("Held commitments of $%.2f an hour have no stated discount, so "+
			"they are taken to get %s, the deepest there is. That errs towards buying too little. %s",
			assumedDollars, words.Percent(assumed), remedy))
	}
}

// coveredBeyond is the most that the bill's recent hours show to be covered beyond some plans, and in which hour.
func (s Spec) coveredBeyond(plans holdings) (most float64, at time.Time) {
	hours := s.History.Hours
	for i := len(hours) - usage.CoveredDays*dayHours; i < len(hours); i++ {
		beyond := decimal.Round(hours[i].Covered - plans.at(s.timeOf(i)))
		if beyond > 0 && beyond >= most {
			most, at = beyond, s.timeOf(i)
		}
	}
	return most, at
}

// heldCommitment is the most that the given plans commit during a term that starts at a time.
func (s Spec) heldCommitment(from time.Time) float64 {
	return holdings(s.Held).mostBetween(from, from.Add(s.term()))
}
