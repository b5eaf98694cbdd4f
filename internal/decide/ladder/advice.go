package ladder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const (
	// deepestDiscount is past any that AWS advertises for a commitment.
	deepestDiscount = 0.75
	// notableFall is a trend that is worth a caveat.
	notableFall = 0.9
)

func (r *Result) advice(spec Spec, o outlook) string {
	if r.BuyNow == nil {
		return "No advice. " + strings.Join(r.Withheld, " ")
	}
	decision := "buy nothing this week. " + r.whyNothing(spec, o)
	if *r.BuyNow > 0 {
		decision = fmt.Sprintf("buy %s for %d days.", r.order(), r.TermDays)
	}
	if r.Stale {
		return fmt.Sprintf("Not advice for today: the data ends on %s, and the gate denies data over %d days old. "+
			"As of then: %s", r.AsOf.Format(time.DateOnly), MaxAgeDays, decision)
	}
	return strings.ToUpper(decision[:1]) + decision[1:]
}

// order is BuyNow as it would be typed in.
func (r *Result) order() string {
	if r.BuyNowCommitment != nil {
		return fmt.Sprintf("a Savings Plan with a commitment of $%.2f an hour ($%.2f at On-Demand prices)",
			*r.BuyNowCommitment, *r.BuyNow)
	}
	var choices []string
	for _, instanceType := range slices.Sorted(maps.Keys(r.BuyNowInstances)) {
		count := r.BuyNowInstances[instanceType]
		if count > 0 {
			choices = append(choices, fmt.Sprintf("%d x %s", count, instanceType))
		}
	}
	if len(choices) == 0 {
		return r.amount(*r.BuyNow)
	}
	return fmt.Sprintf("%s (%s)", r.amount(*r.BuyNow), strings.Join(choices, ", or "))
}

// amount says "units" where the history names none.
func (r *Result) amount(value float64) string {
	if r.Unit == "" && value == 1 {
		return "1 unit"
	}
	if r.Unit == "" {
		return words.Number(value) + " units"
	}
	return words.Amount(value, r.Unit)
}

func (r *Result) whyNothing(spec Spec, o outlook) string {
	lacking := roundDown(r.Target-r.AlreadyHeld, spec.step())
	switch {
	case spec.breakEven() > 1:
		return "There is no discount: the committed rate is above the on-demand one. Are they the right way round?"
	case spec.breakEven() == 1:
		return "There is no discount, so a commitment saves nothing."
	case o.trend < stopBelow:
		return fmt.Sprintf("Demand is falling: the last week was %s of the best recent month.", words.Percent(o.trend))
	case o.hasDropped:
		return "Demand has dropped: it is under half of what is usual at this time of the week. Wait until it returns."
	case r.AlreadyHeld > r.Target:
		return fmt.Sprintf("You hold %s, which is %s over the target: %s.",
			r.amount(r.AlreadyHeld), words.Number(r.AlreadyHeld-r.Target), r.howToShrink(spec))
	case r.Target == 0 && r.Forecast > 0:
		return fmt.Sprintf(
			"The floor is %s, which leaves no room for a purchase. capacity floor shows the hours that set it.",
			r.amount(r.Floor))
	case r.Target == 0:
		return "Too little was in steady use over the last two weeks."
	case lacking > 0 && spec.holdings().boughtThisWeek(r.AsOf) > 0:
		return "This week's share of the target is already bought, or queued."
	}
	return fmt.Sprintf("You hold %s, and the target of %s leaves no room for a purchase.",
		r.amount(r.AlreadyHeld), words.Number(r.Target))
}

// howToShrink knows that a reservation with no end date never runs off, and that a Savings Plan always does.
func (r *Result) howToShrink(spec Spec) string {
	endless := spec.holdings().withNoEnd(r.AsOf)
	if endless == 0 || spec.countsSpend() {
		return "let it run off"
	}
	toCancel := roundDown(min(endless, r.AlreadyHeld-r.Target), spec.step())
	if toCancel == 0 {
		return "that is too little to give back"
	}
	return fmt.Sprintf("what has no end date will not run off, so cancel %s of it, "+
		"unless it is still committed or you need the capacity", r.amount(toCancel))
}

func (r *Result) caveats(spec Spec, o outlook) []string {
	caveats := []string{}
	add := func(format string, args ...any) { caveats = append(caveats, fmt.Sprintf(format, args...)) }

	if discount := 1 - spec.breakEven(); discount > deepestDiscount {
		add("A discount of %s is deeper than commitments get. Check that both rates are for one unit and hour.",
			words.Percent(discount))
	}
	if spec.countsSpend() {
		caveats = append(caveats, spec.savingsPlans().caveats...)
	}
	isPlanTerm := spec.TermDays == yearPlanDays || spec.TermDays == threeYearPlanDays
	if spec.countsSpend() && !isPlanTerm {
		add("AWS sells Savings Plans for %d or %d days, and none for %d.", yearPlanDays, threeYearPlanDays,
			spec.TermDays)
	}
	if o.trend >= stopBelow && o.trend < notableFall && !o.hasDropped {
		add("The last week was %s of the best recent month, so the forecast is cut in case the fall goes on.",
			words.Percent(o.trend))
	}
	wholeFloor := spec.History.Floor()
	isBuying := r.BuyNow != nil && *r.BuyNow > 0
	if spec.HistoryIsInPlan && isBuying && wholeFloor < min(r.Floor, r.AlreadyHeld+*r.BuyNow) {
		add("The gate holds a plan to every capacity_floor in it, and this history's whole window has a floor of "+
			"only %s. Buy from a configuration that measures %d days.", r.amount(wholeFloor), usage.DefaultWindowDays)
	}
	for _, held := range spec.Held {
		if held.endedBy(r.AsOf) {
			add("A holding that ended on %s is not counted.", held.Expires.UTC().Format(time.DateOnly))
		}
	}

	if r.Replay == nil {
		add("There is no replay, which starts after %d days. Measure a longer window to see one.", warmUpHours/dayHours)
		return caveats
	}
	if replayed := r.Replay.End.Sub(r.Replay.Start); replayed < 2*spec.term() {
		add("The replay covers %s, under two terms, so it says little about how a term ends.",
			words.Count(int(replayed/day), "day"))
	}
	if r.Replay.weakWeeks > 0 {
		add("The replay buys nothing in %s whose floor skips or excludes more hours than the gate allows.",
			words.Count(r.Replay.weakWeeks, "week"))
	}
	if r.Replay.Saving < 0 {
		add("On this history the ladder lost money. Try a shorter term, or pool more types.")
	}
	return caveats
}
