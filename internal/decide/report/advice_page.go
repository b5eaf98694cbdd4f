package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
)

// Evidence is what capacity report shows.
type Evidence struct {
	Measurement measure.Measurement
	Advice      advice.Result
	// WhyNoAdvice is set in place of Advice, as when the gate would deny the floor.
	WhyNoAdvice error
	Backtest    decide.BacktestResult
	// BacktestRates are those that Backtest was run at.
	BacktestRates decide.BacktestSpec
	// WhyNoBacktest is set in place of Backtest, as when the history is too short.
	WhyNoBacktest error
}

// AdvicePage writes the page to sign: the decision, the money and the downside, and then the evidence.
func AdvicePage(w io.Writer, result advice.Result, measured measure.Measurement) error {
	return decisionPage(result, measured).write(w)
}

// Page is the page of AdvicePage, with how the floor would have fared in the past.
func Page(w io.Writer, e Evidence) error {
	var p page
	if e.WhyNoAdvice != nil {
		p = refusalPage(e.WhyNoAdvice, e.Measurement)
	} else {
		p = decisionPage(e.Advice, e.Measurement)
	}
	if e.WhyNoBacktest != nil {
		why := fmt.Sprintf("There is no backtest: %v.", e.WhyNoBacktest)
		p.Facts = append(p.Facts, measurereport.Fact{Label: "Backtest", Text: why})
	} else {
		p.Tables = append(p.Tables, trackRecord(e.Backtest, e.BacktestRates))
	}
	return p.write(w)
}

func decisionPage(r advice.Result, measured measure.Measurement) page {
	chosen := r.Chosen()
	pool := poolInWords([]string{r.InstanceType}, cmp.Or(r.Zone, r.Region))
	p := page{
		Title: titled("Capacity decision", pool),
		Subtitle: fmt.Sprintf("For %s from %s to %s. Advised on %s, in US dollars.", words.Count(r.Days, "day"),
			r.Start.Format(time.DateOnly), r.End.Format(time.DateOnly), r.AdvisedAt.Format(time.DateOnly)),
		Warnings: r.Warnings,
		Decision: r.Advice,
		Reasons:  r.Reasons,
		Figures:  adviceFigures(r, chosen),
		Options:  optionsTable(r),
		Costs:    costsOf(r.Options),
		Caveats:  r.Notes(),
		Terms:    decisionTerms,
	}
	if measured.SuggestedExclusion != nil {
		p.Remedy = &detail{Sentences: []string{outageRemedy}, Code: []string{measured.SuggestedExclusion.Settings}}
	}
	p.Checks = adviceChecks(r, chosen)
	p.CanBeSigned = !r.Wait
	if measured.Hours > 0 {
		p.Charts = adviceCharts(r, measured)
	}
	for _, option := range r.Options {
		if option.Feasible {
			p.Details = append(p.Details, optionDetail(option, r.Unit))
		}
	}
	p.Facts = slices.DeleteFunc(adviceFacts(r, measured), func(fact measurereport.Fact) bool {
		return fact.Label == "Note" || fact.Label == "Period"
	})
	return p
}

// refusalPage shows what was measured, and no money that someone could sign.
func refusalPage(why error, measured measure.Measurement) page {
	headline, rest, _ := strings.Cut(why.Error(), "\n")
	p := page{
		Title:    titled("No decision", poolInWords(measured.InstanceTypes, measured.Region)),
		Subtitle: fmt.Sprintf("Measured on %s.", measured.MeasuredAt.Format(time.DateOnly)),
		Decision: "Do not commit on this page: " + strings.TrimRight(headline, ".:") + ".",
		Refused:  true,
		Checks:   []string{tuneFirst},
		Charts:   []chart{demandChart(measured), durationChart(measured)},
		Facts:    measurereport.Facts(measured),
		Caveats:  measured.Caveats,
	}
	for reason := range strings.Lines(rest) {
		p.Reasons = append(p.Reasons, strings.TrimSpace(reason))
	}
	return p
}

func adviceFigures(r advice.Result, chosen advice.Option) []figure {
	total := figure{Label: "Total cost", Value: dollarsOrUnpriced(chosen.TotalCost), Note: "with the rest on demand"}
	if r.Wait {
		total.Note = "all on demand, for the demand above what is held"
		bound := figure{Label: "Cannot be cancelled", Value: words.Dollars(0), Note: "and no capacity is added"}
		return []figure{total, bound}
	}
	figures := []figure{total, savingFigure(chosen), {
		Label: "Cannot be cancelled", Value: dollarsOrUnpriced(chosen.NonCancellable), Note: termInWords(chosen),
	}}
	if chosen.OrderBy != nil {
		figures = append(figures, figure{Label: "Order by", Value: *chosen.OrderBy, Note: orderInWords(r)})
	}
	return append(figures, lossFigure("halves", chosen.LossIfHalves), lossFigure("ends", chosen.LossIfEnds))
}

