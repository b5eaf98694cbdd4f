package reservation

import (
	"context"
	"slices"
	"time"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

const (
	// cacheLife lets one listing serve a whole refresh.
	cacheLife = time.Minute
	// pageSize is the most reservations that AWS lists, or takes the IDs of, in one call.
	pageSize = 1000
)

// Listing is reservations as AWS showed them.
type Listing struct {
	// At is AWS's own time.
	At  time.Time
	All []Reservation
	// index saves each of a refresh's reads from walking the whole account.
	index *index
}

type cachedListing struct {
	Listing
	readAt time.Time
}

// Find returns a reservation by ID or ARN. One that is not listed is Missing.
func (l Listing) Find(id string) Reservation {
	found, listed := l.indexed().byID[id]
	if !listed {
		return Reservation{ID: id, State: Missing}
	}
	return *found
}

// List reads every reservation that the account can see, ended and shared-in ones included.
func (c *Client) List(ctx context.Context) (Listing, error) { return c.list(ctx) }

// Recent is List, shared among the reads of one refresh. Nothing that changes a reservation may rely on it.
func (c *Client) Recent(ctx context.Context) (Listing, error) {
	c.cacheMu.Lock()
	defer c.cacheMu.Unlock()
	if c.cache == nil || c.clock.Now().Sub(c.cachedAt) > cacheLife {
		listing, err := c.list(ctx)
		if err != nil {
			return listing, err
		}
		c.cache, c.cachedAt = &listing, c.clock.Now()
	}
	return *c.cache, nil
}

func (c *Client) forget() {
	c.cacheMu.Lock()
	defer c.cacheMu.Unlock()
	c.cache = nil
}

func (c *Client) named(ctx context.Context, name string) (Listing, error) {
	listing, err := c.list(ctx, filter("tag:"+TagName, name))
	return listing.only(func(r Reservation) bool { return r.Name() == name && r.Owner == c.Account }), err
}

func filter(name, value string) types.Filter {
	return types.Filter{Name: &name, Values: []string{value}}
}

func (l Listing) only(keep func(Reservation) bool) Listing {
	dropped := func(r Reservation) bool { return !keep(r) }
	return newListing(l.At, slices.DeleteFunc(slices.Clone(l.All), dropped))
}

func (c *Client) list(ctx context.Context, filters ...types.Filter) (Listing, error) {
	return c.describe(ctx, &ec2.DescribeCapacityReservationsInput{Filters: filters, MaxResults: new(int32(pageSize))})
}

func (c *Client) describe(ctx context.Context, input *ec2.DescribeCapacityReservationsInput) (Listing, error) {
	now := c.clock.Now()
	var all []Reservation
	for pages := ec2.NewDescribeCapacityReservationsPaginator(c.ec2, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return Listing{}, awsconfig.Brief(err)
		}
		if at, ok := awsmiddleware.GetServerTime(page.ResultMetadata); ok {
			now = at
		}
		for _, found := range page.CapacityReservations {
			all = append(all, c.convert(found))
		}
	}
	return newListing(now, all), nil
}

// Filter selects from a listing. A field that is empty selects all.
type Filter struct {
	InstanceTypes, Zones []string
	// States defaults to those that have not ended.
	States []State
	Kinds  []Kind
	Tags   map[string]string
	// Owned selects the account's own reservations, or those shared with it.
	Owned *bool
}

// Select returns what a filter matches, by ID.
func (c *Client) Select(listing Listing, f Filter) []Reservation {
	selected := slices.DeleteFunc(slices.Clone(listing.All), func(r Reservation) bool {
		for key, value := range f.Tags {
			if has, tagged := r.Tags[key]; !tagged || has != value {
				return true
			}
		}
		return !among(f.InstanceTypes, r.InstanceType) || !among(f.Kinds, r.Kind) || !among(f.Zones, r.Zone) && !among(f.Zones, r.ZoneID) ||
			!among(f.States, r.State) || len(f.States) == 0 && r.State.Ended() || f.Owned != nil && *f.Owned != (r.Owner == c.Account)
	})
	slices.SortFunc(selected, byID)
	return selected
}

func among[T comparable](wanted []T, value T) bool {
	return len(wanted) == 0 || slices.Contains(wanted, value)
}
