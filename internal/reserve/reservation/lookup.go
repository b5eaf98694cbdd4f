package reservation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// Whatever changes a reservation reads it afresh, by ID and by tag, so that its cost does not grow with the account.

// ByID reads some reservations, given by ID or ARN. Those that AWS does not list are left out.
func (c *Client) ByID(ctx context.Context, idsOrARNs ...string) (Listing, error) {
	var ids []string
	for _, text := range idsOrARNs {
		if text != "" {
			ids = append(ids, text[strings.LastIndex(text, "/")+1:])
		}
	}
	slices.Sort(ids)
	now := c.clock.Now()
	var all []Reservation
	// With no IDs there is no call, which would list everything.
	for batch := range slices.Chunk(slices.Compact(ids), pageSize) {
		listing, err := c.describeIDs(ctx, batch)
		if err != nil {
			return Listing{}, err
		}
		now, all = listing.At, append(all, listing.All...)
	}
	return newListing(now, all), nil
}

// describeIDs halves a batch that AWS refuses, since one unknown ID may fail all of it.
func (c *Client) describeIDs(ctx context.Context, ids []string) (Listing, error) {
	listing, err := c.describe(ctx, &ec2.DescribeCapacityReservationsInput{CapacityReservationIds: ids})
	if !strings.HasPrefix(awsconfig.Code(err), "InvalidCapacityReservationId.") {
		return listing, err
	}
	if len(ids) == 1 {
		return Listing{At: c.clock.Now()}, nil
	}
	first, err := c.describeIDs(ctx, ids[:len(ids)/2])
	if err != nil {
		return Listing{}, err
	}
	second, err := c.describeIDs(ctx, ids[len(ids)/2:])
	if len(second.All) == 0 {
		return first, err
	}
	return Listing{At: second.At, All: slices.Concat(first.All, second.All)}, err
}

// AwaitByID reads some reservations until they pass the test. It returns its last listing, even with an error.
func (c *Client) AwaitByID(ctx context.Context, ids []string, limit time.Duration, test func(Listing) bool) (Listing, error) {
	var last Listing
	err := c.clock.Until(ctx, limit, func() (bool, error) {
		listing, err := c.ByID(ctx, ids...)
		if err != nil {
			return false, err
		}
		last = listing
		return test(listing), nil
	})
	return last, err
}

func (c *Client) readFamily(ctx context.Context, ref Ref) (Family, error) {
	known, err := c.ByID(ctx, append([]string{ref.ID}, ref.SliceIDs...)...)
	if err != nil {
		return Family{}, err
	}
	kind := known.Find(ref.ID).Kind
	if kind == Block || kind == Loan {
		return known.Family(ref), nil
	}
	tagged, err := c.list(ctx, filter("tag:"+TagSource, ref.ID))
	if err != nil {
		return Family{}, err
	}
	others := tagged.only(func(r Reservation) bool { return known.Find(r.ID).State == Missing })
	return newListing(tagged.At, slices.Concat(known.All, others.All)).Family(ref), nil
}

// await reads a family until it passes the test. It returns the last one that it read, even with an error.
func (c *Client) await(ctx context.Context, ref Ref, limit time.Duration, test func(Family) bool) (Family, error) {
	last := Listing{}.Family(ref)
	err := c.clock.Until(ctx, limit, func() (bool, error) {
		f, err := c.readFamily(ctx, ref)
		if err != nil {
			return false, err
		}
		last = f
		return test(f), nil
	})
	return last, err
}

// Steady reads a family before a change to its capacity: afresh, whole, and the same twice running.
// For a while it also waits for it to look as expected.
func (c *Client) Steady(ctx context.Context, ref Ref, expected func(Family) bool) (Family, error) {
	var previous string
	steady := func(f Family) bool {
		same := f.outline() == previous
		previous = f.outline()
		return same && !f.HalfMoved()
	}
	f, err := c.await(ctx, ref, doubtLimit, func(f Family) bool { return steady(f) && expected(f) })
	if errors.Is(err, poll.ErrTimeout) {
		f, err = c.await(ctx, ref, lagLimit, steady)
	}
	if errors.Is(err, poll.ErrTimeout) {
		err = fmt.Errorf("AWS's counts for %s and its slices have not settled since they were last split or moved. "+
			"Nothing was changed; apply again in %.0f minutes", ref.ID, unsettledFor.Minutes())
	}
	return f, err
}

// Refresh reads a family for a plan, from the listing that the whole refresh shares, which it returns too.
// If the family was expected to be there and is not, or shows half a move, it looks again first.
func (c *Client) Refresh(ctx context.Context, ref Ref, expected bool) (Family, Listing, error) {
	sound := func(f Family) bool {
		vanished := expected && f.State == Missing
		return !vanished && !f.HalfMoved()
	}
	listing, err := c.Recent(ctx)
	f := listing.Family(ref)
	if err == nil && !sound(f) {
		f, err = c.await(ctx, ref, doubtLimit, sound)
	}
	return f, listing, ignoreTimeout(err)
}

func ignoreTimeout(err error) error {
	if errors.Is(err, poll.ErrTimeout) {
		return nil
	}
	return err
}
