package report

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/source"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const (
	chartColumns = 60
	chartRows    = 8
)

// span is the range of demand in a run of hours. It is empty when none of them counts.
type span struct{ low, high float64 }

func (s span) empty() bool { return s.low > s.high }

// spans shrinks hours to at most n runs, keeping each run's least minimum so that no dip is lost.
func spans(hours []usage.Hour, n int) []span {
	all := make([]span, min(n, len(hours)))
	for i := range all {
		all[i] = span{low: math.Inf(1)}
		for _, hour := range hours[i*len(hours)/len(all) : (i+1)*len(hours)/len(all)] {
			if hour.Present {
				all[i] = span{min(all[i].low, hour.Min), max(all[i].high, hour.Mean)}
			}
		}
	}
	return all
}

// chart draws demand against the floor. Its shades read the same without colour.
func chart(m source.Measurement) string {
	if m.Peak == 0 {
		return ""
	}
	columns := spans(m.History.Hours, chartColumns)
	level := func(value float64) int { return int(math.Ceil(value / m.Peak * chartRows)) }
	var out strings.Builder
	for row := chartRows; row >= 1; row-- {
		label, note := "", ""
		switch row {
		case level(m.Floor):
			label, note = number(m.Floor), " floor"
		case chartRows:
			label = number(m.Peak)
		}
		var line strings.Builder
		for _, column := range columns {
			switch {
			case column.empty() || row > level(column.high):
				line.WriteString(" ")
			case row <= level(m.Floor):
				line.WriteString("█")
			case row <= level(column.low):
				line.WriteString("▒")
			default:
				line.WriteString("░")
			}
		}
		fmt.Fprintln(&out, strings.TrimRight(fmt.Sprintf("%9s │%s%s", label, line.String(), note), " "))
	}
	note := ""
	if m.Floor == 0 {
		note = " floor"
	}
	fmt.Fprintf(&out, "%9s └%s%s\n", "0", strings.Repeat("─", len(columns)), note)
	fmt.Fprintf(&out, "%11s%s %*s\n", "", m.WindowStart.Format(time.DateOnly), max(0, len(columns)-11), m.WindowEnd.Format(time.DateOnly))
	fmt.Fprintf(&out, "%11s█ up to the floor  ▒ always in use then  ░ at times\n", "")
	return out.String()
}
