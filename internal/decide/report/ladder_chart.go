package report

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/ladder"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const (
	ladderColumns = 60
	ladderRows    = 10
)

// ladderColumn is the means over a run of weeks.
type ladderColumn struct{ demand, held, bestHeld float64 }

// ladderColumnsOf shrinks a long replay to the chart's width, and stretches a short one.
func ladderColumnsOf(weeks []ladder.Week) []ladderColumn {
	columns := make([]ladderColumn, ladderColumns)
	for i := range columns {
		from := i * len(weeks) / ladderColumns
		until := max(from+1, (i+1)*len(weeks)/ladderColumns)
		count := float64(until - from)
		for _, week := range weeks[from:until] {
			columns[i].demand += week.Mean / count
			columns[i].held += week.Held / count
			columns[i].bestHeld += week.BestHeld / count
		}
	}
	return columns
}

// ladderChart draws what was held against demand. Its marks read the same without colour.
func ladderChart(r ladder.Replay) string {
	columns := ladderColumnsOf(r.Weeks)
	top := 0.0
	for _, column := range columns {
		top = max(top, column.demand, column.held, column.bestHeld)
	}
	if top == 0 {
		return ""
	}

	var out strings.Builder
	out.WriteString("\n")
	for row := ladderRows; row >= 1; row-- {
		var cells strings.Builder
		for _, column := range columns {
			cells.WriteString(column.mark(row, top))
		}
		label := ""
		if row == ladderRows || row == ladderRows/2 {
			label = words.Number(top * float64(row) / ladderRows)
		}
		fmt.Fprintf(&out, "%9s │%s\n", label, strings.TrimRight(cells.String(), " "))
	}
	start, end := r.Start.Format(time.DateOnly), r.End.Format(time.DateOnly)
	fmt.Fprintf(&out, "%9s └%s\n", "0", strings.Repeat("─", ladderColumns))
	fmt.Fprintf(&out, "%11s%s%*s\n", "", start, ladderColumns-len(start), end)
	fmt.Fprintf(&out, "%11s█ held  × held above mean demand  ░ on demand  ─ the best ladder, where it held more\n", "")
	return out.String()
}

func (c ladderColumn) mark(row int, top float64) string {
	rowOf := func(value float64) int { return int(math.Round(value / top * ladderRows)) }
	isHeld, isDemanded := row <= rowOf(c.held), row <= rowOf(c.demand)
	switch {
	case isHeld && isDemanded:
		return "█"
	case isHeld:
		return "×"
	case row == rowOf(c.bestHeld):
		return "─"
	case isDemanded:
		return "░"
	}
	return " "
}
