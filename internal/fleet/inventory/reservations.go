package inventory

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// notStarted are the states before billing begins. A state that is not known here is taken to bill.
var notStarted = []reservation.State{
	reservation.Pending, reservation.Assessing, reservation.Scheduled, reservation.Delayed, reservation.PaymentPending,
}

// IsWaitingToStart goes by the state, whatever the dates are.
func (h Holding) IsWaitingToStart() bool {
	return h.State == queued || slices.Contains(notStarted, reservation.State(h.State))
}

// row is a reservation's holding, before it has a price.
type row struct {
	Holding
	seen view
	// billed is the instances that cost money now.
	billed int
}

// reservationRows gives each reservation that has not ended once, however many accounts see it.
func reservationRows(views []view, now time.Time) []row {
	live := bestViews(views)
	maps.DeleteFunc(live, func(_ string, v view) bool { return v.State.Ended() })

	lent, sliced := map[string]int{}, map[string]int{}
	for _, v := range live {
		switch kind, source := lineage(v, live); kind {
		case Loan:
			lent[source] += v.Total
		case Slice:
			sliced[source] += v.Total
		default:
		}
	}

	var rows []row
	for _, id := range slices.Sorted(maps.Keys(live)) {
		r := row{Holding: describe(live[id]), seen: live[id]}
		r.Kind, r.SourceID = lineage(r.seen, live)
		// A new loan shows on its source before it is listed itself.
		r.count(cmp.Or(lent[id], r.seen.Lent), sliced[id], now)
		rows = append(rows, r)
	}
	return rows
}

// bestViews keeps the owner's view of each reservation, or else that of the consumer with the lowest ID.
func bestViews(views []view) map[string]view {
	best := map[string]view{}
	for _, v := range views {
		kept, seen := best[v.ID]
		lowerConsumer := !kept.isOwners() && v.viewer < kept.viewer
		if !seen || v.isOwners() || lowerConsumer {
			best[v.ID] = v
		}
	}
	return best
}

// lineage gives the kind, and the source of a slice or a loan. Only the owner's tags can mark a slice.
func lineage(v view, live map[string]view) (kind Kind, sourceID string) {
	if v.Kind == reservation.Loan {
		return Loan, v.LenderID
	}
	sourceID = v.Tags[reservation.TagSource]
	_, sourceIsLive := live[sourceID]
	// A slice that has outlived its source can be imported, and is then a reservation of its own.
	imported := v.Name() != "" && !sourceIsLive
	if sourceID == "" || sourceID == v.ID || imported || !v.isOwners() {
		return Kind(v.Kind), ""
	}
	return Slice, sourceID
}

func describe(v view) Holding {
	h := Holding{
		ID:               v.ID,
		ARN:              v.ARN,
		Name:             cmp.Or(v.Tags[reservation.TagSlice], v.Name(), v.Tags["Name"]),
		Account:          v.Owner,
		Region:           v.Region,
		State:            string(v.State),
		Managed:          v.isOwners() && cmp.Or(v.Name(), v.Tags[reservation.TagSource]) != "",
		InstanceType:     v.InstanceType,
		Platform:         v.Platform,
		Tenancy:          v.Tenancy,
		Zone:             v.Zone,
		ZoneID:           v.ZoneID,
		Match:            v.Match,
		ReservesCapacity: true,
		UsedBy:           append([]User{}, v.users...),
		IdleBilledTo:     cmp.Or(v.IdleBilledTo, v.Owner),
		Start:            optionalTime(v.Start),
		End:              optionalTime(v.End),
		CommitmentEnd:    optionalTime(v.CommitmentEnd),
		Tags:             v.Tags,
	}
	if !v.isOwners() {
		h.SeenFrom = v.viewer
		// Each account has its own names for zones, so the consumer's could be another zone to the owner.
		h.Zone = ""
	}
	if v.Kind == reservation.Block {
		h.CommitmentEnd = h.End
	}
	if v.State == reservation.Cancelling {
		h.End = cmp.Or(h.CommitmentEnd, h.End)
	}
	return h
}

// count takes the instances that the reservation has lent, and those that were split from it.
func (r *row) count(lent, sliced int, now time.Time) {
	v := r.seen
	switch {
	case v.State == reservation.Cancelling:
		// The capacity is gone, and what was committed to is billed until the commitment ends.
		r.Count = cmp.Or(v.Requested, v.Total)
		r.Idle = r.Count
		r.billed = r.Count
	case slices.Contains(notStarted, v.State):
		r.Count = v.Size()
		overdue := v.State == reservation.Scheduled && !v.Start.IsZero() && v.Start.Before(now)
		if v.State == reservation.Delayed || overdue {
			r.Undelivered = r.Count
		}
	default:
		r.billed = v.withoutLoan(lent)
		// Slots that nothing can launch into are not idle. The audit counts by the same rule.
		if v.State == reservation.Active {
			r.Idle = min(v.Available, r.billed)
		}
		owed := v.Kind == reservation.Block || v.InCommitment(now)
		if owed {
			r.Undelivered = max(0, v.Requested-r.billed-lent-sliced)
		}
		r.Count = r.billed + r.Undelivered
	}
}

// withoutLoan is the total less any lent slots in it. AWS does not say whether they stay in a source's total.
// If they do, they are the part of it that is neither free nor running an instance.
func (v view) withoutLoan(lent int) int {
	running := 0
	for _, user := range v.users {
		running += user.Count
	}
	unexplained := v.Total - v.Available - max(running, v.allocated)
	if unexplained >= lent {
		return v.Total - lent
	}
	return v.Total
}

func optionalTime(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return new(at.UTC())
}
