package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
)

const (
	timelineRows = 60
	nearDays     = 90
	// farthestYears keeps an end date in the year 9999 from squeezing all others into one pixel.
	farthestYears = 5
	// mostTicks is as many dates as fit across a phone.
	mostTicks = 5
)

// timeline has positions as percentages of its width. Its fields are exported for the template.
type timeline struct {
	Title string
	Now   float64
	Ticks []tick
	Lanes []lane
	Note  string
}

type tick struct {
	At    float64
	Label string
}

// lane is one holding. Its commitment is drawn over its term.
type lane struct {
	Name, Size, Dates string
	Term, Commitment  *bar
	IsDiscount        bool
	// Continues is true if it lasts past the right edge.
	Continues bool
}

type bar struct{ Left, Width float64 }

type axis struct{ from, to time.Time }

func (a axis) position(at time.Time) float64 {
	share := float64(at.Unix()-a.from.Unix()) / float64(a.to.Unix()-a.from.Unix())
	return 100 * min(max(share, 0), 1)
}

// bar runs to the edge where a time is missing.
func (a axis) bar(start, end *time.Time) *bar {
	left := a.position(*cmp.Or(start, &a.from))
	right := a.position(*cmp.Or(end, &a.to))
	return &bar{Left: left, Width: max(0, right-left)}
}

// timelines has a near view, since a block of a week is a sliver beside a Savings Plan of three years.
func (r inventoryReport) timelines() []timeline {
	now := r.MeasuredAt.UTC()
	near := axis{from: now.AddDate(0, 0, -7), to: now.AddDate(0, 0, nearDays)}
	var soon, later []inventory.Holding
	last := near.to
	for _, e := range r.events() {
		if e.at.After(near.to) {
			later = append(later, e.holding)
			last = e.at
		} else {
			soon = append(soon, e.holding)
		}
	}
	var timelines []timeline
	if len(soon) > 0 {
		timelines = append(timelines, r.timeline(fmt.Sprintf("The next %d days", nearDays), near, soon))
	}
	if len(later) > 0 {
		span := min(last.Sub(now), farthestYears*365*oneDay)
		far := axis{from: now.Add(-span / 10), to: now.Add(span + span/20)}
		timelines = append(timelines, r.timeline("Further ahead", far, later))
	}
	return timelines
}

// timeline takes a holding once for each of its events.
func (r inventoryReport) timeline(title string, a axis, holdings []inventory.Holding) timeline {
	t := timeline{Title: title, Now: a.position(r.MeasuredAt), Ticks: a.ticks()}
	for _, repeats := range groupInOrder(holdings, func(h inventory.Holding) string { return h.ID }) {
		h := repeats[0]
		// What already runs is drawn from now at the latest.
		if h.State == "active" && r.isAhead(h.Start) {
			h.Start = &r.MeasuredAt
		}
		l := lane{
			Name:       cmp.Or(h.Name, h.Plan, h.ID),
			Size:       size(h),
			Dates:      r.term(h),
			Term:       a.bar(h.Start, h.End),
			IsDiscount: !h.ReservesCapacity,
			Continues:  h.End == nil || h.End.After(a.to),
		}
		if h.CommitmentEnd != nil && h.CommitmentEnd.After(a.from) {
			l.Commitment = a.bar(h.Start, h.CommitmentEnd)
		}
		t.Lanes = append(t.Lanes, l)
	}
	if len(t.Lanes) > timelineRows {
		t.Note = fmt.Sprintf("The first %d of %d. The table of dates has them all.", timelineRows, len(t.Lanes))
		t.Lanes = t.Lanes[:timelineRows]
	}
	return t
}

// ticks are on the first of a month, in the smallest step that leaves room for their labels.
func (a axis) ticks() []tick {
	var ticks []tick
	for _, months := range []int{1, 2, 3, 6, 12} {
		ticks = nil
		layout := "Jan 2006"
		if months == 1 {
			layout = "2 Jan"
		}
		newYear := time.Date(a.from.Year(), time.January, 1, 0, 0, 0, 0, time.UTC)
		for at := newYear; at.Before(a.to); at = at.AddDate(0, months, 0) {
			ticks = append(ticks, tick{At: a.position(at), Label: at.Format(layout)})
		}
		// A label at an edge would be cut off.
		ticks = slices.DeleteFunc(ticks, func(t tick) bool { return t.At < 3 || t.At > 97 })
		if len(ticks) <= mostTicks {
			break
		}
	}
	return ticks
}
