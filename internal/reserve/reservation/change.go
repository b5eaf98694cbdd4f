package reservation

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Change takes a reservation from the terms that a plan saw to those that it wants. Only what differs between them is touched.
type Change struct {
	Ref
	From, To               Terms
	MaxAddedCommitmentDays int
}

// Apply makes a change in place. It is safe to repeat after an error.
func (c *Client) Apply(ctx context.Context, change Change) (Outcome, error) {
	defer c.forget()
	from, to := change.From, change.To
	f, err := c.Steady(ctx, change.Ref, func(f Family) bool {
		return f.State != Missing && (from.Count == to.Count || f.Count() == from.Count || f.Count() == to.Count)
	})
	if err == nil {
		err = change.check(f)
	}
	outcome := Outcome{Family: f}
	endFirst := to.End.IsZero() || to.End.After(from.End) && !from.End.IsZero()
	for _, step := range []struct {
		needed bool
		run    func() error
	}{
		{from.Name != to.Name, func() error { return c.rename(ctx, f.Reservation, to.Name) }},
		{!maps.Equal(from.Tags, to.Tags), func() error { return c.Retag(ctx, f.ID, from.Tags, to.Tags) }},
		// A postponement moves the commitment's end, and the end date must stay after that.
		{!from.End.Equal(to.End) && endFirst, func() error { return c.setEnd(ctx, f, to.End) }},
		{!from.Start.Equal(to.Start), func() error { return c.postpone(ctx, &outcome, to.Start, change.MaxAddedCommitmentDays) }},
		{!from.End.Equal(to.End) && !endFirst, func() error { return c.setEnd(ctx, f, to.End) }},
		{from.Match != to.Match, func() error { return c.setMatch(ctx, f, to.Match) }},
		{from.Count != to.Count && f.Count() != to.Count, func() error { return c.resize(ctx, f, to.Count) }},
	} {
		if err == nil && step.needed {
			err = step.run()
		}
	}
	if err != nil {
		return Outcome{}, err
	}
	listing, err := c.Await(ctx, lagLimit, func(l Listing) bool { return change.shownBy(l.Family(change.Ref)) })
	if err != nil {
		outcome.warn("Changed, but not seen through", "AWS accepted the change to %s, and does not show it yet (%v). The next plan shows how it stands.", f.ID, err)
	} else {
		outcome.Family = listing.Family(change.Ref)
	}
	return outcome, nil
}

// check refuses, before anything is changed, what AWS would refuse or should not be asked.
func (change Change) check(f Family) error {
	from, to := change.From, change.To
	resizing := from.Count != to.Count && f.Count() != to.Count
	switch shrink := f.Count() - to.Count; {
	case !f.State.Live():
		return Problemf("", "The reservation has ended", "%s is now %s. Nothing was changed. Plan again.", f.ID, f.State)
	case (resizing || from.Match != to.Match) && f.State != Active:
		return Problemf("", "The reservation is not active", "%s is %s, and its count and match criteria can change only while it is active. Nothing was changed.\n\n"+
			"Wait for it to start. While a request is assessing, replacing it is free.", f.ID, f.State)
	case from.Match != to.Match && slices.ContainsFunc(f.Members(), func(r Reservation) bool { return r.Match != to.Match && r.Available < r.Total }):
		return Problemf("instance_match_criteria", "The reservation is in use", "AWS changes match criteria only while no instance runs in a reservation, and %s or a slice of it has some. "+
			"Nothing was changed. Stop those instances first; the capacity stays reserved.", f.ID)
	case !resizing:
	case f.AllLent() > 0:
		return Problemf("instance_count", "Part of the reservation is lent", "AWS does not say whether a total includes lent slots, so a new count could buy or release the wrong number. "+
			"Nothing was changed. Remove the capacity_loan of %s first.", f.ID)
	case f.Count() != from.Count:
		return Problemf("instance_count", "The reservation has changed since the plan", "The plan took %s and its slices to have %d instances, and they have %d. Nothing was changed. Plan again.", f.ID, from.Count, f.Count())
	case shrink > 0 && f.InCommitment(f.At) && to.Count < f.Requested:
		return Problemf("instance_count", "The reservation is committed", "%s is committed to %d instances until %s. Nothing was changed.", f.ID, f.Requested, stamp(f.CommitmentEnd))
	case shrink > min(f.Available, f.Total-1) && len(f.Slices) > 0:
		return Problemf("instance_count", "Shrink the slices first", "Releasing %d instances needs that many free slots in %s itself, which can spare %d. Nothing was changed.\n\n"+
			"Shrink slices in its capacity_topology and apply, then lower instance_count.", shrink, f.ID, max(0, min(f.Available, f.Total-1)))
	case shrink > f.Available:
		return Problemf("instance_count", "The slots are in use", "Releasing %d instances would push running ones out of %s, which has %d free. Nothing was changed. Stop them first.", shrink, f.ID, f.Available)
	}
	return nil
}

func (change Change) shownBy(f Family) bool {
	from, to := change.From, change.To
	for key, value := range to.Tags {
		if from.Tags[key] != value && f.Tags[key] != value {
			return false
		}
	}
	behind := func(r Reservation) bool {
		return from.Match != to.Match && r.Match != to.Match || !from.End.Equal(to.End) && !SameTime(r.End, to.End)
	}
	return f.Name() == to.Name && (from.Count == to.Count || f.Count() == to.Count) && !slices.ContainsFunc(f.Members(), behind)
}

// SameTime allows for AWS dropping fractions of a second.
func SameTime(a, b time.Time) bool { return a.Sub(b).Abs() < time.Second }

func (c *Client) rename(ctx context.Context, r Reservation, name string) error {
	c.release(r)
	held := c.claim(name)
	defer held.Unlock()
	if _, err := c.checkFree(ctx, held, name, r.ID); err != nil {
		return err
	}
	if err := c.tag(ctx, r.ID, TagName, name); err != nil {
		return err
	}
	r.Tags = map[string]string{TagName: name}
	held.bought = &r
	return nil
}

// modify sends absolute values, so the SDK may safely retry it.
func (c *Client) modify(ctx context.Context, id string, input ec2.ModifyCapacityReservationInput) error {
	input.CapacityReservationId = &id
	_, err := c.ec2.ModifyCapacityReservation(ctx, &input)
	return awsconfig.Brief(err)
}

// modifyAll changes the source last, so that after a failure the next plan still shows the change.
func (c *Client) modifyAll(ctx context.Context, f Family, input ec2.ModifyCapacityReservationInput) error {
	for _, id := range append(f.SliceIDs(), f.ID) {
		if err := c.modify(ctx, id, input); err != nil {
			return err
		}
	}
	return nil
}

// setEnd reaches every slice, since AWS moves slots only between reservations that end together.
func (c *Client) setEnd(ctx context.Context, f Family, end time.Time) error {
	if !end.IsZero() && end.Before(f.CommitmentEnd) {
		return Problemf("end_date", "The end falls inside the commitment", "%s is committed until %s. End no sooner than that.", f.ID, stamp(f.CommitmentEnd))
	}
	return c.modifyAll(ctx, f, ec2.ModifyCapacityReservationInput{EndDate: optionalTime(end), EndDateType: endType(end)})
}

func (c *Client) setMatch(ctx context.Context, f Family, match string) error {
	return c.modifyAll(ctx, f, ec2.ModifyCapacityReservationInput{InstanceMatchCriteria: types.InstanceMatchCriteria(match)})
}

func (c *Client) resize(ctx context.Context, f Family, count int) error {
	if f.Tags[TagReshaped] != "" {
		if err := c.untag(ctx, f.ID, TagReshaped); err != nil {
			return err
		}
	}
	for own, target := f.Total, f.Total+count-f.Count(); own != target; {
		step := max(-maxCountStep, min(maxCountStep, target-own))
		own += step
		if err := c.modify(ctx, f.ID, ec2.ModifyCapacityReservationInput{InstanceCount: new(int32(own))}); err != nil {
			return shortage(err, f.Shape, step)
		}
	}
	return nil
}
