package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// These are the phrases for a pool. Every amount is in the pool's Shown.Unit.

// poolsShown are those that change, or that a finding is about.
func poolsShown(result gate.Result) []gate.Pool {
	concerned := map[string]bool{}
	for _, finding := range result.Findings {
		concerned[finding.Pool] = true
	}
	isQuiet := func(pool gate.Pool) bool { return !pool.Changed && !concerned[pool.Key] }
	return slices.DeleteFunc(slices.Clone(result.Pools), isQuiet)
}

func givesBack(shown gate.Shown) bool { return shown.Released > 0 || shown.EndedSooner > 0 }

func released(shown gate.Shown) string {
	var parts []string
	if shown.Released > 0 {
		parts = append(parts, words.Amount(shown.Released, shown.Unit))
	}
	if shown.ReleasedInUse > 0 {
		parts = append(parts, words.Number(shown.ReleasedInUse)+" in use")
	}
	if shown.EndedSooner > 0 {
		parts = append(parts, words.Amount(shown.EndedSooner, shown.Unit)+" at an earlier end")
	}
	return strings.Join(parts, ", ")
}

var momentNames = map[string]string{
	"first_over":     "First over",
	"peak":           "Peak",
	"first_change":   "First change",
	"first_addition": "First addition",
}

// momentsLine has the instants other than the one that the pool's own figures are for.
func momentsLine(pool gate.Pool) string {
	var sentences []string
	for _, moment := range pool.Moments {
		isOwnFigure := moment.From == pool.From && moment.After == pool.Shown.After && moment.Before == pool.Shown.Before
		if isOwnFigure {
			continue
		}
		when := "now"
		if moment.From != "" {
			when = "on " + moment.From
		}
		after := words.Amount(moment.After, pool.Shown.Unit)
		sentence := fmt.Sprintf("%s %s: %s -> %s", momentNames[moment.Kind], when, words.Number(moment.Before), after)
		if moment.Over > 0 {
			sentence += ", " + words.Number(moment.Over) + " over"
		}
		sentences = append(sentences, sentence+".")
	}
	return strings.Join(sentences, " ")
}

// holdersLine is empty where one resource is all of the pool.
func holdersLine(pool gate.Pool) string {
	isOneResource := len(pool.Holders) == 1 && pool.Holders[0].Address != ""
	if len(pool.Holders) == 0 || isOneResource {
		return ""
	}
	var parts []string
	for _, holder := range pool.Holders {
		parts = append(parts, words.Number(holder.Amount)+" by "+holderName(holder))
	}
	return "Held: " + strings.Join(parts, ", ") + "."
}

func holderName(holder gate.Holder) string {
	switch {
	case holder.Others > 0:
		return words.Count(holder.Others, "other")
	case holder.Source == "held_elsewhere":
		return cmp.Or(holder.Owner, "other states") + " (held_elsewhere)"
	case holder.Address == "" && holder.Account == "":
		return "other states"
	case holder.Address == "":
		return "other states in account " + holder.Account
	case holder.Account == "":
		return qualified(holder.Plan, holder.Address)
	}
	return qualified(holder.Plan, holder.Address) + " (account " + holder.Account + ")"
}

// countedLine says what is behind a pool's total, given how many plans are judged together.
func countedLine(pool gate.Pool, plans int) string {
	own := "this state"
	if plans > 1 {
		own = fmt.Sprintf("these %d plans", plans)
	}
	line := "Counts " + own + " only."
	if len(pool.Counted) > 0 {
		line = "Counts " + own + " and " + someOf(pool.Counted) + "."
	}
	if !countsPlainly(pool) {
		line += " Not counted: " + someOf(pool.NotCounted) + "."
	}
	return line
}

// countsPlainly is true where "only" says all that there is to say: NotCounted then has just the other states.
func countsPlainly(pool gate.Pool) bool { return len(pool.Counted) == 0 && len(pool.NotCounted) <= 1 }

func moveLine(move gate.SliceMove, pools []gate.Pool) string {
	subject := qualified(move.Plan, move.Address)
	if move.Sensitive {
		return subject + ": the sizes are withheld, since some values are marked sensitive."
	}
	i := slices.IndexFunc(pools, func(pool gate.Pool) bool { return pool.Key == move.Pool })
	if i >= 0 {
		subject += " in " + pools[i].Label
	}
	var parts []string
	for _, change := range move.Changes {
		after := "a size that is not known until apply"
		if change.After != nil {
			after = words.Amount(*change.After, move.Unit)
		}
		parts = append(parts, cmp.Or(change.Slice, "all slices")+" "+words.Number(change.Before)+" -> "+after)
	}
	return subject + ": " + firstOf(parts, 12) + "." + sourceChange(move.ToSource)
}

func sourceChange(gain *float64) string {
	switch {
	case gain == nil || *gain == 0:
		return ""
	case *gain > 0:
		return " The source gets back " + words.Number(*gain) + "."
	}
	return " The source gives up " + words.Number(-*gain) + "."
}
