package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// gateMonthDays makes six months 184 days, the most that they can have.
const gateMonthDays = 30.6

// GateAllowsTerm reports whether a term passes the gate's default settings.
func GateAllowsTerm(days int) bool { return GateMonths(days) <= int(catalog.Term.UsualMonths) }

// GateMonths is the least max_term_months that allows a term.
func GateMonths(days int) int { return int(float64(days-1)/gateMonthDays) + 1 }

func (o Outcome) needsWaiver() bool { return o.Rule != FloorRule || !GateAllowsTerm(o.TermDays) }

// ranked has the outcomes that saved money, the best first.
func (r *BacktestResult) ranked() []Outcome {
	ranked := slices.DeleteFunc(slices.Clone(r.Results), func(o Outcome) bool { return o.SavingShare <= 0 })
	slices.SortStableFunc(ranked, func(a, b Outcome) int {
		return cmp.Or(
			cmp.Compare(b.SavingShare, a.SavingShare),
			cmp.Compare(a.WorstLoss, b.WorstLoss),
			cmp.Compare(a.TermDays, b.TermDays),
		)
	})
	return ranked
}

// addChoice picks what saved the most of all that the gate allows, and names what saved more with a waiver.
func (r *BacktestResult) addChoice() {
	ranked := r.ranked()
	if len(ranked) == 0 {
		r.Advice = "Commit to nothing: no rule saved money on this history."
		return
	}

	r.Advice = "Commit to nothing without a waiver: nothing that the gate allows saved money in this backtest."
	toBeat := 0.0
	allowed := slices.IndexFunc(ranked, func(o Outcome) bool { return !o.needsWaiver() })
	if allowed >= 0 {
		r.Recommended = &ranked[allowed]
		r.Advice = "Of what the gate allows, choose " + r.Recommended.inWords()
		toBeat = r.Recommended.SavingShare
	}
	if ranked[0].SavingShare > toBeat {
		r.Advice += " With a waiver, the best was " + ranked[0].inWords()
	}
}

// addPlanChoice picks among the terms that are sold. Each needs a waiver of its length, so only the floor limits it.
func (r *BacktestResult) addPlanChoice() {
	const sold = "AWS sells Savings Plans for 365 or 1095 days"
	isSold := func(o Outcome) bool { return slices.Contains(planTermDays(), o.TermDays) }
	isNotSold := func(o Outcome) bool { return !isSold(o) }
	if !slices.ContainsFunc(r.Results, isSold) {
		r.Advice = "No choice: " + sold + ", and neither was replayed."
		return
	}
	if slices.ContainsFunc(r.Results, isNotSold) {
		r.Caveats = append(r.Caveats, sold+", so no other term is chosen.")
	}
	ranked := slices.DeleteFunc(r.ranked(), isNotSold)
	if len(ranked) == 0 {
		r.Advice = "Commit to nothing: no rule saved money on this history, in a term that is sold."
		return
	}

	r.Advice = "Commit to nothing within the floor: the floor rule saved no money in this backtest."
	toBeat := 0.0
	byFloor := slices.IndexFunc(ranked, func(o Outcome) bool { return o.Rule == FloorRule })
	if byFloor >= 0 {
		r.Recommended = &ranked[byFloor]
		r.Advice = "Choose " + r.Recommended.inWords() + " Like any Savings Plan, it needs a long_term waiver."
		toBeat = r.Recommended.SavingShare
	}
	if ranked[0].SavingShare > toBeat {
		r.Advice += " With a waiver of the floor, the best was " + ranked[0].inWords()
	}
}

func (o Outcome) inWords() string {
	bought := "at once"
	if o.Tranches {
		bought = "in tranches"
	}
	losses := fmt.Sprintf("%d of %s lost money", o.Losses, words.Count(o.Commitments, "commitment"))
	if o.Losses > 0 {
		losses += fmt.Sprintf(", the worst %.0f", o.WorstLoss)
	}
	return fmt.Sprintf("the %s rule for %s, bought %s. It saved %s of the whole bill, and %s.",
		o.Rule, words.Count(o.TermDays, "day"), bought, words.Percent(o.SavingShare), losses)
}
