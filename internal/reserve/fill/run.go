package fill

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// pendingLimit is how long to wait for a new reservation to start. AWS says that it can take five minutes.
const pendingLimit = 10 * time.Minute

// run is one apply of one fill. Once it has begun, its record changes only by what it does itself,
// so that a listing that lags cannot make it buy twice.
type run struct {
	*Client
	Outcome
	want Wanted
	// listed is each member as AWS last showed it, with its tags kept up to date.
	listed      map[string]reservation.Reservation
	removedTags []string
	// cancelled are the members that it has asked AWS to cancel, whatever the answer.
	cancelled []string
	// overtaken is set once someone else has changed what the fill holds, while the run waited.
	overtaken bool
	// now is AWS's time at the last listing, and lookedAt the local time then.
	now, lookedAt time.Time
}

func (c *Client) newRun(record Record, want Wanted) *run {
	return &run{Client: c, Outcome: Outcome{Record: record}, want: want, listed: map[string]reservation.Reservation{}}
}

func (r *run) warn(argument, summary, format string, args ...any) {
	r.Warnings = append(r.Warnings, reservation.Problemf(argument, summary, format, args...))
}

// look reads the fill afresh. For a while it waits for the counts that the run believes, and for pending reservations.
func (r *run) look(ctx context.Context) (Record, error) {
	scope := r.Record
	scope.Asked.InstanceTypes = slices.Concat(scope.Asked.InstanceTypes, r.want.InstanceTypes)
	listing, err := r.await(ctx, scope, reservation.DoubtLimit, func(l reservation.Listing) bool {
		return r.Record.isListedIn(l) && difference(r.Record, r.Record.Reconcile(l)) == ""
	})
	hasStarted := func(l reservation.Listing) bool {
		isPending := func(m Member) bool { return l.Find(m.ID()).State == reservation.Pending }
		return !slices.ContainsFunc(r.Record.Reconcile(l).Members, isPending)
	}
	if err == nil && !hasStarted(listing) {
		listing, err = r.await(ctx, scope, pendingLimit, hasStarted)
	}
	if err != nil {
		return r.Record, err
	}
	fresh := r.Record.Reconcile(listing)
	r.now, r.lookedAt = listing.At, r.clock.Now()
	for _, m := range fresh.Members {
		r.listed[m.ID()] = listing.Find(m.ID())
	}
	return fresh, nil
}

// difference says how what a fill holds has changed. It is empty if it has not.
func difference(before, now Record) string {
	for _, m := range before.Members {
		i := now.index(m.ID())
		if i < 0 {
			return m.ID() + " has ended"
		}
		if held := now.Members[i].Held(); held != m.Held() {
			return fmt.Sprintf("%s held %d instances, and now holds %d", m.ID(), m.Held(), held)
		}
	}
	for _, m := range now.Members {
		if before.index(m.ID()) < 0 {
			return fmt.Sprintf("it has gained %s (%s)", m.ID(), m.size())
		}
	}
	return ""
}

func movedProblem(r Record, change string) *reservation.Problem {
	return reservation.Problemf("", "The fill has changed since the plan",
		"In %s, %s. Nothing was changed. Plan again, with a refresh.", r.subject(), change)
}

// editTags changes a member's tags, in AWS and in the record.
func (r *run) editTags(ctx context.Context, id string, set map[string]string, remove []string) error {
	tags, err := r.aws.EditTags(ctx, r.listed[id], set, remove)
	if err == nil {
		r.noteTags(id, tags)
		r.removedTags = append(r.removedTags, remove...)
	}
	return err
}

func (r *run) noteTags(id string, tags map[string]string) {
	listed := r.listed[id]
	listed.Tags = tags
	r.listed[id] = listed
	r.change(id, func(m *Member) {
		m.Tags, m.Count.CountTag, m.Count.Seen.Name = tags, tags[reservation.TagCount], tags[reservation.TagName]
	})
}

