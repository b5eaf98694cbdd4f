package report

import (
	"fmt"
	"io"
	"math"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/ladder"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
)

// LadderPage writes this week's purchase, and then how the same policy would have fared.
func LadderPage(w io.Writer, r ladder.Result, m measure.Measurement) error {
	isBuying := r.BuyNow != nil && *r.BuyNow > 0
	p := page{
		Title: titled("Ladder", poolInWords(m.InstanceTypes, m.Region)),
		Subtitle: fmt.Sprintf("Terms of %s, topped up weekly to the %s, at %s an hour against %s on demand. As of %s.",
			words.Count(r.TermDays, "day"), r.Limit, exactDollars(r.CommittedRate), exactDollars(r.OnDemandRate),
			r.AsOf.Format(time.DateOnly)),
		Decision:    r.Advice,
		Refused:     r.BuyNow == nil || r.Stale,
		Caveats:     r.Caveats,
		Checks:      []string{tuneFirst},
		CanBeSigned: isBuying && !r.Stale,
		Facts:       ladderFacts(r, m),
	}
	if r.BuyNow != nil {
		p.Figures = purchaseFigures(r)
	}
	for _, need := range r.GateNeeds {
		check := fmt.Sprintf("The reviewers will change the gate's settings. %s %s", need.Reason, need.Setting)
		p.Checks = append(p.Checks, check)
	}
	if r.Replay != nil {
		p.Figures = append(p.Figures, replayFigures(*r.Replay)...)
		p.Charts = []chart{replayChart(r), savingChart(*r.Replay)}
	}
	if len(r.RunOff) > 0 {
		p.Charts = append(p.Charts, runOffChart(r))
		p.Tables = []table{runOffTable(r)}
	}
	return p.write(w)
}

func purchaseFigures(r ladder.Result) []figure {
	term := words.Count(r.TermDays, "day")
	buy := figure{Label: "Buy now", Value: words.Amount(*r.BuyNow, r.Unit), Note: "for " + term}
	if r.BuyNowCommitment != nil {
		buy.Value = fmt.Sprintf("$%.2f an hour", *r.BuyNowCommitment)
		buy.Note = fmt.Sprintf("the commitment, which covers %s on demand", words.Amount(*r.BuyNow, r.Unit))
	}
	if r.Stale {
		buy.Label = "It would have bought"
	}
	held := figure{
		Label: "Already held",
		Value: words.Amount(r.AlreadyHeld, r.Unit),
		Note:  "of a target of " + words.Number(r.Target) + atWhichPrices(r) + heldCommitmentInWords(r),
	}
	return []figure{
		buy,
		held,
		{
			Label: "Loss if demand ends", Value: words.Dollars(r.BuyNowCost), IsDownside: true,
			Note: "the purchase's whole cost, which cannot be cancelled",
		},
	}
}

// atWhichPrices keeps an amount of spend from being read as a commitment.
func atWhichPrices(r ladder.Result) string {
	if r.Unit != ladder.SpendUnit {
		return ""
	}
	return ", at On-Demand prices"
}

func replayFigures(r ladder.Replay) []figure {
	share := words.Percent(math.Abs(r.SavingShare))
	saving := figure{
		Label: "Saved in the replay",
		Value: words.Dollars(math.Abs(r.Saving)),
		Note:  fmt.Sprintf("%s of the whole bill of %s", share, words.Dollars(r.OnDemandCost)),
	}
	if r.Saving < 0 {
		saving.Label = "Lost in the replay"
		saving.IsDownside = true
	}
	best := figure{
		Label: "Of the best ladder",
		Value: words.Percent(r.HindsightShare),
		Note:  fmt.Sprintf("which, with hindsight, saved %s", words.Dollars(r.BestSaving)),
	}
	if r.BestSaving == 0 {
		best.Value = "-"
		best.Note = "no ladder would have saved anything"
	}
	return []figure{saving, best, {
		Label: "Worst run of weeks", Value: words.Dollars(r.WorstDrawdown), IsDownside: true,
		Note: fmt.Sprintf("lost in the replay, which ends with %s still owed", words.Dollars(r.StillOwed)),
	}}
}

