package fill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Client works in one account and region.
type Client struct {
	aws   *reservation.Client
	clock poll.Clock
}

// New makes no call.
func New(reservations *reservation.Client, clock poll.Clock) *Client {
	return &Client{aws: reservations, clock: clock}
}

// Outcome is how a fill stands after an apply, which may have failed.
type Outcome struct {
	Record   Record
	Warnings []*reservation.Problem
}

// Refresh reads a fill for a plan, from the listing that the whole refresh shares, which it returns too.
// If a reservation that was live is not there, it looks again first.
func (c *Client) Refresh(ctx context.Context, last Record) (Record, reservation.Listing, error) {
	listing, err := c.aws.Recent(ctx)
	if err != nil || last.isListedIn(listing) {
		return last.Reconcile(listing), listing, err
	}
	fresh, err := c.await(ctx, last, reservation.DoubtLimit, last.isListedIn)
	return last.Reconcile(fresh), listing, err
}

// Import reads a fill that no state has known. ownTags is as in a Question.
func (c *Client) Import(ctx context.Context, id string, ownTags func(map[string]string) map[string]string) (Record, error) {
	listing, err := c.aws.Recent(ctx)
	if err != nil {
		return Record{}, err
	}
	hasEnded := func(r reservation.Reservation) bool { return !r.State.Live() }
	live := slices.DeleteFunc(listing.OfFill(c.aws.Account, id), hasEnded)
	if len(live) == 0 {
		return Record{}, fmt.Errorf("%s holds nothing in account %s and %s", id, c.aws.Account, c.aws.Region)
	}
	record := Record{ID: id, Owner: c.aws.Account, Asked: Import(live)}
	record.Asked.Tags = ownTags(record.Asked.Tags)
	return record.Reconcile(listing), nil
}

func (r Record) isListedIn(listing reservation.Listing) bool {
	return !slices.ContainsFunc(r.Members, func(m Member) bool { return listing.Find(m.ID()).State == reservation.Missing })
}

// await reads a fill's instance types afresh until the listing passes the test, or the limit is reached.
func (c *Client) await(
	ctx context.Context, r Record, limit time.Duration, test func(reservation.Listing) bool,
) (last reservation.Listing, err error) {
	instanceTypes := slices.Concat(r.Asked.InstanceTypes, typesOf(r.Members))
	slices.Sort(instanceTypes)
	instanceTypes = slices.Compact(instanceTypes)
	err = c.clock.Until(ctx, limit, func() (bool, error) {
		listing, err := c.aws.OfTypes(ctx, instanceTypes)
		if err != nil {
			return false, err
		}
		last = listing
		return test(listing), nil
	})
	if errors.Is(err, poll.ErrTimeout) {
		return last, nil
	}
	return last, err
}
