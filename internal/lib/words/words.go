// Package words writes numbers, amounts and users' text the same way in every report.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Number has at most two decimals.
func Number(value float64) string { return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64) }

// Percent writes a share from 0 to 1.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", share*100) }

// Dollars rounds to whole dollars, with commas.
func Dollars(value float64) string {
	return message.NewPrinter(language.English).Sprintf("$%.0f", value)
}

var unitNouns = map[string]string{
	"gpu": " GPU", "vcpu": " vCPU", "instance": " instance", "ptu": " PTU", "model_unit": " model unit", "slot": " slot",
}

// Amount writes a quantity with its unit.
func Amount(value float64, unit string) string {
	if unit == "hourly_spend" {
		return Number(value) + " USD an hour"
	}
	noun := unitNouns[unit]
	if noun != "" && value != 1 {
		noun += "s"
	}
	return Number(value) + noun
}

// OneLine keeps users' text from moving the cursor or starting a line of its own.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text)
}

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists the first few of many names, and says how many are left.
func Some(names []string) string {
	const shown = 20
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
