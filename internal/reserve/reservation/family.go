package reservation

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Family is a reservation with the live slices that were split from it.
type Family struct {
	Reservation
	Slices []Reservation
	// At is AWS's time when this was read.
	At time.Time
	// endedCount is the instances of slices that were cancelled or expired, as far as AWS still shows them.
	endedCount int
	// borrowed is the instances that run in its loans, as far as the listing has those.
	borrowed int
}

// Ref finds a family. Slices are found by their tags, and by ID in case those were removed.
type Ref struct {
	ID       string
	SliceIDs []string
}

func byID(a, b Reservation) int { return strings.Compare(a.ID, b.ID) }

// Family picks a family out of a listing.
func (l Listing) Family(ref Ref) Family {
	l.index = l.indexed()
	f := Family{Reservation: l.Find(ref.ID), At: l.At}
	ids := slices.Clone(ref.SliceIDs)
	for _, tagged := range l.index.bySource[f.ID] {
		ids = append(ids, tagged.ID)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		r := l.Find(id)
		sameOwner := r.Owner == f.Owner || f.State == Missing
		// A slice that has outlived its source can be imported, and is then a reservation of its own.
		imported := r.Name() != "" && !f.State.Live()
		switch {
		case !sameOwner, imported, r.Kind == Loan, r.ID == f.ID:
		case r.State.Live():
			f.Slices = append(f.Slices, r)
		default:
			f.endedCount += r.Total
		}
	}
	for _, member := range f.Members() {
		if member.Lent > 0 {
			f.borrowed += l.Find(member.LoanID).Used()
		}
	}
	return f
}

// Members is the source, then its slices.
func (f Family) Members() []Reservation { return append([]Reservation{f.Reservation}, f.Slices...) }

// Member returns the source or a slice. One that is neither is Missing, and empty.
func (f Family) Member(id string) Reservation {
	for _, r := range f.Members() {
		if r.ID == id {
			return r
		}
	}
	return Reservation{ID: id, State: Missing}
}

func (f Family) sum(of func(Reservation) int) int {
	total := 0
	for _, r := range f.Members() {
		if r.State.Live() {
			total += of(r)
		}
	}
	return total
}

// Count is the instances that the source and its slices hold together. It leaves a loan as AWS shows it.
// A block holds its instances from its purchase on, and a request only once they are delivered.
func (f Family) Count() int {
	if f.Kind == Block {
		return f.sum(Reservation.Size)
	}
	return f.sum(func(r Reservation) int { return r.Total })
}

// AllLent is the instances that the source and its slices have lent.
func (f Family) AllLent() int { return f.sum(func(r Reservation) int { return r.Lent }) }

// AllUsed is the instances that run in the source and its slices.
func (f Family) AllUsed() int { return f.sum(Reservation.Used) }

// Held is the family's total with what it has lent, for one that is expected to have some total.
// AWS does not say whether lent slots stay in a source's total, so either reading may confirm it.
func (f Family) Held(expected int) int {
	if f.Count() == expected {
		return expected
	}
	return f.Count() + f.AllLent()
}

// HalfMoved reports whether the listing shows only one end of a recent split or move.
func (f Family) HalfMoved() bool {
	total, recent := recentMarker(f.Tags[TagReshaped], f.At)
	// A slice carries the mark too, but the total is its source's.
	isSource := f.Tags[TagSource] == ""
	if !recent || total == 0 || !isSource || f.State != Active {
		return false
	}
	return !slices.Contains([]int{f.Count(), f.Count() + f.endedCount, f.Count() + f.AllLent()}, total)
}

// JustRearranged reports whether a topology or a loan has changed the family within the last few minutes.
func (f Family) JustRearranged() bool {
	_, recent := recentMarker(f.Tags[TagReshaped], f.At)
	return recent
}

// SliceIDs lists the slices.
func (f Family) SliceIDs() []string {
	ids := []string{}
	for _, slice := range f.Slices {
		ids = append(ids, slice.ID)
	}
	return ids
}

func (f Family) ref() Ref { return Ref{ID: f.ID, SliceIDs: f.SliceIDs()} }

// outline is what must be the same in two listings for the family to count as steady.
func (f Family) outline() string {
	var text strings.Builder
	for _, r := range f.Members() {
		fmt.Fprintln(&text, r.ID, r.State, r.Total, r.Lent)
	}
	return text.String()
}
