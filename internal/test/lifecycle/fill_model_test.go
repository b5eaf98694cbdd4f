package lifecycle_test

import (
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// The tags that the contract gives each of a fill's reservations.
const (
	nameTag = "capacity:name"
	fillTag = "capacity:fill"
)

// fillWorld adds to a world the stock, and what the model knows of the fills.
type fillWorld struct {
	*world
	records []*fillRecord

	stock counts
	// shift is for the next apply, and onlyArrivals says that it takes no stock away.
	shift        shift
	onlyArrivals bool
}

func beginFills(w *world) {
	w.fills = &fillWorld{world: w, stock: counts{}}
	w.advice = fillAdvice
}

// fillRecord is the model's own record of a fill, kept from the configuration and from the truth in the sandbox.
type fillRecord struct {
	id string
	// members are all the reservations that were bought for it.
	members []string
	// applied is what the last successful apply asked for, and highest the highest target since then.
	applied   terms
	highest   int
	appliedAt time.Time

	// away counts the slots that were split off or moved elsewhere, which may not be bought again.
	// awayFrom are the reservations that they left.
	away     int
	awayFrom []string
	// unrecorded counts the slots that no state or tag may know of: added outside, or by an apply that was cut short.
	// If those are split off, nothing shows that they were ever there.
	unrecorded int
	// raised adds up the plain modifications upward, which may be given back.
	raised int
	// modified says that a count fell or rose outside. inDoubt says that a split or a move could explain a change.
	modified, inDoubt bool
	// ended says that its last reservation was cancelled outside, or expired.
	// mayLookEnded says that it came to hold nothing in a way that no state has recorded.
	ended, mayLookEnded bool
	// killed says that an apply bought for it and did not live to save that.
	killed bool
	// cutShort says that no apply has finished since one met a fault. That one may have been about to cancel it.
	cutShort bool
	// faultedAt is when a call of one of its applies last went wrong.
	faultedAt time.Time
}

// awaitsAnswer is true of a plan that rightly holds back, since a purchase that got no answer may yet be listed.
func (r *fillRecord) awaitsAnswer(plan *run) bool {
	return plan.at.Sub(r.faultedAt) <= settlingTime && mentions(plan.Diagnostics, "may have gone through")
}

func (r *fillRecord) live(holdings []sandbox.Holding) []sandbox.Holding {
	return those(holdings, func(h sandbox.Holding) bool { return h.Live && slices.Contains(r.members, h.ID) })
}

func (r *fillRecord) held(holdings []sandbox.Holding) int { return countsOf(r.live(holdings)).total() }

func (r *fillRecord) running(holdings []sandbox.Holding) int {
	total := 0
	for _, h := range r.live(holdings) {
		total += h.Used
	}
	return total
}

func (r *fillRecord) zones(holdings []sandbox.Holding) []string {
	var zones []string
	for _, h := range r.live(holdings) {
		zones = append(zones, h.Zone)
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

// recordOf takes the ID of a fill or of one of its reservations. It returns nil for any other.
func (f *fillWorld) recordOf(id string) *fillRecord {
	return pick(those(f.records, func(r *fillRecord) bool {
		return id != "" && r.id == id || slices.Contains(r.members, id)
	}), 0)
}

func (f *fillWorld) recordIn(object driver.Object) *fillRecord {
	if object.Type != fill {
		return nil
	}
	return f.recordOf(text(object.Value, "id"))
}

// configured gives the fill in the configuration, with its record if the state has it.
func (f *fillWorld) configured() (*resource, *fillRecord) {
	r := pick(f.config.of(fill), 0)
	if r == nil {
		return nil, nil
	}
	return r, f.recordIn(f.stored(r))
}

func (f *fillWorld) isSettling(r *fillRecord) bool {
	return f.cloud.Now().Sub(r.appliedAt) <= settlingTime
}

func (f *fillWorld) isInState(r *fillRecord) bool { return idsIn(f.terraform.State)[r.id] }

// listed gives the elements of a fill's reservations.
func listed(object cty.Value) []cty.Value {
	all, set := attribute(object, "reservations")
	if !set {
		return nil
	}
	return all.AsValueSlice()
}

func listedIDs(object cty.Value) []string {
	var ids []string
	for _, each := range listed(object) {
		ids = append(ids, text(each, "id"))
	}
	return ids
}

// noteEndings finds the fills that time or a colleague has left with nothing.
func (f *fillWorld) noteEndings(before []sandbox.Holding) {
	after := f.cloud.Holdings()
	for _, r := range f.records {
		if r.held(before) == 0 || r.held(after) > 0 {
			continue
		}
		neverDelivered := slices.ContainsFunc(r.live(before), func(h sandbox.Holding) bool {
			return find(after, h.ID).State == "failed"
		})
		r.ended, r.mayLookEnded = !neverDelivered && !r.cutShort, true
	}
}

// noteDoubts applies the money rules' test of a plain change: no other reservation can have taken or given the slots.
func (f *fillWorld) noteDoubts() {
	holdings := f.cloud.Holdings()
	for _, r := range f.records {
		hasNeighbour := slices.ContainsFunc(holdings, func(other sandbox.Holding) bool {
			isBeside := func(id string) bool { return id != other.ID && sameShape(find(holdings, id), other) }
			return !slices.Contains(r.members, other.ID) && slices.ContainsFunc(r.members, isBeside)
		})
		r.inDoubt = r.inDoubt || r.modified && hasNeighbour
		// A reservation that has ended takes with it the count that showed what had left it.
		if slices.ContainsFunc(r.awayFrom, func(id string) bool { return !find(holdings, id).Live }) {
			r.away, r.awayFrom = 0, nil
		}
	}
}

// forgetUntraceable gives up on each reservation that has lost its tags and is not in the state.
// Nothing links it to its fill.
func (f *fillWorld) forgetUntraceable() {
	var known []string
	for _, object := range f.terraform.State {
		known = append(known, listedIDs(object.Value)...)
	}
	// A saved plan that imports has a state of its own.
	if f.saved != nil {
		for _, object := range f.saved.Prior {
			known = append(known, listedIDs(object.Value)...)
		}
	}
	for _, h := range f.cloud.Live() {
		r := f.recordOf(h.ID)
		if r != nil && h.Tags[fillTag] == "" && !slices.Contains(known, h.ID) {
			r.members = those(r.members, func(id string) bool { return id != h.ID })
			r.inDoubt, r.mayLookEnded = true, true
			if slices.Contains(r.awayFrom, h.ID) {
				r.away, r.awayFrom = 0, nil
			}
			f.excused[h.ID] = true
		}
	}
}

// notePlan takes in the imports, which an apply saves before its first change.
func (f *fillWorld) notePlan(r *run) {
	for _, change := range r.Changes {
		f.tally[string(change.Action)+" "+change.Before.Type]++
		record := f.recordIn(change.Before)
		if record != nil && change.Action == driver.NoOp && !r.skipRefresh && !f.lagging {
			record.cutShort = false
		}
		if change.Imported && record != nil {
			f.tally["import "+fill]++
			record.highest = max(record.highest, record.held(r.holdings))
			// A change made before an import is never restored.
			record.inDoubt = record.inDoubt || record.modified
			delete(f.excused, record.id)
		}
	}
}

// noteOperation moves the base from which the next edit is measured.
func (f *fillWorld) noteOperation(o fillOperation) {
	r, held := o.record, o.record.held(o.after)
	r.appliedAt = o.endedAt
	r.highest = max(r.highest, o.wanted.count)
	r.killed = o.killed && (r.killed || o.bought() > 0)
	if o.run.faulted.Load() {
		r.faultedAt, r.cutShort = o.endedAt, true
		r.unrecorded += o.bought()
	} else if o.succeeded() && !o.run.disturbed && !o.run.skipRefresh {
		r.cutShort, r.unrecorded = false, 0
	}
	if held > 0 {
		r.mayLookEnded = false
	}
	if !o.succeeded() {
		return
	}
	r.applied = o.wanted
	if held <= o.wanted.count {
		r.highest, r.raised = o.wanted.count, 0
	}
	if held == o.wanted.count && !o.run.disturbed && !o.run.skipRefresh {
		r.modified, r.inDoubt = false, false
	}
}
