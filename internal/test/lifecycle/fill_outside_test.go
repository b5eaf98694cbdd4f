package lifecycle_test

import (
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

// fillOutsideChanges can also happen between a plan and its apply.
var fillOutsideChanges = []action{
	{"modify a count outside", 7, outsideFill(modifyCount, (*fillRecord).noteModified)},
	{"modify an end outside", 2, outsideFill(modifyEnd, nil)},
	{"cancel outside", 6, outsideFill(cancel, (*fillRecord).noteModified)},
	{"split outside", 4, outsideFill(split, (*fillRecord).noteMoved)},
	{"move outside", 2, outsideFill(moveSlots, (*fillRecord).noteMoved)},
	{"untag outside", 2, outsideFill(untag, (*fillRecord).noteUntagged)},
	{"run instances", 12, outsideFill(runInstances, nil)},
	{"move the clock", 6, onFills(moveFillClock)},
}

// outsideFill makes a step of a change to one of a fill's reservations.
// The note gets the change in what the fill holds.
func outsideFill(
	change func(*world, *purchase, sandbox.Holding, int) (string, error), note func(*fillRecord, string, int),
) func(*world, step) string {
	return onFills(func(f *fillWorld, s step) string {
		before := f.cloud.Holdings()
		target := pick(those(before, func(h sandbox.Holding) bool { return h.Live && f.recordOf(h.ID) != nil }), s.target)
		if target.ID == "" {
			return ""
		}
		// Most changes come well after the last apply. The rest come while a listing could still be lagging.
		record, when := f.recordOf(target.ID), "outside"
		if f.isSettling(record) && s.target < 6 {
			f.cloud.Advance(settlingTime)
			f.disturb()
			when = "outside, later"
		}
		// What these changes note of a purchase is of no use to a fill.
		did, err := change(f.world, &purchase{}, f.holding(target.ID), s.size)
		if err != nil || did == "" {
			f.noteEndings(before)
			return ""
		}
		after := f.cloud.Holdings()
		for _, each := range f.records {
			difference := each.held(after) - each.held(before)
			if note != nil && (each == record || difference != 0) {
				note(each, target.ID, difference)
			}
		}
		f.disturb()
		f.noteEndings(before)
		f.forgetUntraceable()
		return when + ": " + did
	})
}

func moveFillClock(f *fillWorld, s step) string {
	before := f.cloud.Holdings()
	did := moveClock(f.world, s)
	f.noteEndings(before)
	for _, record := range f.records {
		if record.held(before) != record.held(f.cloud.Holdings()) {
			record.modified = true
			did += fmt.Sprintf(", and %s holds %d", record.id, record.held(f.cloud.Holdings()))
		}
	}
	return did
}

func (r *fillRecord) noteModified(_ string, change int) {
	r.modified = true
	r.raised += max(0, change)
	r.unrecorded += max(0, change)
	r.away = max(0, r.away-max(0, change))
}

func (r *fillRecord) noteMoved(from string, change int) {
	r.inDoubt = true
	unseen := min(r.unrecorded, -change)
	r.unrecorded -= unseen
	r.away = max(0, r.away-change-max(0, unseen))
	if change < 0 && !slices.Contains(r.awayFrom, from) {
		r.awayFrom = append(r.awayFrom, from)
	}
}

func (r *fillRecord) noteUntagged(string, int) { r.inDoubt = true }
