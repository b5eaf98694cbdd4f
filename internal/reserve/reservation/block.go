package reservation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// maxSearches is how often to search again when another buyer takes the offer.
const maxSearches = 3

// BlockOrder asks for the cheapest block of a shape.
type BlockOrder struct {
	Search
	Name, Platform string
	MaxFee         float64
	Tags           map[string]string
	Wait           Wait
}

// BuyBlock buys a block, unless a live reservation has its name.
func (c *Client) BuyBlock(ctx context.Context, order BlockOrder) (Outcome, error) {
	if err := errors.Join(order.CheckShape()...); err != nil {
		return Outcome{}, err
	}
	var (
		offer  Offer
		extras []string
	)
	outcome, err := c.buy(ctx, order.Name, order.Wait, func(a attempt) (bought Reservation, err error) {
		if err := order.CheckDates(a.now); err != nil {
			return bought, err
		}
		for range maxSearches {
			if offer, err = c.choose(ctx, order); err != nil {
				return bought, err
			}
			bought, err = c.send(ctx, a, false, func(ctx context.Context) (first Reservation, err error) {
				first, extras, err = c.purchase(ctx, order, offer, a)
				return first, err
			})
			if !strings.HasPrefix(awsconfig.Code(err), "InvalidCapacityBlockOfferingId") {
				return bought, shortage(err, Shape{InstanceType: offer.InstanceType, Zone: offer.Zone}, offer.Count)
			}
		}
		return bought, Problemf("", "The offers were taken", "%d offers in a row were gone before they could be bought. Nothing was bought. Apply again, or widen the dates.", maxSearches)
	})
	if err != nil {
		return outcome, err
	}
	outcome.Record = newRecord(outcome.Family, Terms{Name: order.Name, Count: cmp.Or(outcome.Size(), order.Count, offer.Count)})
	if offer.Hours() >= order.length().Hours()+1 {
		outcome.warn("A longer block was bought",
			"%s lasts %.0f hours, from %s, and %.0f were asked for. It was the cheapest offer that was long enough. "+
				"A block that starts on the same day runs on to 11:30 UTC; earliest_start keeps those out.",
			outcome.ID, offer.Hours(), stamp(offer.Start), order.length().Hours())
	}
	if len(extras) > 0 {
		outcome.warn("The purchase made several reservations", "Besides %s, AWS made %s. They are paid for by the same fee, and are not in the state.", outcome.ID, strings.Join(extras, ", "))
	}
	return outcome, err
}

func (c *Client) choose(ctx context.Context, order BlockOrder) (Offer, error) {
	listing, err := c.List(ctx)
	if err != nil {
		return Offer{}, err
	}
	// A block cannot be taken back, so this second look for the name is worth having.
	for _, r := range listing.All {
		if r.Name() == order.Name && r.Owner == c.Account && r.State.Live() {
			return Offer{}, &DuplicateError{Existing: r}
		}
	}
	all, err := c.Offers(ctx, order.Search)
	if err != nil {
		return Offer{}, err
	}
	what := order.describe()
	i := slices.IndexFunc(all, order.Fits)
	if i < 0 {
		others := ""
		if len(all) > 0 {
			others = fmt.Sprintf(" It has %d that are shorter, start too late, or are in another zone or in several segments; capacity_block_offerings lists them.", len(all))
		}
		return Offer{}, Problemf("", "No block is on offer", "AWS has no capacity for %s in %s within those dates.%s Nothing was bought.\n\n"+
			"Widen the dates, or try fewer instances, fewer days or another region.", what, c.Region, others)
	}
	if all[i].Fee > order.MaxFee {
		return Offer{}, Problemf("max_upfront_fee", "The cheapest offer is over the limit", "The cheapest offer of %s costs $%.2f upfront, from %s. The limit is $%.2f. Nothing was bought.\n\n"+
			"Raise max_upfront_fee, widen the dates, or ask for less.", what, all[i].Fee, stamp(all[i].Start), order.MaxFee)
	}
	return all[i], order.Ignored.checkRoom(listing, c.Account, all[i])
}

func (c *Client) purchase(ctx context.Context, order BlockOrder, offer Offer, a attempt) (first Reservation, extras []string, err error) {
	terms := map[string]string{TagDays: strconv.Itoa(order.Days), TagFee: strconv.FormatFloat(offer.Fee, 'f', -1, 64)}
	reply, err := c.ec2.PurchaseCapacityBlock(ctx, &ec2.PurchaseCapacityBlockInput{
		CapacityBlockOfferingId: &offer.ID, InstancePlatform: types.CapacityReservationInstancePlatform(order.Platform),
		TagSpecifications: tagsAtCreation(order.Tags, a.tags(), terms),
	}, once)
	if err != nil {
		return first, nil, err
	}
	made := reply.CapacityReservations
	if reply.CapacityReservation != nil {
		made = slices.Insert(made, 0, *reply.CapacityReservation)
	}
	// With only block records in the reply, the reservation is found by its tag.
	if len(made) == 0 {
		return first, nil, nil
	}
	first = c.accepted(made[0], a)
	first.Tags[TagFee] = terms[TagFee]
	for _, other := range made {
		if id := aws.ToString(other.CapacityReservationId); id != first.ID {
			extras = append(extras, id)
		}
	}
	return first, extras, nil
}

// UltraServer is the type of UltraServer that a block holds, or empty.
func (r Reservation) UltraServer() string {
	for name, server := range catalog.UltraServers {
		if r.Kind == Block && server.InstanceType == r.InstanceType && server.Instances == r.Size() {
			return name
		}
	}
	return ""
}

// Termination is when AWS starts terminating the instances in a block.
func (r Reservation) Termination(isUltraServer bool) time.Time {
	minutes := catalog.Block.TerminationMinutes
	if isUltraServer {
		minutes = catalog.Block.UltraServerTerminationMinutes
	}
	return r.End.Add(-time.Duration(minutes) * time.Minute)
}

// Days is the commitment that a request asked for, or a block's length without its extensions.
func (r Reservation) Days(extensionDays int) int {
	if days, err := strconv.Atoi(r.Tags[TagDays]); err == nil {
		return days
	}
	if r.Kind == Block {
		return max(1, int(r.End.Sub(r.Start).Round(day)/day)-extensionDays)
	}
	return r.CommitmentDays()
}

// CommitmentDays is the commitment as AWS has it, in whole days.
func (r Reservation) CommitmentDays() int { return int((r.Commitment + day - 1) / day) }

// Fee is what a block cost, if this provider bought it.
func (r Reservation) Fee() (float64, bool) { return parseFee(new(r.Tags[TagFee])) }
