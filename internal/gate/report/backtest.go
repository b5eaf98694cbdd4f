package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/sizing"
)

var backtestHeader = []string{"Term", "Bought", "Rule", "Saving", "Of hindsight", "Lost", "Worst loss"}

func backtestRows(b sizing.Backtest) (rows [][]string) {
	for _, o := range b.Results {
		rows = append(rows, []string{
			fmt.Sprint(o.TermDays, " days"), map[bool]string{false: "at once", true: "in tranches"}[o.Tranches], o.Rule,
			percent(o.SavingShare), percent(o.HindsightShare), fmt.Sprintf("%d of %d", o.Losses, o.Commitments), fmt.Sprintf("%.0f", o.WorstLoss),
		})
	}
	return rows
}

// Backtest writes the outcomes as a table for a terminal.
func Backtest(w io.Writer, b sizing.Backtest) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "A decision every %d days, knowing the %d before it. Savings are of the on-demand cost.\n\n", b.EveryDays, b.LookbackDays)
	for _, row := range append([][]string{backtestHeader}, backtestRows(b)...) {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	for _, caveat := range b.Caveats {
		fmt.Fprintln(table, "Note:", inert(caveat))
	}
	return table.Flush()
}