func lossFigure(change string, loss *float64) figure {
	return figure{
		Label:      "Loss if demand " + change,
		Value:      dollarsOrUnpriced(loss),
		Note:       "from the first day, against all on demand",
		IsDownside: true,
	}
}

// savingFigure calls a negative saving what it is: the price of being sure of the capacity.
func savingFigure(chosen advice.Option) figure {
	if chosen.Saving == nil || chosen.SavingShare == nil {
		return figure{Label: "Saving", Value: dollarsOrUnpriced(chosen.Saving), Note: "against all on demand"}
	}
	share := words.Percent(math.Abs(*chosen.SavingShare))
	switch {
	case math.Abs(*chosen.Saving) < 0.5:
		return figure{Label: "Saving", Value: words.Dollars(0), Note: "it buys certainty, and no discount"}
	case *chosen.Saving < 0:
		extra := words.Dollars(-*chosen.Saving)
		return figure{Label: "Extra cost", Value: extra, Note: share + " more than all on demand"}
	}
	return figure{Label: "Saving", Value: words.Dollars(*chosen.Saving), Note: share + " of all on demand"}
}

func termInWords(option advice.Option) string {
	if option.TermDays == 0 {
		return "it can be cancelled on any day"
	}
	return "for a term of " + words.Count(option.TermDays, "day")
}

func orderInWords(r advice.Result) string {
	if r.InstanceType == "" {
		return words.Amount(r.Quantity, r.Unit)
	}
	return fmt.Sprintf("%d x %s", r.InstanceCount, r.InstanceType)
}

func dollarsOrUnpriced(amount *float64) string {
	if amount == nil {
		return "unpriced"
	}
	return signedDollars(amount)
}

func adviceChecks(r advice.Result, chosen advice.Option) []string {
	checks := []string{tuneFirst}
	if r.Wait {
		return checks
	}
	if chosen.UnitRate != nil && r.OnDemandUnitRate != nil {
		checks = append(checks, fmt.Sprintf("The rates are yours: %s, against %s on demand from %s.",
			rateInWords(chosen, r.Unit), exactDollars(*r.OnDemandUnitRate), r.OnDemandSource))
	}
	if chosen.Gate.Verdict == advice.Deny {
		checks = append(checks, fmt.Sprintf("A reviewer will waive %s, without which the gate denies it.",
			strings.Join(chosen.Gate.Rules(), " and ")))
	}
	return checks
}

func rateInWords(option advice.Option, unit string) string {
	return fmt.Sprintf("%s an hour for each %s, from %s",
		exactDollars(*option.UnitRate), strings.TrimSuffix(unitLabel(unit), "s"), option.RateSource)
}

// exactDollars keeps the cents of a rate, and up to two more digits where it has them.
func exactDollars(rate float64) string {
	text := fmt.Sprintf("$%.4f", rate)
	return strings.TrimSuffix(strings.TrimSuffix(text, "0"), "0")
}

func optionsTable(r advice.Result) *table {
	t := &table{
		Title: "The options",
		Caption: "Each total pays for the same demand. A loss is what you pay beyond all on demand if the demand " +
			"changes on the first day, and you cancel all that can be cancelled.",
		Header: []string{
			"Option", "Holds capacity", "Total", "Saving", "Cannot cancel", "Loss if halved", "Loss if ended",
			"Order by", "Gate",
		},
	}
	for _, option := range r.Options {
		if !option.Feasible {
			remark := "Not feasible. " + strings.Join(option.WhyNot, " ")
			t.Rows = append(t.Rows, row{Cells: []string{option.Name}, Remark: remark})
			continue
		}
		t.Rows = append(t.Rows, row{Chosen: option.Recommended, Cells: optionCells(option.Name, option)})
	}
	return t
}

func optionDetail(option advice.Option, unit string) detail {
	d := detail{Title: option.Name, Code: option.Gate.Waivers}
	if option.UnitRate != nil {
		d.Sentences = append(d.Sentences, rateInWords(option, unit)+".")
	}
	d.Sentences = append(d.Sentences, costAndNotes(option)...)
	for _, denial := range option.Gate.Denials {
		d.Sentences = append(d.Sentences, denialInWords(denial))
	}
	return d
}

// trackRecord keeps the rows of the rule that the advice follows. capacity backtest has the others.
func trackRecord(b decide.BacktestResult, rates decide.BacktestSpec) table {
	b.Results = slices.DeleteFunc(slices.Clone(b.Results), func(outcome decide.Outcome) bool {
		return outcome.Rule != "floor" || outcome.Tranches
	})
	t := table{
		Title: "How committing to the floor would have fared",
		Caption: fmt.Sprintf("A decision every %d days of your history, knowing only the %d days before it, "+
			"at %s an hour against %s on demand. %s", b.EveryDays, b.LookbackDays,
			exactDollars(rates.CommittedRate), exactDollars(rates.OnDemandRate), strings.Join(b.Caveats, " ")),
		Header: backtestHeader,
	}
	for _, cells := range backtestRows(b) {
		t.Rows = append(t.Rows, row{Cells: cells})
	}
	return t
}
