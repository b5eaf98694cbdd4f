package report

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const (
	chartColumns = 60
	chartRows    = 8
)

// Band is the range of demand in a run of hours. Low is above High when none of the hours counts.
type Band struct{ Low, High float64 }

func (b Band) empty() bool { return b.Low > b.High }

// Bands shrinks hours to at most n runs, keeping each run's least minimum so that no dip is lost.
func Bands(hours []usage.Hour, n int) []Band {
	bands := make([]Band, min(n, len(hours)))
	for i := range bands {
		from := i * len(hours) / len(bands)
		to := (i + 1) * len(hours) / len(bands)
		band := Band{Low: math.Inf(1)}
		for _, hour := range hours[from:to] {
			if hour.Present {
				band.Low = min(band.Low, hour.Min)
				band.High = max(band.High, hour.Mean)
			}
		}
		bands[i] = band
	}
	return bands
}

// chart draws demand against the floor. Its shades read the same without colour.
func chart(m measure.Measurement) string {
	if m.Peak == 0 {
		return ""
	}
	columns := Bands(m.History.Hours, chartColumns)
	rowOf := func(value float64) int { return int(math.Ceil(value / m.Peak * chartRows)) }
	floorRow := rowOf(m.Floor)

	var out strings.Builder
	for row := chartRows; row >= 1; row-- {
		var cells strings.Builder
		for _, column := range columns {
			switch {
			case column.empty() || row > rowOf(column.High):
				cells.WriteString(" ")
			case row <= floorRow:
				cells.WriteString("█")
			case row <= rowOf(column.Low):
				cells.WriteString("▒")
			default:
				cells.WriteString("░")
			}
		}
		label := ""
		switch row {
		case floorRow:
			label = words.Number(m.Floor)
			cells.WriteString(" floor")
		case chartRows:
			label = words.Number(m.Peak)
		}
		fmt.Fprintf(&out, "%9s │%s\n", label, strings.TrimRight(cells.String(), " "))
	}

	axis := strings.Repeat("─", len(columns))
	if m.Floor == 0 {
		axis += " floor"
	}
	start, end := m.WindowStart.Format(time.DateOnly), m.WindowEnd.Format(time.DateOnly)
	roomForEnd := max(0, len(columns)-len(start)-1)
	fmt.Fprintf(&out, "%9s └%s\n", "0", axis)
	fmt.Fprintf(&out, "%11s%s %*s\n", "", start, roomForEnd, end)
	fmt.Fprintf(&out, "%11s█ up to the floor  ▒ always in use then  ░ at times\n", "")
	return out.String()
}
