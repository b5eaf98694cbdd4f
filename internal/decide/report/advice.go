package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/mitchellh/go-wordwrap"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
)

// adviceWidth is where sentences wrap.
const adviceWidth = 110

// Advice writes the decision, the table and the evidence for a terminal. measured is zero if nothing was measured.
func Advice(w io.Writer, result advice.Result, measured measure.Measurement) error {
	var out strings.Builder
	writeWarnings(&out, result.Warnings)
	writeHanging(&out, "", result.Advice)
	for _, reason := range result.Reasons {
		writeHanging(&out, "  - ", reason)
	}
	if measured.SuggestedExclusion != nil {
		out.WriteString("\n")
		writeOutageRemedy(&out, *measured.SuggestedExclusion)
	}
	out.WriteString("\n")
	writeOptionsTable(&out, result.Options)
	for _, option := range result.Options {
		writeOptionDetails(&out, option, result.Unit)
	}
	out.WriteString("\n")
	for _, fact := range adviceFacts(result, measured) {
		writeHanging(&out, fmt.Sprintf("%-11s", fact.Label), fact.Text)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// writeHanging wraps a text, and indents its later lines as far as the label.
func writeHanging(out *strings.Builder, label, text string) {
	wrapped := wordwrap.WrapString(words.OneLine(text), uint(adviceWidth-len(label)))
	indent := "\n" + strings.Repeat(" ", len(label))
	out.WriteString(label + strings.ReplaceAll(wrapped, "\n", indent) + "\n")
}

func writeOptionsTable(out *strings.Builder, options []advice.Option) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  Option\tHolds\tTotal\tSaving\tCannot cancel\tLoss if halved\tLoss if ended\tOrder by\tGate")
	for _, option := range options {
		if !option.Feasible {
			continue
		}
		mark := "  "
		if option.Recommended {
			mark = "> "
		}
		fmt.Fprintln(table, strings.Join(optionCells(mark+rowLabel(option), option), "\t"))
	}
	// A strings.Builder never fails.
	_ = table.Flush()
}

// optionCells is a feasible option's row, in the terminal's table and in the page's.
func optionCells(label string, option advice.Option) []string {
	holds, orderBy := "no", "-"
	if option.ReservesCapacity {
		holds = "yes"
	}
	if option.OrderBy != nil {
		orderBy = *option.OrderBy
	}
	return []string{
		label, holds, dollarsOrUnpriced(option.TotalCost), signedDollars(option.Saving),
		signedDollars(option.NonCancellable), signedDollars(option.LossIfHalves), signedDollars(option.LossIfEnds),
		orderBy, verdictCell(option.Gate),
	}
}

func rowLabel(option advice.Option) string {
	switch option.Product {
	case advice.SavingsPlan:
		return "With a Savings Plan"
	case advice.ReservedInstance:
		return "Reserved Instance"
	case advice.FutureReservation:
		return "Future-dated"
	}
	return option.Name
}

func signedDollars(amount *float64) string {
	switch {
	case amount == nil:
		return "-"
	case *amount <= -0.5:
		return "-" + words.Dollars(-*amount)
	}
	return words.Dollars(math.Abs(*amount))
}

func verdictCell(gate advice.Gate) string {
	if gate.Verdict == advice.NotJudged {
		return "-"
	}
	return gate.Verdict
}

func writeOptionDetails(out *strings.Builder, option advice.Option, unit string) {
	const indent = "    "
	out.WriteString("\n" + option.Name + "\n")
	if !option.Feasible {
		writeHanging(out, indent, "Not feasible. "+strings.Join(option.WhyNot, " "))
		return
	}
	var sentences []string
	if option.UnitRate != nil {
		sentences = append(sentences, fmt.Sprintf("$%v an hour for %s, from %s.",
			math.Round(*option.UnitRate*1e4)/1e4, words.Amount(1, unit), option.RateSource))
	}
	writeHanging(out, indent, strings.Join(slices.Concat(sentences, costAndNotes(option)), " "))
	for _, denial := range option.Gate.Denials {
		writeHanging(out, indent, denialInWords(denial))
	}
}

func costAndNotes(option advice.Option) []string {
	var sentences []string
	if option.Unpriced != "" {
		sentences = append(sentences, "Unpriced. "+option.Unpriced)
	}
	if option.Cost != nil && option.ReservesCapacity {
		sentences = append(sentences, costParts(*option.Cost))
	}
	return append(sentences, option.Notes...)
}

func denialInWords(denial advice.Denial) string {
	return fmt.Sprintf("The gate denies %s (%s). %s", denial.Address, denial.Rule, denial.Message)
}

func costParts(cost advice.Cost) string {
	parts := []string{words.Dollars(cost.InPeriod) + " in the period"}
	if cost.BeforeStart > 0 {
		parts = append(parts, words.Dollars(cost.BeforeStart)+" before it")
	}
	if cost.AfterEnd > 0 {
		parts = append(parts, words.Dollars(cost.AfterEnd)+" after it")
	}
	return fmt.Sprintf("It costs %s, and the demand that it leaves costs %s on demand.",
		strings.Join(parts, ", "), words.Dollars(cost.Burst))
}

func adviceFacts(result advice.Result, measured measure.Measurement) []measurereport.Fact {
	var facts []measurereport.Fact
	add := func(label, text string) { facts = append(facts, measurereport.Fact{Label: label, Text: text}) }
	add("Period", fmt.Sprintf("%s to %s UTC (%s)", result.Start.Format(time.DateOnly), result.End.Format(time.DateOnly),
		words.Count(result.Days, "day")))
	if len(result.HeldFrom) > 0 {
		add("Held", fmt.Sprintf("%s in the period, from %s; their cost is in no total",
			words.Amount(result.Demand.Held, result.Unit), strings.Join(result.HeldFrom, ", ")))
	}
	if measured.Hours > 0 {
		facts = append(facts, measurereport.Facts(measured)...)
	}
	for _, caveat := range result.Notes() {
		add("Note", caveat)
	}
	return facts
}