// change edits a member of the run's record, and of no copy of it.
func (r *run) change(id string, edit func(*Member)) {
	r.Record.Members = slices.Clone(r.Record.Members)
	edit(&r.Record.Members[r.Record.index(id)])
}

// cut gives back slots of one member.
func (r *run) cut(ctx context.Context, id string, count int) error {
	var err error
	if count > 0 {
		err = r.aws.SetCount(ctx, r.listed[id], count)
	} else {
		// If the apply is cut short, the tag tells the next one that nobody else has ended the fill.
		// With an older count, it would seem to have taken slots from the next reservation in its place.
		last := r.Record.Members[r.Record.index(id)].Count.CountTagValue()
		// The slots are to be given back with or without these tags.
		_ = r.editTags(ctx, id, map[string]string{reservation.TagWanted: givenBack, reservation.TagCount: last}, nil)
		r.cancelled = append(r.cancelled, id)
		err = r.aws.CancelForFill(ctx, r.listed[id])
	}
	if err == nil {
		r.Record = r.Record.withCount(id, count)
	}
	return err
}

// finish records the configuration, notes it on each member, and waits until AWS shows all that the run has done,
// so that the next plan is empty. Money has moved by now, so what goes wrong here is a warning.
func (r *run) finish(ctx context.Context) {
	losses := r.Record.Losses
	r.Record = r.Record.applied(r.want.Spec)
	if r.overtaken {
		// The next plan sorts out the change, and needs the tags and the losses as they are.
		r.Record.Losses = losses
		return
	}
	err := r.tagCounts(ctx)
	if err == nil && len(r.Record.Members) > 0 {
		err = r.awaitShown(ctx)
	}
	if err != nil {
		r.warn("", "Changed, but not seen through: "+r.Record.ID,
			"AWS accepted the changes to %s, and they are in the state. It does not show them all yet (%v). "+
				"Nothing needs buying again. The next plan shows how it stands.", r.Record.subject(), err)
	}
}

func (r *run) tagCounts(ctx context.Context) error {
	for _, m := range r.Record.Members {
		// A count that was modified outside is now one that the fill has taken into account.
		r.Record = r.Record.withCount(m.ID(), m.Held())
	}
	for _, m := range r.Record.Members {
		own := map[string]string{reservation.TagWanted: r.want.wantedTag(), reservation.TagCount: m.Count.CountTagValue()}
		set, _ := reservation.TagChanges(m.Tags, own)
		// A cancellation that got no answer may have gone through, so its mark must stay.
		if len(set) == 0 || slices.Contains(r.cancelled, m.ID()) {
			continue
		}
		if err := r.editTags(ctx, m.ID(), set, nil); err != nil {
			return err
		}
	}
	return nil
}

// awaitShown waits for a listing that agrees with the record.
func (r *run) awaitShown(ctx context.Context) error {
	var ids []string
	for _, m := range r.Record.Members {
		ids = append(ids, m.ID())
	}
	_, err := r.aws.AwaitByID(ctx, ids, reservation.LagLimit, func(l reservation.Listing) bool {
		return !slices.ContainsFunc(r.Record.Members, func(m Member) bool { return !r.shows(l.Find(m.ID()), m) })
	})
	return err
}

func (r *run) shows(listed reservation.Reservation, m Member) bool {
	unseen, extra := reservation.TagChanges(listed.Tags, m.Tags)
	// Another tool may add tags at any time, so an extra one matters only if this run has removed it.
	wasRemoved := func(key string) bool { return slices.Contains(r.removedTags, key) }
	tagsShown := len(unseen) == 0 && !slices.ContainsFunc(extra, wasRemoved)
	countShown := listed.Total == m.Held() || m.lends()
	termsShown := listed.Match == m.Count.Seen.Match && reservation.SameTime(listed.End, m.Count.Seen.End)
	return listed.State.Live() && tagsShown && countShown && termsShown
}
