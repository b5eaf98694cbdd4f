package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// These are as many numbers, and as many letters of dates, as fit across a phone.
const (
	mostTicks       = 6
	mostDateLetters = 40
)

// chart is drawn in percentages of its frame, so that it stretches to any width while its labels keep their size.
// Its fields are exported for the template.
type chart struct {
	Title, Caption string
	X, Y           axis
	Shapes         []shape
}

// shape is a line or a filled area. Its class gives its colour, and its label is in the legend.
type shape struct {
	Label, Class string
	Filled       bool
	Points       string
}

type point struct{ x, y float64 }

func (c *chart) addLine(label, class string, points ...point) {
	c.Shapes = append(c.Shapes, shape{Label: label, Class: class, Points: c.place(points)})
}

// addBand fills the space between two lines, each from left to right.
func (c *chart) addBand(label string, lows, highs []point) {
	outline := slices.Clone(lows)
	slices.Reverse(outline)
	outline = append(outline, highs...)
	c.Shapes = append(c.Shapes, shape{Label: label, Class: "demand", Filled: true, Points: c.place(outline)})
}

func (c *chart) addLevel(label, class string, y float64) {
	c.addLine(label, class, point{c.X.low, y}, point{c.X.high, y})
}

func (c *chart) addMark(label, class string, x float64) {
	c.addLine(label, class, point{x, c.Y.low}, point{x, c.Y.high})
}

func (c *chart) place(points []point) string {
	placed := make([]string, len(points))
	for i, p := range points {
		placed[i] = fmt.Sprintf("%.2f,%.2f", c.X.percent(p.x), 100-c.Y.percent(p.y))
	}
	return strings.Join(placed, " ")
}

type axis struct {
	Label     string
	Ticks     []tick
	low, high float64
}

// tick is At a percentage of its axis.
type tick struct {
	At    float64
	Label string
}

func (a axis) percent(value float64) float64 { return 100 * (value - a.low) / (a.high - a.low) }

// numberAxis widens a range to round numbers, in steps of 1, 2, 2.5 or 5 times a power of ten.
func numberAxis(label string, low, high float64, write func(float64) string) axis {
	if high <= low {
		high = low + 1
	}
	power := math.Pow(10, math.Floor(math.Log10((high-low)/mostTicks)))
	var step, first, last float64
	for _, multiple := range []float64{1, 2, 2.5, 5, 10, 20} {
		step = multiple * power
		first, last = math.Floor(low/step), math.Ceil(high/step)
		if last-first < mostTicks {
			break
		}
	}
	a := axis{Label: label, low: first * step, high: last * step}
	for i := first; i <= last; i++ {
		a.Ticks = append(a.Ticks, tick{At: a.percent(i * step), Label: write(i * step)})
	}
	return a
}

// dateSteps are tried in order, until one gives few enough ticks.
var dateSteps = []struct {
	months, days int
	layout       string
}{
	{days: 1, layout: "2 Jan"}, {days: 2, layout: "2 Jan"}, {days: 7, layout: "2 Jan"}, {days: 14, layout: "2 Jan"},
	{months: 1, layout: "Jan 2006"}, {months: 2, layout: "Jan 2006"}, {months: 3, layout: "Jan 2006"},
	{months: 6, layout: "Jan 2006"}, {months: 12, layout: "2006"}, {months: 60, layout: "2006"},
}

// dateAxis places a time by its seconds.
func dateAxis(from, to time.Time) axis {
	a := axis{low: seconds(from), high: max(seconds(to), seconds(from)+1)}
	newYear := time.Date(from.UTC().Year(), time.January, 1, 0, 0, 0, 0, time.UTC)
	for _, step := range dateSteps {
		a.Ticks = nil
		for at := newYear; !at.After(to); at = at.AddDate(0, step.months, step.days) {
			if !at.Before(from) {
				a.Ticks = append(a.Ticks, tick{At: a.percent(seconds(at)), Label: at.Format(step.layout)})
			}
		}
		if len(a.Ticks)*len(step.layout) <= mostDateLetters {
			break
		}
	}
	return a
}

func seconds(at time.Time) float64 { return float64(at.Unix()) }

// briefDollars fits an axis, as in $2.5M.
func briefDollars(dollars float64) string {
	switch {
	case dollars < 0:
		return "-" + briefDollars(-dollars)
	case dollars >= 1e9:
		return fmt.Sprintf("$%.4gB", dollars/1e9)
	case dollars >= 1e6:
		return fmt.Sprintf("$%.4gM", dollars/1e6)
	case dollars >= 1e3:
		return fmt.Sprintf("$%.4gk", dollars/1e3)
	}
	return fmt.Sprintf("$%.4g", math.Abs(dollars))
}

func briefPercent(share float64) string { return fmt.Sprintf("%.4g%%", 100*share) }
