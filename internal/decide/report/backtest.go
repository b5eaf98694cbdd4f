package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

var backtestHeader = []string{"Term", "Bought", "Rule", "Saving", "Of hindsight", "Lost", "Worst loss"}

// Backtest writes the choice, then every outcome, for a terminal.
// readAs says how the usage was read, and may be empty.
func Backtest(w io.Writer, b decide.BacktestResult, readAs string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s\n\n", strings.ReplaceAll(b.Advice, ". ", ".\n"))
	fmt.Fprintf(table, "A decision every %s, knowing the %d before it. Savings are of the whole on-demand bill.\n\n",
		words.Count(b.EveryDays, "day"), b.LookbackDays)
	fmt.Fprintln(table, strings.Join(backtestHeader, "\t"))
	for i, row := range backtestRows(b) {
		if b.Recommended != nil && b.Results[i] == *b.Recommended {
			row[len(row)-1] += "  <- the choice"
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	if readAs != "" {
		fmt.Fprintln(table, "Read as:", words.OneLine(readAs))
	}
	for _, caveat := range b.Caveats {
		fmt.Fprintln(table, "Note:", words.OneLine(caveat))
	}
	return table.Flush()
}

func backtestRows(b decide.BacktestResult) [][]string {
	var rows [][]string
	for _, outcome := range b.Results {
		bought := "at once"
		if outcome.Tranches {
			bought = "in tranches"
		}
		rows = append(rows, []string{
			fmt.Sprintf("%d days", outcome.TermDays),
			bought,
			string(outcome.Rule),
			words.Percent(outcome.SavingShare),
			words.Percent(outcome.HindsightShare),
			fmt.Sprintf("%d of %d", outcome.Losses, outcome.Commitments),
			fmt.Sprintf("%.0f", outcome.WorstLoss),
		})
	}
	return rows
}
