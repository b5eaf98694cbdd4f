package reservation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// Family is a reservation with the live slices that were split from it.
type Family struct {
	Reservation
	Slices []Reservation
	// At is AWS's time when this was read.
	At time.Time
	// lost is the instances of slices that were cancelled, not moved.
	lost int
}

// Ref finds a family. Slices are found by their tags, and by ID in case those were removed.
type Ref struct {
	ID       string
	SliceIDs []string
}

func byID(a, b Reservation) int { return strings.Compare(a.ID, b.ID) }

// Family picks a family out of a listing.
func (l Listing) Family(ref Ref) Family {
	f := Family{Reservation: l.Find(ref.ID), At: l.At}
	for i := range l.All {
		switch r := &l.All[i]; {
		case r.Owner != f.Owner && f.State != Missing || r.Kind == Loan || r.ID == f.ID:
		case r.Tags[TagSource] != f.ID && !slices.Contains(ref.SliceIDs, r.ID):
		case r.State.Live():
			f.Slices = append(f.Slices, *r)
		default:
			f.lost += r.Total
		}
	}
	slices.SortFunc(f.Slices, byID)
	return f
}

// Count is the instances of the source and its slices together. It leaves a loan as AWS shows it.
func (f Family) Count() int {
	count := f.Size()
	for _, slice := range f.Slices {
		count += slice.Total
	}
	return count
}

// AllLent is the instances that the source and its slices have lent.
func (f Family) AllLent() int {
	lent := f.Lent
	for _, slice := range f.Slices {
		lent += slice.Lent
	}
	return lent
}

// Members is the source, then its slices.
func (f Family) Members() []Reservation { return append([]Reservation{f.Reservation}, f.Slices...) }

// CountGiven is the family's total, for one that was last known to be expected.
// AWS does not say whether lent slots stay in a source's total, so either reading may confirm it.
func (f Family) CountGiven(expected int) int {
	if f.Count() == expected || f.Torn() && expected > 0 {
		return expected
	}
	return f.Count() + f.AllLent()
}

// Delivery gives a request's count and what is delivered of it, from what they were last known to be.
// A delivery that is late or short is not drift, which an apply would answer by buying the difference.
func (f Family) Delivery(lastCount, lastDelivered int) (count, delivered int) {
	if f.State != Active {
		return cmp.Or(lastCount, f.Size()), 0
	}
	delivered = f.CountGiven(lastDelivered)
	switch {
	case lastCount > 0 && (delivered == lastDelivered || lastDelivered == 0 && delivered < lastCount):
		return lastCount, delivered
	case f.InCommitment(f.At):
		return max(delivered, f.Requested), delivered
	}
	return delivered, delivered
}

// Torn reports whether the listing shows only one end of a recent split or move.
func (f Family) Torn() bool {
	total, recent := recentMarker(f.Tags[TagReshaped], f.At)
	// A slice carries the mark too, but the total is its source's.
	return recent && f.State == Active && f.Tags[TagSource] == "" && !slices.Contains([]int{f.Count(), f.Count() + f.lost, f.Count() + f.AllLent()}, total)
}

// SliceIDs lists the slices.
func (f Family) SliceIDs() []string {
	ids := []string{}
	for _, slice := range f.Slices {
		ids = append(ids, slice.ID)
	}
	return ids
}

func (f Family) outline() string {
	var text strings.Builder
	for _, r := range f.Members() {
		fmt.Fprintln(&text, r.ID, r.State, r.Total, r.Lent)
	}
	return text.String()
}

// Refresh reads a family for a plan. If it was expected to be there and is not, or is torn, it looks again first.
func (c *Client) Refresh(ctx context.Context, ref Ref, expected bool) (Family, error) {
	sound := func(l Listing) bool { f := l.Family(ref); return (f.State != Missing || !expected) && !f.Torn() }
	listing, err := c.Recent(ctx)
	if err == nil && !sound(listing) {
		listing, err = c.Await(ctx, doubtLimit, sound)
	}
	return listing.Family(ref), ignoreTimeout(err)
}

// Steady reads a family before a change: afresh, whole, and the same twice running. For a while it also waits for it to look as expected.
func (c *Client) Steady(ctx context.Context, ref Ref, expected func(Family) bool) (Family, error) {
	var previous string
	steady := func(l Listing) bool {
		f := l.Family(ref)
		same := f.outline() == previous
		previous = f.outline()
		return same && !f.Torn()
	}
	listing, err := c.Await(ctx, doubtLimit, func(l Listing) bool { return steady(l) && expected(l.Family(ref)) })
	if errors.Is(err, poll.ErrTimeout) {
		listing, err = c.Await(ctx, lagLimit, steady)
	}
	if errors.Is(err, poll.ErrTimeout) {
		err = fmt.Errorf("AWS's counts for %s and its slices have not settled since they were last split or moved. Nothing was changed; apply again in a few minutes", ref.ID)
	}
	return listing.Family(ref), err
}

func ignoreTimeout(err error) error {
	if errors.Is(err, poll.ErrTimeout) {
		return nil
	}
	return err
}