// weekly holds each week's value until the next week.
func weekly(r ladder.Replay, valueOf func(ladder.Week) float64) []point {
	var points []point
	for i, week := range r.Weeks {
		until := weekEnd(r, i)
		points = append(points, point{seconds(week.At), valueOf(week)}, point{seconds(until), valueOf(week)})
	}
	return points
}

func weekEnd(r ladder.Replay, index int) time.Time {
	if index+1 < len(r.Weeks) {
		return r.Weeks[index+1].At
	}
	return r.End
}

func replayChart(result ladder.Result) chart {
	r := *result.Replay
	top := 0.0
	for _, week := range r.Weeks {
		top = max(top, week.Peak, week.Held, week.BestHeld)
	}
	c := chart{
		Title: "The same policy on your own history" + atWhichPrices(result),
		Caption: fmt.Sprintf("It starts with nothing, and makes %s in %s, each with only what was known on its day.",
			words.Count(len(r.Purchases), "purchase"), words.Count(len(r.Weeks), "week")),
		X: dateAxis(r.Start, r.End),
		Y: numberAxis(unitLabel(result.Unit), 0, top, words.Number),
	}
	lows := weekly(r, func(week ladder.Week) float64 { return week.Low })
	peaks := weekly(r, func(week ladder.Week) float64 { return week.Peak })
	c.addBand("Demand, each week's lowest to highest", lows, peaks)
	best := weekly(r, func(week ladder.Week) float64 { return week.BestHeld })
	c.addLine("The best ladder, with hindsight", "best", best...)
	c.addLine("Held by the policy", "mean", weekly(r, func(week ladder.Week) float64 { return week.Held })...)
	return c
}

func savingChart(r ladder.Replay) chart {
	running := []point{{seconds(r.Start), 0}}
	var total, least, most float64
	for i, week := range r.Weeks {
		total += week.Saving
		least, most = min(least, total), max(most, total)
		running = append(running, point{seconds(weekEnd(r, i)), total})
	}
	c := chart{
		Title:   "What it had saved by each week",
		Caption: "Where the line falls, what was held cost more than the same demand on demand.",
		X:       dateAxis(r.Start, r.End),
		Y:       numberAxis("US dollars", least, most, briefDollars),
	}
	c.addLine("Saved against all on demand", "floor", running...)
	return c
}

func runOffChart(r ladder.Result) chart {
	first, last := r.RunOff[0], r.RunOff[len(r.RunOff)-1]
	held := []point{{seconds(r.AsOf), first.Left + first.Quantity}}
	top := r.Floor
	for _, ending := range r.RunOff {
		before := ending.Left + ending.Quantity
		top = max(top, before)
		held = append(held, point{seconds(ending.At), before}, point{seconds(ending.At), ending.Left})
	}
	c := chart{
		Title:   "What runs off, if you buy no more" + atWhichPrices(r),
		Caption: "Each step is a day on which you can hold less at no cost.",
		X:       dateAxis(r.AsOf, last.At),
		Y:       numberAxis(unitLabel(r.Unit), 0, top, words.Number),
	}
	c.addBand("Held, with this purchase", []point{{c.X.low, 0}, {c.X.high, 0}}, held)
	c.addLevel("Floor: "+words.Amount(r.Floor, r.Unit), "floor", r.Floor)
	return c
}

func runOffTable(r ladder.Result) table {
	t := table{Title: "What ends when" + atWhichPrices(r), Header: []string{"Day", "Ends", "Left"}}
	for _, ending := range r.RunOff {
		t.Rows = append(t.Rows, row{Cells: []string{
			ending.At.Format(time.DateOnly), words.Amount(ending.Quantity, r.Unit), words.Amount(ending.Left, r.Unit),
		}})
	}
	return t
}

func ladderFacts(r ladder.Result, m measure.Measurement) []measurereport.Fact {
	facts := []measurereport.Fact{
		{Label: "Floor", Text: words.Amount(r.Floor, r.Unit) + ", over the last 90 days"},
		{Label: "Forecast", Text: words.Amount(r.Forecast, r.Unit)},
	}
	for _, fact := range measurereport.Facts(m) {
		// These two are of the whole history, and the ladder goes by the last 90 days.
		if fact.Label != "Floor" && fact.Label != "Set by" {
			facts = append(facts, fact)
		}
	}
	return facts
}
