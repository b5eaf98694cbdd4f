package reservation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/google/uuid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// BeginReshape marks a family with the total that must be conserved, and reads it again once every member shows the mark.
// That listing is newer than anything an earlier run did, and later ones that show half a move can be known for torn.
func (c *Client) BeginReshape(ctx context.Context, f Family) (Family, error) {
	defer c.forget()
	ref := Ref{ID: f.ID, SliceIDs: f.SliceIDs()}
	mark := marker(f.Count(), f.At) + " " + uuid.NewString()
	_, err := c.ec2.CreateTags(ctx, &ec2.CreateTagsInput{Resources: append(f.SliceIDs(), f.ID), Tags: tagList(map[string]string{TagReshaped: mark})})
	if err != nil {
		return f, awsconfig.Brief(err)
	}
	return c.awaitFamily(ctx, ref, func(now Family) bool {
		return !slices.ContainsFunc(now.Members(), func(r Reservation) bool {
			return r.Tags[TagReshaped] != mark && (r.ID == f.ID || slices.Contains(ref.SliceIDs, r.ID))
		})
	})
}

func (c *Client) awaitFamily(ctx context.Context, ref Ref, test func(Family) bool) (Family, error) {
	listing, err := c.Await(ctx, lagLimit, func(l Listing) bool {
		f := l.Family(ref)
		return !f.Torn() && test(f) && !slices.ContainsFunc(f.Slices, func(r Reservation) bool { return r.State == Pending })
	})
	if errors.Is(err, poll.ErrTimeout) {
		err = fmt.Errorf("AWS does not show the latest change to %s and its slices yet. No capacity is lost; apply again in a few minutes to go on", ref.ID)
	}
	return listing.Family(ref), err
}

// Member returns the source or a slice. One that is neither is Missing, and empty.
func (f Family) Member(id string) Reservation { return Listing{All: f.Members()}.Find(id) }

// Split makes a named slice out of a member's slots. It returns the family once AWS shows that, and the slice's ID.
func (c *Client) Split(ctx context.Context, f Family, fromID, name string, count int, tags map[string]string) (Family, string, error) {
	defer c.forget()
	// The SDK gives the call a token, and keeps it across its retries.
	reply, err := c.ec2.CreateCapacityReservationBySplitting(ctx, &ec2.CreateCapacityReservationBySplittingInput{
		SourceCapacityReservationId: &fromID, InstanceCount: new(int32(count)),
		TagSpecifications: tagsAtCreation(tags, map[string]string{TagSource: f.ID, TagSlice: name}),
	})
	if err != nil || reply.DestinationCapacityReservation == nil {
		return f, "", fmt.Errorf("%w. No capacity is lost; apply again to go on", cmp.Or(awsconfig.Brief(err), errors.New("the split named no new reservation")))
	}
	id := aws.ToString(reply.DestinationCapacityReservation.CapacityReservationId)
	f, err = c.awaitTransfer(ctx, f, fromID, id, count)
	return f, id, err
}

// Move takes slots from one member to another, and returns the family once AWS shows that. A slice that is emptied ends.
func (c *Client) Move(ctx context.Context, f Family, fromID, toID string, count int) (Family, error) {
	defer c.forget()
	_, err := c.ec2.MoveCapacityReservationInstances(ctx, &ec2.MoveCapacityReservationInstancesInput{
		SourceCapacityReservationId: &fromID, DestinationCapacityReservationId: &toID, InstanceCount: new(int32(count)),
	})
	if err != nil {
		return f, fmt.Errorf("%w. No capacity is lost; apply again to go on", awsconfig.Brief(err))
	}
	return c.awaitTransfer(ctx, f, fromID, toID, count)
}

func (c *Client) awaitTransfer(ctx context.Context, before Family, fromID, toID string, count int) (Family, error) {
	return c.awaitFamily(ctx, Ref{ID: before.ID, SliceIDs: append(before.SliceIDs(), toID)}, func(f Family) bool {
		return f.Member(fromID).Total == before.Member(fromID).Total-count && f.Member(toID).Total == before.Member(toID).Total+count
	})
}
