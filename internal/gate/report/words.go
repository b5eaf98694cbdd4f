// Package report renders results for people and for other tools, one file per format.
package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func number(value float64) string { return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64) }

func percent(share float64) string { return fmt.Sprintf("%.1f%%", share*100) }

func dollars(value float64) string {
	return message.NewPrinter(language.English).Sprintf("$%.0f", value)
}

// amount writes a quantity with its unit.
func amount(value float64, unit string) string {
	if unit == "hourly_spend" {
		return number(value) + " USD an hour"
	}
	noun := map[string]string{"gpu": " GPU", "vcpu": " vCPU", "instance": " instance"}[unit]
	if noun != "" && value != 1 {
		noun += "s"
	}
	return number(value) + noun
}

// inert keeps users' text from moving the cursor or starting a line of its own.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text)
}
