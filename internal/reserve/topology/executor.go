package topology

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

// Slice is a named part of a reservation.
type Slice struct {
	Count     int
	ShareWith []string
	// These are set on a slice that exists.
	ID, ARN, ShareARN string
}

// Layout is a source and its slices.
type Layout struct {
	SourceID      string
	Slices        map[string]Slice
	AllowExternal bool
	// Tags go on each slice and share.
	Tags map[string]string

	// These are set on a layout that exists.
	Remainder int
	ZoneID    string
}

func (l Layout) ref() reservation.Ref {
	ref := reservation.Ref{ID: l.SourceID}
	for _, slice := range l.Slices {
		ref.SliceIDs = append(ref.SliceIDs, slice.ID)
	}
	return ref
}

// nameOf goes by the remembered ID first, in case a slice's tags were removed.
func (l Layout) nameOf(r reservation.Reservation) string {
	for name, slice := range l.Slices {
		if slice.ID == r.ID {
			return name
		}
	}
	if name := r.Tags[reservation.TagSlice]; name != "" {
		return name
	}
	return r.ID
}

// Executor carries layouts out. It keeps nothing between runs but AWS's tags, so it can resume from any step.
type Executor struct {
	Reservations *reservation.Client
	Shares       *sharing.Client
}

// work is a plan, with the ID of each part once it has one.
type work struct {
	parts []Part
	ids   []string
	steps []Step
}

// Apply goes from the layout in the state, which has no SourceID on a create, to the one wanted. It checks everything before the first change.
func (e Executor) Apply(ctx context.Context, known, want Layout) (Layout, error) {
	creating := known.SourceID == ""
	known.SourceID = want.SourceID
	f, err := e.Reservations.Steady(ctx, known.ref(), func(f reservation.Family) bool {
		return f.State != reservation.Missing && f.State != reservation.Pending
	})
	if err != nil {
		return Layout{}, err
	}
	var w work
	// With nothing left to reshape, a destroy has only shares to remove.
	if f.State.Live() || len(f.Slices)+len(want.Slices) > 0 {
		if _, err = e.plan(f, known, want, creating); err != nil {
			return Layout{}, err
		}
		if f, err = e.Reservations.BeginReshape(ctx, f); err != nil {
			return Layout{}, err
		}
		if w, err = e.plan(f, known, want, creating); err != nil {
			return Layout{}, err
		}
	}
	shares, err := e.withdrawShares(ctx, want)
	if err == nil {
		f, err = e.reshape(ctx, f, w, want)
	}
	if err != nil {
		return Layout{}, err
	}
	done := want
	done.Slices, done.Remainder, done.ZoneID = map[string]Slice{}, f.Total, f.ZoneID
	for i, part := range w.parts {
		if part.Want > 0 && i > 0 {
			if done.Slices[part.Name], err = e.finishSlice(ctx, f, f.Member(w.ids[i]), part.Name, shares[part.Name], known, want); err != nil {
				return Layout{}, fmt.Errorf("slice %q: %w", part.Name, err)
			}
		}
	}
	return done, nil
}

func (e Executor) plan(f reservation.Family, known, want Layout, creating bool) (w work, err error) {
	w = work{parts: []Part{{Total: f.Total, Free: f.Available}}, ids: []string{f.ID}}
	unmade := maps.Clone(want.Slices)
	// Of two slices with one name, the one that the state knows is kept.
	existing := slices.Clone(f.Slices)
	slices.SortStableFunc(existing, func(a, b reservation.Reservation) int {
		return slices.Index(known.ref().SliceIDs, b.ID) - slices.Index(known.ref().SliceIDs, a.ID)
	})
	for _, r := range existing {
		name := known.nameOf(r)
		if _, wanted := want.Slices[name]; creating && !wanted {
			return w, refused(&Refusal{name, "exists, and is not in this configuration", fmt.Sprintf("A source has one capacity_topology. If this is it, import it with the ID %q", f.ID)})
		}
		count := unmade[name].Count
		w.parts, w.ids = append(w.parts, Part{Name: name, Total: totalGiven(r, count), Free: r.Available, Want: count}), append(w.ids, r.ID)
		delete(unmade, name)
	}
	for _, name := range slices.Sorted(maps.Keys(unmade)) {
		w.parts, w.ids = append(w.parts, Part{Name: name, Want: unmade[name].Count}), append(w.ids, "")
	}
	if err = checkSource(f, e.Reservations.Account, want); err == nil {
		w.steps, err = Plan(w.parts)
	}
	if err == nil {
		err = w.checkParts(f)
	}
	return w, refused(err)
}

