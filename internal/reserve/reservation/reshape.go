package reservation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/google/uuid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// OwnerCreating owns a source while its topology's first apply is under way, and after that apply has failed.
const OwnerCreating = "creating"

// Topology is the value of TagTopology.
type Topology struct {
	// Owner tells one topology from the next, so that the destroy of an old one leaves its successor's slices alone.
	Owner string
	// Slices is how many the source is to have. If it has fewer, one has ended.
	Slices int
}

// Topology is zero for a source that has no such tag.
func (f Family) Topology() Topology { return parseTopology(f.Tags[TagTopology]) }

func parseTopology(tag string) Topology {
	var topology Topology
	_, _ = fmt.Sscan(tag, &topology.Owner, &topology.Slices)
	return topology
}

// tag is new at every call, so that a source can tell that its topology has run.
func (t Topology) tag() string { return fmt.Sprintf("%s %d %s", t.Owner, t.Slices, uuid.NewString()) }

// BeginReshape marks a family with the total that must be conserved, and reads it again once every member shows the mark.
// That listing is newer than anything an earlier run did, and later ones that show half a move can be known for that.
func (c *Client) BeginReshape(ctx context.Context, f Family, topology Topology) (Family, error) {
	mark := marker(f.Count(), f.At) + " " + uuid.NewString()
	marks := map[string]map[string]string{f.ID: {TagReshaped: mark, TagTopology: topology.tag()}}
	for _, slice := range f.Slices {
		marks[slice.ID] = map[string]string{TagReshaped: mark}
	}
	return c.markMembers(ctx, f, marks)
}

// EndReshape clears the total from the mark, once a listing has shown every move whole.
// From then on a count that differs is a change made outside, and not lag.
func (c *Client) EndReshape(ctx context.Context, f Family) (Family, error) {
	return c.markMembers(ctx, f, map[string]map[string]string{f.ID: {TagReshaped: marker(0, f.At)}})
}

// HandOver gives a source to another owner.
func (c *Client) HandOver(ctx context.Context, f Family, topology Topology) (Family, error) {
	return c.markMembers(ctx, f, map[string]map[string]string{f.ID: {TagTopology: topology.tag()}})
}

// markMembers sets tags by member ID, and waits for those that there was room for.
func (c *Client) markMembers(ctx context.Context, f Family, marks map[string]map[string]string) (Family, error) {
	for _, id := range slices.Sorted(maps.Keys(marks)) {
		tags, err := c.edit(ctx, f.Member(id), marks[id])
		if err != nil {
			return f, err
		}
		maps.DeleteFunc(marks[id], func(key, value string) bool { return tags[key] != value })
	}
	return c.awaitFamily(ctx, f.ref(), func(now Family) bool {
		for _, r := range now.Members() {
			for key, value := range marks[r.ID] {
				if r.Tags[key] != value {
					return false
				}
			}
		}
		return true
	})
}

// RetagSlice sets and removes some of a slice's tags.
func (c *Client) RetagSlice(ctx context.Context, slice Reservation, set map[string]string, remove []string) error {
	_, err := c.edit(ctx, slice, set, remove...)
	if err != nil || len(set)+len(remove) == 0 {
		return err
	}
	// Until a listing shows the tags, the next plan would set out to put them back.
	_, err = c.AwaitByID(ctx, []string{slice.ID}, lagLimit, func(l Listing) bool {
		shown := l.Find(slice.ID).Tags
		lacking, _ := TagChanges(shown, set)
		lingers := slices.ContainsFunc(remove, func(key string) bool {
			_, has := shown[key]
			return has
		})
		return len(lacking) == 0 && !lingers
	})
	return ignoreTimeout(err)
}

func (c *Client) awaitFamily(ctx context.Context, ref Ref, test func(Family) bool) (Family, error) {
	pending := func(r Reservation) bool { return r.State == Pending }
	f, err := c.await(ctx, ref, lagLimit, func(f Family) bool {
		return !f.HalfMoved() && test(f) && !slices.ContainsFunc(f.Slices, pending)
	})
	if errors.Is(err, poll.ErrTimeout) {
		err = fmt.Errorf("AWS does not show the latest change to %s and its slices yet. "+
			"No capacity is lost; apply again in a few minutes to go on", ref.ID)
	}
	return f, err
}

// AlignEnds gives some slices their source's end again, since AWS moves slots only between reservations that end together.
// The source's own update does that too, but Terraform destroys a topology first.
func (c *Client) AlignEnds(ctx context.Context, f Family, ids ...string) error {
	for _, slice := range f.Slices {
		if !slices.Contains(ids, slice.ID) || SameTime(slice.End, f.End) {
			continue
		}
		input := ec2.ModifyCapacityReservationInput{EndDate: optionalTime(f.End), EndDateType: endType(f.End)}
		if err := c.modify(ctx, slice.ID, input); err != nil {
			return err
		}
	}
	return nil
}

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
