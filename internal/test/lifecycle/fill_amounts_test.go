package lifecycle_test

import (
	"regexp"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

var (
	asking     = regexp.MustCompile(`(?i)\b(buys|asks)\b`)
	givingBack = regexp.MustCompile(`(?i)\b(releases?|give[sn]? (\w+ )?back|cancels?)\b`)
)

// checkAgainstPlan is rule 8: an apply buys and gives back no more than its plan showed, and the plan warned of it.
func (f *fillWorld) checkAgainstPlan(o fillOperation) {
	shown := 0
	if o.action == driver.Update {
		for _, each := range listed(o.Before.Value) {
			h := find(o.before, text(each, "id"))
			if !o.isDropped(h) {
				shown += number(each, "instance_count")
			}
		}
	}
	kept := countsOf(o.kept()).total()
	allowed := those(o.record.live(o.after), func(h sandbox.Holding) bool { return !o.isDropped(h) })
	growth, asked := countsOf(allowed).total()-kept, o.wanted.count-shown
	numberKnown := o.block.unknown == "" && !o.record.inDoubt && !o.hiddenFromPlan()
	switch {
	case growth > max(0, asked):
		f.fail(rule8, "bought more than the plan showed", "%d, not %d: %s", growth, asked, o)
	case o.bought() > 0 && len(o.warnings(asking)) == 0 && len(o.warnings(notKnown)) == 0:
		f.fail(warned, "a purchase, on "+f.cause(o.operation), "no warning of the plan says that it buys: %s", o)
	case growth > 0 && numberKnown && !hasNumber(o.warnings(asking), asked):
		f.fail(warned, "the number asked for", "no warning of the plan gives %d: %s", asked, o)
	}
	lostSome := slices.ContainsFunc(o.entries, func(entry sandbox.Entry) bool {
		was, now := find(o.before, entry.Reservation), find(o.after, entry.Reservation)
		isLess := !now.Live || now.Total < was.Total
		return released(entry) > 0 && was.Live && isLess
	})
	if lostSome && len(o.warnings(givingBack)) == 0 && len(o.warnings(notKnown)) == 0 {
		f.fail(warned, "a release", "no warning of the plan says that it gives back: %s", o)
	}
	if kept <= o.wanted.count || growth >= 0 {
		return
	}
	if -growth > shown-o.wanted.count {
		f.fail(rule8, "gave back more than the plan showed", "%d, of the %d that it showed: %s", -growth, shown, o)
	}
	if own := o.record.highest - o.wanted.count + o.record.raised; -growth > own {
		f.fail(rule8, "gave back slots that were moved in", "%d, not %d: %s", -growth, own, o)
	}
}

// checkShrink requires the least preferred free slots to go first, and nothing to go if there are too few.
func (f *fillWorld) checkShrink(o fillOperation) {
	kept := o.wanted.inOrder(o.kept())
	surplus, free := countsOf(kept).total()-o.wanted.count, 0
	for _, h := range kept {
		free += h.Total - h.Used
	}
	if surplus <= 0 || o.record.inDoubt {
		return
	}
	if free < surplus {
		f.tally[shrinkRefused]++
		if len(those(o.entries, movesMoney)) > 0 {
			f.fail(shrinking, "it began with too few free slots", "%s", o)
		}
		return
	}
	shrunk := ""
	for _, was := range kept {
		now := find(o.after, was.ID)
		if shrunk != "" && now.Live && now.Total > now.Used {
			f.fail(shrinking, "out of order", "%s gave back before %s: %s", shrunk, was.ID, o)
		}
		if shrunk != "" && now.Live {
			f.tally[shrinkPassedOver]++
		}
		if !now.Live || now.Total < was.Total {
			shrunk = was.ID
		}
	}
}

func (t fillTerms) inOrder(holdings []sandbox.Holding) []sandbox.Holding {
	places := t.places()
	return slices.SortedStableFunc(slices.Values(holdings), func(a, b sandbox.Holding) int {
		return slices.Index(places, placeOf(a)) - slices.Index(places, placeOf(b))
	})
}