// totalGiven allows for AWS not saying whether a total includes lent slots.
func totalGiven(r reservation.Reservation, expected int) int {
	if r.Total == expected {
		return expected
	}
	return r.Total + r.Lent
}

func refused(err error) error {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return reservation.Problemf("", "This layout cannot be reached", "%v No slot was moved.", refusal)
	}
	return err
}

func (e Executor) reshape(ctx context.Context, f reservation.Family, w work, want Layout) (_ reservation.Family, err error) {
	for _, step := range w.steps {
		// No call can be limited to free slots, so this is checked against the listing that confirmed the step before.
		if from := f.Member(w.ids[step.From]); from.Available < step.Count {
			return f, fmt.Errorf("instances were launched into %s while it was being reshaped. No capacity is lost; plan again", from.ID)
		}
		if step.Split {
			f, w.ids[step.To], err = e.Reservations.Split(ctx, f, w.ids[step.From], w.parts[step.To].Name, step.Count, want.Tags)
		} else {
			f, err = e.Reservations.Move(ctx, f, w.ids[step.From], w.ids[step.To], step.Count)
		}
		if err != nil {
			return f, err
		}
	}
	return f, nil
}

// finishSlice puts a slice's tags and share right.
func (e Executor) finishSlice(ctx context.Context, f reservation.Family, r reservation.Reservation, name string, share sharing.Share, known, want Layout) (Slice, error) {
	slice := want.Slices[name]
	slice.ID, slice.ARN, slice.ShareARN = r.ID, r.ARN, ""
	tags := map[string]string{reservation.TagSource: f.ID, reservation.TagSlice: name}
	maps.Copy(tags, want.Tags)
	if err := e.Reservations.Retag(ctx, r.ID, managedTags(r.Tags, known.Tags, tags), tags); err != nil || len(slice.ShareWith) == 0 {
		return slice, err
	}
	share.Tags = managedTags(share.Tags, known.Tags, tags)
	share, err := e.Shares.Apply(ctx, share, sharing.Share{
		Name: "capacity-" + f.ID + "-" + name, Reservations: []string{r.ARN}, Principals: slice.ShareWith, AllowExternal: want.AllowExternal, Tags: tags,
	})
	slice.ShareARN = share.ARN
	return slice, err
}

// managedTags leaves out the tags that someone else has added.
func managedTags(has, before, after map[string]string) map[string]string {
	managed := maps.Clone(has)
	maps.DeleteFunc(managed, func(key, _ string) bool {
		_, was := before[key]
		_, is := after[key]
		return !was && !is
	})
	return managed
}

// withdrawShares deletes the shares that are no longer wanted, so that nothing launches into a slice that is about to go. It returns the rest.
func (e Executor) withdrawShares(ctx context.Context, want Layout) (map[string]sharing.Share, error) {
	found, err := e.Shares.Tagged(ctx, reservation.TagSource, want.SourceID)
	kept := map[string]sharing.Share{}
	for _, share := range found {
		if name := share.Tags[reservation.TagSlice]; len(want.Slices[name].ShareWith) > 0 && kept[name].ARN == "" {
			kept[name] = share
		} else if err == nil {
			err = e.Shares.Delete(ctx, share.ARN)
		}
	}
	return kept, err
}

// Read gives the layout as AWS has it. It keeps what is known where the source has ended, or a listing shows half a move.
func (e Executor) Read(ctx context.Context, known Layout) (Layout, reservation.Family, error) {
	f, err := e.Reservations.Refresh(ctx, known.ref(), true)
	if err != nil || !f.State.Live() || f.Torn() {
		return known, f, err
	}
	shares, err := e.Shares.Tagged(ctx, reservation.TagSource, known.SourceID)
	now := known
	now.Slices, now.Remainder, now.ZoneID = map[string]Slice{}, f.Total, f.ZoneID
	for _, r := range f.Slices {
		name := known.nameOf(r)
		if _, twin := now.Slices[name]; twin {
			name = r.ID
		}
		slice := Slice{Count: totalGiven(r, known.Slices[name].Count), ID: r.ID, ARN: r.ARN}
		for _, share := range shares {
			if share.Tags[reservation.TagSlice] == name && slices.Contains(share.Reservations, r.ARN) {
				slice.ShareARN, slice.ShareWith, now.AllowExternal = share.ARN, share.Principals, share.AllowExternal
			}
		}
		now.Slices[name] = slice
	}
	return now, f, err
}
