package report

import (
	"math"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// These are the phrases for money. A figure that leaves something out always says so.

// costLines has a sentence for each figure that has a price in it.
func costLines(costs gate.Costs) []string {
	var lines []string
	if isPriced(costs.Monthly) {
		lines = append(lines, "Monthly cost: "+monthlyAmount(*costs.Monthly)+explanation(*costs.Monthly))
	}
	if isPriced(costs.NonCancellable) {
		amount := capitalized(boundAmount(*costs.NonCancellable))
		lines = append(lines, amount+", not cancellable"+boundChange(*costs.NonCancellable)+explanation(*costs.NonCancellable))
	}
	return lines
}

// totalLines are the totals that add something to the pools that are shown.
func totalLines(result gate.Result, shown []gate.Pool) []string {
	var only gate.Costs
	if len(shown) == 1 {
		only = shown[0].Cost
	}
	var totals gate.Costs
	if addsTo(result.Cost.Monthly, only.Monthly, len(shown)) {
		totals.Monthly = result.Cost.Monthly
	}
	if addsTo(result.Cost.NonCancellable, only.NonCancellable, len(shown)) {
		totals.NonCancellable = result.Cost.NonCancellable
	}
	lines := costLines(totals)
	if len(lines) == 0 {
		return nil
	}
	return append(lines, missingCostLines(result.Cost)...)
}

// missingCostLines has a sentence for each figure that has no price at all, so that it is not taken for nothing.
func missingCostLines(costs gate.Costs) []string {
	var lines []string
	if lacksPrice(costs.Monthly) {
		lines = append(lines, "Monthly cost: not known. "+leftOut(*costs.Monthly))
	}
	if lacksPrice(costs.NonCancellable) {
		lines = append(lines, "Cost that cannot be cancelled: not known. "+leftOut(*costs.NonCancellable))
	}
	if len(lines) == 2 && leftOut(*costs.Monthly) == leftOut(*costs.NonCancellable) {
		return []string{"Cost: not known. " + leftOut(*costs.Monthly)}
	}
	return lines
}

func addsTo(total, ofOnlyPool *gate.Figure, poolsShown int) bool {
	switch {
	case total == nil:
		return false
	case poolsShown == 0:
		return total.Change != 0
	case total.Limit != nil, ofOnlyPool == nil:
		return true
	}
	return total.Before != ofOnlyPool.Before || total.After != ofOnlyPool.After || total.Partial != ofOnlyPool.Partial
}

func isPriced(figure *gate.Figure) bool { return figure != nil && len(figure.Sources) > 0 }

// lacksPrice is true for a figure that has something in it, and no dollars to show.
func lacksPrice(figure *gate.Figure) bool { return figure != nil && !isPriced(figure) }

func whyNoPrice(figure gate.Figure) string {
	if len(figure.Unpriced) == 0 {
		return "withheld"
	}
	return "unpriced"
}

func monthlyAmount(figure gate.Figure) string {
	amount := words.Dollars(figure.After) + " (no change)"
	if figure.Change != 0 {
		amount = words.Dollars(figure.Before) + " -> " + words.Dollars(figure.After)
	}
	if figure.Change != 0 && figure.Before != 0 {
		amount += " (" + signedDollars(figure.Change) + ")"
	}
	if figure.From != "" {
		amount += " from " + figure.From
	}
	if figure.DearestLater > 0 {
		amount += ", then up to " + words.Dollars(figure.DearestLater)
	}
	return amount + inPart(figure)
}

func boundAmount(figure gate.Figure) string {
	if figure.Cap {
		return "at most " + words.Dollars(figure.After) + inPart(figure)
	}
	return words.Dollars(figure.After) + inPart(figure)
}

func boundChange(figure gate.Figure) string {
	switch {
	case figure.Change == 0:
		return " (no change)"
	case figure.Before == 0:
		return ""
	case figure.Cap && figure.Change > 0:
		return " (was " + words.Dollars(figure.Before) + ", adds at most " + words.Dollars(figure.Change) + ")"
	}
	return " (was " + words.Dollars(figure.Before) + ", " + signedDollars(figure.Change) + ")"
}

func inPart(figure gate.Figure) string {
	if len(figure.Uncounted) > 0 {
		return " for the known part"
	}
	if figure.Partial {
		return " for the priced part"
	}
	return ""
}

// explanation ends a sentence with where the prices come from, the limit, and what is left out.
func explanation(figure gate.Figure) string {
	text := ", at " + figure.Basis
	if figure.Limit != nil {
		text += ". Limit " + words.Dollars(*figure.Limit)
	}
	if figure.Partial {
		text += ". " + leftOut(figure)
	}
	if figure.Netted != nil {
		text += ". " + netting[*figure.Netted]
	}
	return text
}

var netting = map[bool]string{
	true:  "A discount is set against the reservations that it is known to cover in its account, dollar for dollar",
	false: "Discounts are added in full, since none is known to cover a priced reservation in its account",
}

func leftOut(figure gate.Figure) string {
	var sentences []string
	if len(figure.Unpriced) > 0 {
		sentences = append(sentences, "No price for "+someOf(figure.Unpriced))
	}
	if figure.Withheld {
		sentences = append(sentences, "What is sensitive is left out")
	}
	if len(figure.Uncounted) > 0 {
		sentences = append(sentences, "It may be more: "+strings.Join(figure.Uncounted, "; and "))
	}
	return strings.Join(sentences, ". ")
}

func signedDollars(change float64) string {
	if change < 0 {
		return "-" + words.Dollars(math.Abs(change))
	}
	return "+" + words.Dollars(change)
}

// capitalized takes one of our own phrases, which start in ASCII.
func capitalized(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }
