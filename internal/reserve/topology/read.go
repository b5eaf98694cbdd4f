package topology

import (
	"context"
	"maps"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

// Reading is a topology as a refresh finds it.
type Reading struct {
	Layout Layout
	// Record is nil if there was none, and the listing shows half a move.
	Record *Record
	Family reservation.Family
}

// Read gives the layout as AWS has it. It keeps what is known where a listing shows half a move.
// The last record may be nil. change is what this plan does to the source.
func (e Executor) Read(ctx context.Context, known Layout, last *Record, change SourceChange) (Reading, error) {
	expected := last == nil || !last.SourceState.Ended()
	f, _, err := e.Reservations.Refresh(ctx, known.ref(), expected)
	if err != nil || f.HalfMoved() {
		return Reading{Layout: known, Record: last, Family: f}, err
	}
	shares, err := e.Shares.Tagged(ctx, reservation.TagSource, known.SourceID)
	if err != nil {
		return Reading{}, err
	}
	record := observe(f, known)
	record.Owner, record.Asked = f.Topology().Owner, known.counts()
	if last != nil {
		record.Owner, record.Asked = last.Owner, last.Asked
	}
	record.SourceChange = change
	record.SourceTags = sourceTags(f, last)
	record.Unfinished = f.Topology().Owner == reservation.OwnerCreating
	now := known
	now.Slices, now.Remainder = map[string]Slice{}, record.Source.Total
	if f.State.Live() {
		now.ZoneID = f.ZoneID
	}
	// A loan made in the same apply must not leave the next plan with a change to an output.
	if last != nil && f.JustRearranged() {
		loanChanged := f.Lent != last.Source.Lent
		alreadyHeldBack := known.Remainder != last.Source.Total
		if loanChanged || alreadyHeldBack {
			now.Remainder = known.Remainder
		}
	}
	for name, r := range known.byName(f) {
		member := record.Slices[name]
		slice := Slice{Count: member.Total, Held: member.Total, ID: r.ID, ARN: r.ARN}
		slice.AllTags = known.observedTags(name, r)
		member.Tags = known.Tagging.visible(r)
		if share, shared := shareOf(shares, name, r.ARN); shared {
			slice.ShareARN, slice.ShareWith, now.AllowExternal = share.ARN, share.Principals, share.AllowExternal
			member.ShareARN = share.ARN
		}
		now.Slices[name], record.Slices[name] = slice, member
	}
	keepGaps(&now, known, record)
	return Reading{Layout: now, Record: &record, Family: f}, nil
}

func shareOf(shares []sharing.Share, name, sliceARN string) (sharing.Share, bool) {
	for _, share := range shares {
		if share.Tags[reservation.TagSlice] == name && slices.Contains(share.Reservations, sliceARN) {
			return share, true
		}
	}
	return sharing.Share{}, false
}

// keepGaps shows a slice that is short, or has ended, as it was asked for, where the source cannot make up for it.
// As drift, it would be in every plan, and fail every apply.
func keepGaps(now *Layout, known Layout, record Record) {
	sourceEnded := !record.SourceState.Live()
	asked := maps.Clone(record.Asked)
	if sourceEnded {
		asked = known.counts()
	} else if reachable(record.parts(asked)) {
		return
	}
	for name, count := range asked {
		slice, live := now.Slices[name]
		if !live {
			slice = known.Slices[name]
			slice.Held = 0
		}
		if slice.Held < count || sourceEnded {
			slice.Count = count
			now.Slices[name] = slice
		}
	}
}
