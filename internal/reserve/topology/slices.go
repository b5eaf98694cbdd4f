package topology

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

// A slice's tags and share, which are put right around the moves.

// shareGone finds a share whose ARN the plan showed, and that has been deleted since.
func (w *work) shareGone(shares []sharing.Share, planned Record) error {
	for name, slice := range planned.Slices {
		stays := slice.ShareARN != "" && len(w.want.Slices[name].ShareWith) > 0
		if stays && !slices.ContainsFunc(shares, func(share sharing.Share) bool { return share.ARN == slice.ShareARN }) {
			return movedProblem("The share of the slice %q has been deleted", name)
		}
	}
	return nil
}

// checkWithdrawals stops an account from losing the use of a slice that the plan saw empty, and that no longer is.
func (w *work) checkWithdrawals(q Question) error {
	for _, name := range slices.Sorted(maps.Keys(q.Want.Slices)) {
		planned := q.Record.Slices[name]
		running := w.family.Member(planned.ID).Used()
		launchedInto := planned.Used == 0 && running > 0
		if launchedInto && len(q.withdrawnFrom(name)) > 0 {
			return reservation.NoLongerEmpty(planned.ID, running)
		}
	}
	return nil
}

// withdrawShares deletes the shares that are no longer wanted, so that nothing launches into a slice that is about to go.
// It returns the rest, by slice.
func (w *work) withdrawShares(ctx context.Context, shares []sharing.Share) (map[string]sharing.Share, error) {
	kept := map[string]sharing.Share{}
	for _, share := range shares {
		name := share.Tags[reservation.TagSlice]
		preferred := kept[name].ARN == "" || share.ARN == w.known.Slices[name].ShareARN
		if len(w.want.Slices[name].ShareWith) > 0 && preferred {
			kept[name] = share
		}
	}
	for _, share := range shares {
		if kept[share.Tags[reservation.TagSlice]].ARN == share.ARN {
			continue
		}
		if err := w.Shares.Delete(ctx, share.ARN); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

func (w *work) finishSlices(ctx context.Context, shares map[string]sharing.Share) (Layout, error) {
	done := w.want
	done.Slices, done.ZoneID = map[string]Slice{}, w.family.ZoneID
	// A slice that has ended, and is not made again, keeps its old ID.
	for name, slice := range w.want.Slices {
		slice.Held, slice.ID, slice.ARN, slice.ShareARN = 0, w.known.Slices[name].ID, w.known.Slices[name].ARN, shares[name].ARN
		slice.AllTags = w.known.Slices[name].AllTags
		done.Slices[name] = slice
	}
	for i, part := range w.parts {
		_, wanted := w.want.Slices[part.Name]
		if i == 0 || part.Want == 0 || !wanted {
			continue
		}
		slice, err := w.finishSlice(ctx, w.family.Member(w.ids[i]), part, shares[part.Name])
		if err != nil {
			return Layout{}, fmt.Errorf("slice %q: %w", part.Name, err)
		}
		done.Slices[part.Name] = slice
	}
	return done, nil
}

func (w *work) finishSlice(ctx context.Context, r reservation.Reservation, part Part, share sharing.Share) (Slice, error) {
	slice := w.want.Slices[part.Name]
	slice.Held, slice.ID, slice.ARN, slice.ShareARN = part.Want, r.ID, r.ARN, ""
	var leftOut []string
	slice.AllTags, leftOut = w.tagsFor(part.Name)
	if len(leftOut) > 0 {
		w.warnings = append(w.warnings, noRoomForTags(part.Name, leftOut))
	}
	identity := map[string]string{reservation.TagSource: w.family.ID, reservation.TagSlice: part.Name}
	tags := maps.Clone(slice.AllTags)
	maps.Copy(tags, identity)
	set, remove := reservation.TagChanges(managedTags(r.Tags, w.known.managedKeys(part.Name), tags), tags)
	remove = slices.DeleteFunc(remove, w.want.Tagging.ignores)
	err := w.Reservations.RetagSlice(ctx, r, set, remove)
	if err != nil || len(slice.ShareWith) == 0 {
		return slice, err
	}
	// RAM allows fewer characters in a tag than EC2 does, so a share gets only the tags that were written for it.
	tags = w.want.configuredTags(part.Name)
	maps.Copy(tags, identity)
	share.Tags = managedTags(share.Tags, w.known.configuredTags(part.Name), tags)
	share, err = w.Shares.Apply(ctx, share, sharing.Share{
		Name: "capacity-" + w.family.ID + "-" + part.Name, Reservations: []string{r.ARN},
		Principals: slice.ShareWith, AllowExternal: w.want.AllowExternal, Tags: tags,
	})
	slice.ShareARN = share.ARN
	if share.Delay != nil {
		w.warnings = append(w.warnings, share.Delay)
	}
	return slice, err
}
