package fill

import (
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Record is what a fill remembers between runs.
// It is stored in users' state, so a field may be added but never renamed or given another meaning.
type Record struct {
	ID    string `json:"id"`
	Owner string `json:"owner"`
	// Asked is the configuration as it was last applied.
	Asked Spec `json:"asked"`
	// Members are its live reservations.
	Members []Member `json:"members"`

	// Ending is how it ended, once its end date or someone else has ended all of its reservations.
	Ending reservation.State `json:"ending,omitempty"`
	// EndPassed is set from the end date on. AWS can take an hour more to end the reservations.
	EndPassed bool `json:"end_passed,omitempty"`
	// Losses say in words which reservations have ended since the last apply.
	Losses []string `json:"losses,omitempty"`
	// EndedGap is how many slots of reservations that have ended may live on in others. EndedGapCause says why.
	// It is negative for slots that may have come from others, to a reservation that the fill has since cut.
	EndedGap      int    `json:"ended_gap,omitempty"`
	EndedGapCause string `json:"ended_gap_cause,omitempty"`
	// UnsureAt is when a purchase was sent whose outcome is still not known.
	UnsureAt time.Time `json:"unsure_at,omitzero"`
	// Unread is set on a record that was made from a state alone, so that it is only a guess.
	Unread bool `json:"unread,omitempty"`
}

// Member is one of a fill's reservations.
type Member struct {
	ARN          string            `json:"arn"`
	InstanceType string            `json:"instance_type"`
	Zone         string            `json:"zone"`
	ZoneID       string            `json:"zone_id"`
	Tags         map[string]string `json:"tags"`
	// Count tells a plain modification from slots that may have gone elsewhere, as for any other purchase.
	Count reservation.Record `json:"count"`
}

func newMember(r reservation.Reservation, count reservation.Record) Member {
	return Member{
		ARN: r.ARN, InstanceType: r.InstanceType, Zone: r.Zone, ZoneID: r.ZoneID, Tags: r.Tags, Count: count,
	}
}

// ID is the reservation's.
func (m Member) ID() string { return m.Count.Seen.ID }

// Held is how many instances it has.
func (m Member) Held() int { return m.Count.Seen.Held }

func (m Member) used() int { return m.Count.Seen.Used }

// lends is true of one that was made to lend outside Terraform. Its count must then be left alone,
// since AWS does not say whether that includes the lent slots.
func (m Member) lends() bool { return m.Count.Seen.Lent > 0 }

// gap is how many of its slots may have gone to another reservation. It is negative for slots that may have come.
func (m Member) gap() int { return m.Count.Asked.Count - m.Count.Expected }

// holding is the member once it has been given a count. Its gap stays as it was.
func (m Member) holding(count int) Member {
	m.Count.Asked.Count = max(1, count+m.gap())
	m.Count.Expected, m.Count.Seen.Held = count, count
	return m
}

func sum(members []Member, of func(Member) int) int {
	total := 0
	for _, m := range members {
		total += of(m)
	}
	return total
}

// Held is how many instances the fill has.
func (r Record) Held() int { return sum(r.Members, Member.Held) }

func (r Record) used() int { return sum(r.Members, Member.used) }

// gap is how many slots the fill bought that may be held, and billed, in other reservations.
func (r Record) gap() int { return r.EndedGap + sum(r.Members, Member.gap) }

func (r Record) index(id string) int {
	return slices.IndexFunc(r.Members, func(m Member) bool { return m.ID() == id })
}

// Reconcile brings a record up to date with what AWS shows.
func (r Record) Reconcile(listing reservation.Listing) Record {
	next := r
	next.Members, next.Losses, next.Unread = nil, slices.Clone(r.Losses), false
	var endedOutside reservation.State
	for _, m := range r.Members {
		f := reservation.Family{Reservation: listing.Find(m.ID()), At: listing.At}
		count := m.Count.Reconcile(f, listing)
		switch {
		case count.Seen.Unlisted:
			m.Count = count
			next.Members = append(next.Members, m)
		case f.State.Live():
			next.Members = append(next.Members, newMember(f.Reservation, count))
		case next.noteEnd(m, f, listing):
			endedOutside = f.State
		}
	}
	next.addUnrecorded(listing)
	next.EndPassed = !r.Asked.End.IsZero() && !r.Asked.End.After(listing.At)
	if listing.At.Sub(r.UnsureAt) >= reservation.UnsettledFor {
		next.UnsureAt = time.Time{}
	}
	switch {
	case len(next.Members) > 0:
		next.Ending = ""
	case endedOutside != "":
		next.Ending = endedOutside
	case next.EndPassed && next.Ending == "":
		next.Ending = reservation.Expired
	}
	return next
}

// noteEnd takes note of a member that is no longer live. It reports whether someone or something else ended it.
func (r *Record) noteEnd(m Member, f reservation.Family, listing reservation.Listing) (outside bool) {
	// AWS lists a reservation that has failed for only an hour.
	neverStarted := f.State.Unpaid() || f.State == reservation.Missing && m.Count.Seen.State == reservation.Pending
	if neverStarted {
		r.Losses = append(r.Losses, fmt.Sprintf("AWS accepted %s (%s), and it then failed.", m.ID(), m.size()))
		return false
	}
	r.keepGapOf(m)
	if f.Tags[reservation.TagWanted] == givenBack {
		return false
	}
	if f.State == reservation.Missing {
		f.Owner, f.Shape = r.Owner, r.Asked.request(place{m.InstanceType, ""}, 0).Shape
		f.ZoneID = m.ZoneID
	}
	if cause := m.Count.WhereSlotsWent(f, listing); cause != "" {
		r.EndedGap += m.Count.Expected
		r.EndedGapCause = fmt.Sprintf("%s has ended, as it would if all its slots were moved. %s", m.ID(), cause)
		return true
	}
	r.Losses = append(r.Losses, fmt.Sprintf("%s (%s) %s.", m.ID(), m.size(), reservation.EndingInWords(f.State)))
	return true
}

// keepGapOf remembers the slots that a member had lost, since those do not end with it.
func (r *Record) keepGapOf(m Member) {
	if m.gap() > 0 {
		r.EndedGap += m.gap()
		r.EndedGapCause = m.gapCause()
	}
}

// addUnrecorded finds by their tag the reservations of an apply that was cut short, or of an import.
func (r *Record) addUnrecorded(listing reservation.Listing) {
	for _, found := range listing.OfFill(r.Owner, r.ID) {
		if !found.State.Live() || r.index(found.ID) >= 0 {
			continue
		}
		count := reservation.Imported(reservation.Family{Reservation: found, At: listing.At}, listing)
		count.BoughtAt = found.Created
		r.Members = append(r.Members, newMember(found, count))
		r.UnsureAt = time.Time{}
	}
}

// applied is the record once a configuration has been applied.
// A gap lasts only as far as the target and what is held still differ, so that an edit can close it.
func (r Record) applied(want Spec) Record {
	r.EndPassed = r.EndPassed && reservation.SameTime(want.End, r.Asked.End)
	r.Asked, r.Losses = want, nil
	r.Members = slices.Clone(r.Members)
	excess := r.gap() - reservation.Toward(0, r.gap(), want.Count-r.Held())
	closed := reservation.Toward(0, r.EndedGap, excess)
	r.EndedGap -= closed
	excess -= closed
	for i, m := range r.Members {
		closed = reservation.Toward(0, m.gap(), excess)
		r.Members[i].Count.Asked.Count -= closed
		excess -= closed
	}
	return r
}
