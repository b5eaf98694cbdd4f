package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/ladder"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

// endingsShown keeps the run-off short. The JSON has all of it.
const endingsShown = 8

// Ladder writes this week's purchase and the replay for a terminal.
func Ladder(w io.Writer, r ladder.Result, m measure.Measurement) error {
	var out ladderText
	out.WriteString(words.OneLine(r.Advice) + "\n\n")
	out.position(r)
	if r.Replay != nil {
		out.WriteString("\n")
		out.replay(*r.Replay)
		out.WriteString(ladderChart(*r.Replay))
	}
	out.WriteString("\n")
	out.fact("Source", m.SourceName)
	if m.ReadAs != "" {
		out.fact("Read as", m.ReadAsInBrief())
	}
	for _, caveat := range r.Caveats {
		out.fact("Note", caveat)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

type ladderText struct{ strings.Builder }

func (t *ladderText) fact(label, text string) {
	fmt.Fprintf(t, "%-11s%s\n", label, words.OneLine(text))
}

func (t *ladderText) position(r ladder.Result) {
	t.fact("Target", fmt.Sprintf("%s, with --limit %s (floor %s, forecast %s)",
		words.Amount(r.Target, r.Unit), r.Limit, words.Number(r.Floor), words.Number(r.Forecast)))
	t.fact("Held", words.Amount(r.AlreadyHeld, r.Unit)+heldCommitmentInWords(r))
	if r.Unit == ladder.SpendUnit {
		t.fact("", "Amounts are at On-Demand prices, unless they are called a commitment.")
	}
	isBuying := r.BuyNow != nil && *r.BuyNow > 0
	if isBuying {
		t.fact("Cost", words.Dollars(r.BuyNowCost)+" over the term, used or not")
	}
	if isBuying && len(r.GateNeeds) == 0 && !r.Stale {
		t.fact("Gate", "within the floor and the default term, so it needs no waiver")
	}
	for _, need := range r.GateNeeds {
		t.fact("Gate", need.Reason)
		if need.Setting != "" {
			t.fact("", need.Setting)
		}
	}

	label := "Runs off"
	for _, ending := range r.RunOff[:min(endingsShown, len(r.RunOff))] {
		t.fact(label, fmt.Sprintf("%s: %s, leaving %s",
			ending.At.Format(time.DateOnly), words.Amount(ending.Quantity, r.Unit), words.Number(ending.Left)))
		label = ""
	}
	if len(r.RunOff) > endingsShown {
		lastDay := r.RunOff[len(r.RunOff)-1].At.Format(time.DateOnly)
		t.fact("", fmt.Sprintf("and %d more, up to %s", len(r.RunOff)-endingsShown, lastDay))
	}
}

// heldCommitmentInWords is empty unless Savings Plans were given.
func heldCommitmentInWords(r ladder.Result) string {
	if r.HeldCommitment == nil || *r.HeldCommitment == 0 {
		return ""
	}
	return fmt.Sprintf("; the plans given commit $%.2f an hour", *r.HeldCommitment)
}

func (t *ladderText) replay(r ladder.Replay) {
	t.fact("Replay", fmt.Sprintf("%s to %s: %s in %s, starting with nothing", r.Start.Format(time.DateOnly),
		r.End.Format(time.DateOnly), words.Count(len(r.Purchases), "purchase"), words.Count(len(r.Weeks), "week")))
	label, amount, share := "Saved", r.Saving, r.SavingShare
	if r.Saving < 0 {
		label, amount, share = "Lost", -amount, -share
	}
	t.fact(label, fmt.Sprintf("%s, or %s of the whole bill of %s",
		words.Dollars(amount), words.Percent(share), words.Dollars(r.OnDemandCost)))
	if r.BestSaving == 0 {
		t.fact("Hindsight", "no ladder would have saved anything")
	} else {
		t.fact("Hindsight", fmt.Sprintf("that is %s of the best possible ladder, which saved %s of the bill",
			words.Percent(r.HindsightShare), words.Percent(r.BestSavingShare)))
	}
	if len(r.Purchases) > 0 {
		t.fact("Risk", fmt.Sprintf("%s used; the worst run of weeks lost %s; %s is still owed at the end",
			words.Percent(r.Utilization), words.Dollars(r.WorstDrawdown), words.Dollars(r.StillOwed)))
	}
}
