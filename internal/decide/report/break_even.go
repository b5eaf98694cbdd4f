// Package report renders what was decided from a floor: as text, or as one HTML page.
package report

import (
	"fmt"
	"io"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
)

// Floor writes a measurement for a terminal, with its break-even if there is one.
func Floor(w io.Writer, m measure.Measurement, b *decide.BreakEvenResult) error {
	var advice measurereport.Advice
	if b != nil {
		advice = measurereport.Advice{Facts: breakEvenFacts(*b, m.Unit), Caveats: b.Caveats}
	}
	return measurereport.Text(w, m, advice)
}

// breakEvenFacts takes a break-even that was worked out from a history.
func breakEvenFacts(b decide.BreakEvenResult, unit catalog.Unit) []measurereport.Fact {
	var facts []measurereport.Fact
	add := func(label, text string) { facts = append(facts, measurereport.Fact{Label: label, Text: text}) }
	amount := func(value *float64) string { return words.Amount(*value, string(unit)) }

	breakEven := fmt.Sprintf("%s utilization (discount %s)",
		words.Percent(b.BreakEvenUtilization), words.Percent(b.Discount))
	if unit == catalog.HourlySpend {
		add("Break-even", breakEven)
		add("Cover", commitInWords(b, unit))
		add("Commit", savingsPlanInWords(b))
	} else {
		add("Break-even", fmt.Sprintf("%s; commit for at most %d months", breakEven, b.MaxTermMonths))
		add("Commit", commitInWords(b, unit))
	}
	if b.Utilization != nil && b.OrderedCostShare != nil && *b.OrderedQuantity > 0 {
		add("Outcome", fmt.Sprintf("%s would have been %s used, at %s of the on-demand cost",
			amount(b.OrderedQuantity), words.Percent(*b.Utilization), words.Percent(*b.OrderedCostShare)))
		add("Money", fmt.Sprintf("saves %s a month; over %d months, loses %s if demand halves and %s if it ends",
			signedDollars(b.MonthlySaving), b.LossMonths, signedDollars(b.LossIfHalves), signedDollars(b.LossIfEnds)))
	}
	if !b.WeakEvidence {
		add("Forecast", amount(b.ForecastQuantity)+" by the trend; advice only, since the gate holds to the floor")
	}
	if b.OptimalCostShare != nil {
		add("Hindsight", fmt.Sprintf("%s, at %s of the on-demand cost",
			amount(b.OptimalQuantity), words.Percent(*b.OptimalCostShare)))
	}
	return facts
}

// savingsPlanInWords turns the on-demand dollars that are covered into the smaller ones that a plan commits.
func savingsPlanInWords(b decide.BreakEvenResult) string {
	if b.WeakEvidence {
		return "nothing"
	}
	return fmt.Sprintf("$%.2f an hour as a Savings Plan's commitment; the other amounts are at on-demand prices",
		*b.Commitment)
}

// commitInWords gives one figure, which is the one that the outcome and the money are for.
func commitInWords(b decide.BreakEvenResult, unit catalog.Unit) string {
	switch {
	case b.WeakEvidence:
		return "no advice: by default the gate denies this evidence (weak_floor), as the notes say"
	case b.QuantityAsked:
		return words.Amount(*b.OrderedQuantity, string(unit)) + ", as asked"
	case *b.HeldOverFloor > 0:
		return "nothing: what is held is " + words.Amount(*b.HeldOverFloor, string(unit)) + " over the floor"
	}
	return measurereport.Quantity(*b.OrderedQuantity, unit, b.RecommendedInstances)
}
