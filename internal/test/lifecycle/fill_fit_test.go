package lifecycle_test

import (
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// topUp gives what a fill holds once it has taken all that it lacks from the free stock, in the order of the places.
func topUp(held, free counts, places []place, target int) counts {
	result := maps.Clone(held)
	for _, at := range places {
		result[at] += max(0, min(free[at], target-result.total()))
	}
	return result
}

func (t fillTerms) placesIn(zone string) []place {
	return those(t.places(), func(at place) bool { return at.zone == zone })
}

// bestOf works out what a fill must hold, before min_count, with the stock in plain sight.
func bestOf(wanted terms, held, free counts) counts {
	places := wanted.places()
	if wanted.singleZone && held.total() > 0 {
		places = wanted.placesIn(those(places, func(at place) bool { return held[at] > 0 })[0].zone)
	}
	return topUp(held, free, places, wanted.count)
}

// coarseFrom is the target from which the search for a zone may settle for an eighth less than the best.
const coarseFrom = 16

// checkZoneChoice requires, of the zones that can reach min_count, the one that has most of one type,
// and then all that fits there. To compare whole zones, a fill would have to buy one and give it back.
func (f *fillWorld) checkZoneChoice(o fillOperation, got counts) {
	free := o.freeOf(o.stock)
	inZone := func(zone string) int { return topUp(counts{}, free, o.wanted.placesIn(zone), o.wanted.count).total() }
	size := func(at place) int { return min(free[at], o.wanted.count) }
	candidates := those(o.wanted.places(), func(at place) bool { return inZone(at.zone) >= max(1, o.wanted.minCount) })
	slices.SortStableFunc(candidates, func(a, b place) int { return size(b) - size(a) })
	best, zone := pick(candidates, 0), pick(o.record.zones(o.after), 0)
	chosen := pick(those(candidates, func(at place) bool { return at.zone == zone }), 0)
	nearlyBest := o.wanted.count >= coarseFrom && 8*size(chosen) >= 7*size(best)
	if zone != best.zone && !nearlyBest || got.total() != inZone(zone) {
		f.fail(bestFit, "the choice of a zone", "it holds %v, of %v: %s", got, free, o)
	}
	if zone != "" && zone != o.wanted.zones[0] {
		f.tally[bestZoneTaken]++
	}
}

// freeOf takes from a stock what was reserved when the operation began.
func (o fillOperation) freeOf(stock counts) counts {
	free, reserved := counts{}, countsOf(o.before)
	for at, instances := range stock {
		free[at] = max(0, instances-reserved[at])
	}
	return free
}

func (o fillOperation) choosesZone() bool {
	return o.wanted.singleZone && len(o.wanted.zones) > 1 && len(o.kept()) == 0
}

func (o fillOperation) met(code string) bool {
	return slices.ContainsFunc(o.calls, func(call sandbox.Call) bool { return call.Error == code })
}

// hadFreeHand is true where nothing but the stock stood between the fill and its target.
func (o fillOperation) hadFreeHand() bool {
	upToDate := !o.run.disturbed && !o.run.skipRefresh
	plain := !o.record.inDoubt && !o.record.ended && !o.record.mayLookEnded && !o.record.awaitsAnswer(o.run)
	refused := slices.ContainsFunc(o.errors(), func(m driver.Diagnostic) bool { return !lacking.MatchString(wording(m)) })
	endPassed := !o.wanted.end.IsZero() && !o.wanted.end.After(o.endedAt)
	return upToDate && plain && !refused && !endPassed && !o.run.faulted.Load() && !o.behavior.CreateFailsLater
}

var lacking = regexp.MustCompile(`(?i)(no|too little) capacity|quota is too low`)

// checkBestFit compares what a fill holds with the most that fits.
func (f *fillWorld) checkBestFit(o fillOperation) {
	if !o.hadFreeHand() {
		return
	}
	if o.met("VcpuLimitExceeded") && o.record.held(o.after) < o.wanted.count {
		f.tally[quotaMet]++
		if !mentions(o.said(), "quota") {
			f.fail(warned, "the quota", "the apply does not say that it met the quota: %s", o)
		}
	}
	kept, got := countsOf(o.kept()), countsOf(o.record.live(o.after))
	if kept.total() >= o.wanted.count {
		if o.succeeded() && got.total() != o.wanted.count {
			f.fail(bestFit, "after a shrink", "it holds %v of %d: %s", got, o.wanted.count, o)
		}
		return
	}
	// What single_zone gives back in one zone could be had again, so the choice is the provider's.
	choseZone := o.wanted.singleZone && len(o.record.zones(o.before)) > 1
	if o.met("VcpuLimitExceeded") || choseZone {
		return
	}
	expected := func(stock counts) counts {
		best := bestOf(o.wanted, kept, o.freeOf(stock))
		if best.total() < o.wanted.minCount && o.record.running(o.after) == 0 {
			return counts{}
		}
		return best
	}
	switch {
	case len(o.shifts) > 0 && o.choosesZone():
		// It may have settled on a zone before the stock changed.
		return
	case len(o.shifts) > 0:
		f.checkArrival(o, expected(o.stock), expected(f.stock), got)
		return
	case o.choosesZone():
		f.checkZoneChoice(o, got)
	case expected(o.stock).String() != got.String():
		f.fail(bestFit, "with steady stock", "it holds %v, not %v, of %v: %s", got, expected(o.stock), o.freeOf(o.stock), o)
	}
	f.tally[mostThatFits]++
	f.checkEffort(o, o.wanted.count-kept.total(), got.total() == o.wanted.count)
}

// checkArrival requires keep_trying_for to take stock that arrives while it has time left.
func (f *fillWorld) checkArrival(o fillOperation, without, with, got counts) {
	inTime := o.onlyArrivals && o.shifts[0] < o.wanted.keepTrying-time.Minute
	if !inTime || with.total() == without.total() {
		return
	}
	f.tally[arrivalTaken]++
	if got.total() != with.total() {
		f.fail(bestFit, "with stock that arrived", "it holds %v, not %d: %s", got, with.total(), o)
	}
}

// checkEffort allows each place one call for all that is missing and a bisection, and keep_trying_for its time.
func (f *fillWorld) checkEffort(o fillOperation, missing int, full bool) {
	if o.wanted.keepTrying > 0 && !full {
		took := o.endedAt.Sub(o.startedAt)
		if took < o.wanted.keepTrying/2 || took > o.wanted.keepTrying+5*time.Minute {
			f.fail(fewCalls, "keep_trying_for", "it tried for %v, not %v: %s", took, o.wanted.keepTrying, o)
		}
		return
	}
	refused := those(o.calls, func(call sandbox.Call) bool { return call.Error == "InsufficientInstanceCapacity" })
	calls := len(refused) + len(those(o.entries, buys))
	allowed := len(o.wanted.places()) * (1 + bits.Len(uint(missing)))
	if o.choosesZone() {
		// A bisection would buy in a zone that is not the best, so each place is asked for one number after another.
		allowed += len(o.wanted.places()) * missing
	}
	f.tally[callsCounted]++
	if calls > allowed {
		f.fail(fewCalls, "too many", "%d purchase calls, where %d are enough: %s", calls, allowed, o)
	}
}
