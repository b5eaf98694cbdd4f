package reservation

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// These are the calls that a fill makes on each of its reservations. They keep the rules of any other purchase,
// but for one: a fill's reservations share its name.

// The waits, for a fill to go by.
const (
	LagLimit       = lagLimit
	DoubtLimit     = doubtLimit
	UnsettledFor   = unsettledFor
	InterruptGrace = interruptGrace
)

// LacksCapacity is true of an ask that AWS turned down for want of capacity.
func LacksCapacity(err error) bool { return lacksCapacity(err) }

// LacksQuota is true of an ask that would exceed the account's quota.
func LacksQuota(err error) bool { return lacksQuota(err) }

// OfTypes reads the reservations of some instance types: a fill's own, and all that its slots could have gone to.
func (c *Client) OfTypes(ctx context.Context, instanceTypes []string) (Listing, error) {
	return c.list(ctx, types.Filter{Name: new("instance-type"), Values: instanceTypes})
}

// OfFill is the reservations that have a fill's tag, ended ones included.
func (l Listing) OfFill(owner, fillID string) []Reservation {
	var found []Reservation
	for _, r := range l.indexed().byFill[fillID] {
		if r.Owner == owner {
			found = append(found, *r)
		}
	}
	return found
}

// ReserveForFill sends one purchase, unless another purchase has the name. It does not wait for AWS to list it.
// An error means that nothing was bought, unless it is an UnsureError.
func (c *Client) ReserveForFill(ctx context.Context, r Request, fillID, wanted string) (Reservation, error) {
	defer c.forget()
	return c.underName(ctx, r.Name, fillID, func(a attempt) (Reservation, error) {
		a.fillTags = map[string]string{TagFill: fillID, TagWanted: wanted}
		bought, err := c.create(ctx, r, a)
		unsure, isUnsure := errors.AsType[*UnsureError](err)
		// Had an earlier try gone through, the same token would have been answered with that reservation.
		if isUnsure && lacksCapacity(unsure.Cause) {
			return bought, unsure.Cause
		}
		return bought, awsconfig.Brief(err)
	})
}

// SetCount grows or shrinks a reservation. After an UnsureError it may have either count.
func (c *Client) SetCount(ctx context.Context, r Reservation, count int) error {
	defer c.forget()
	if err := ctx.Err(); err != nil {
		return err
	}
	lingering, cancel := poll.Linger(ctx, interruptGrace)
	defer cancel()
	err := c.modifyAndSettle(lingering, r.ID, ec2.ModifyCapacityReservationInput{InstanceCount: new(int32(count))})
	if unanswered(err) {
		return &UnsureError{Name: r.Name(), Cause: err}
	}
	return err
}

// SetEnd takes a zero end as never.
func (c *Client) SetEnd(ctx context.Context, id string, end time.Time) error {
	defer c.forget()
	input := ec2.ModifyCapacityReservationInput{EndDate: optionalTime(end), EndDateType: endType(end)}
	return withDoubt(withWayBack(c.modifyAndSettle(ctx, id, input), Effect{Action: SetEnd}))
}

// SetMatch changes a reservation's match criteria.
func (c *Client) SetMatch(ctx context.Context, id, match string) error {
	defer c.forget()
	input := ec2.ModifyCapacityReservationInput{InstanceMatchCriteria: types.InstanceMatchCriteria(match)}
	return withDoubt(withWayBack(c.modifyAndSettle(ctx, id, input), Effect{Action: SetMatch}))
}

// EditTags sets and removes some tags, and returns those that the reservation then has.
func (c *Client) EditTags(
	ctx context.Context, r Reservation, set map[string]string, remove []string,
) (map[string]string, error) {
	return c.edit(ctx, r, set, remove...)
}

// CountTagValue is the value of TagCount for a record.
func (r Record) CountTagValue() string {
	return counts{asked: r.Asked.Count, held: r.Expected}.String()
}

// RenameForFill gives one of a fill's reservations its name, unless another purchase has that.
func (c *Client) RenameForFill(ctx context.Context, r Reservation, fillID, name string) (map[string]string, error) {
	c.release(ctx, r)
	renamed, err := c.underName(ctx, name, fillID, func(attempt) (renamed Reservation, err error) {
		renamed = r
		renamed.Tags, err = c.edit(ctx, r, map[string]string{TagName: name, TagFill: fillID})
		return renamed, err
	})
	return renamed.Tags, AsNameRefusal(err, fillID)
}

// AsNameRefusal words a duplicate for a fill that is in the state, to which the advice to import does not apply.
func AsNameRefusal(err error, fillID string) error { return asRenameRefusal(err, fillID) }

// CancelForFill cancels a reservation, and waits for a listing to show that.
func (c *Client) CancelForFill(ctx context.Context, r Reservation) error {
	defer c.forget()
	return c.cancel(ctx, Family{Reservation: r}, nil, true)
}

// Twins are the live reservations of other purchases that have a fill's name.
// older is set if one of them came before all of the fill's own, so that the fill must give way.
func (c *Client) Twins(ctx context.Context, name, fillID string) (twins []Reservation, older *DuplicateError, err error) {
	listing, err := c.named(ctx, name)
	live := listing.only(func(r Reservation) bool { return r.State.Live() })
	twins = live.only(func(r Reservation) bool { return r.FillID() != fillID }).All
	own := live.OfFill(c.Account, fillID)
	for _, twin := range twins {
		cameLater := slices.ContainsFunc(own, twin.yieldsTo)
		if !cameLater {
			return twins, c.duplicate(ctx, twin, twins), err
		}
	}
	return twins, nil, err
}

// CheckSuccessorOfFill asks all that can be asked about a fill's replacement without buying it. now is AWS's time.
func (c *Client) CheckSuccessorOfFill(ctx context.Context, successor Purchase, fillID string, now time.Time) error {
	return c.checkSuccessor(ctx, successor, Family{Reservation: Reservation{ID: fillID}, At: now})
}

// FirstRecord is the record of a reservation that has just been bought.
func (c *Client) FirstRecord(ctx context.Context, f Family, count int) Record {
	record := newRecord(f, Terms{Count: count})
	record.Expected, record.Seen.Held = count, count
	record.Neighbours = c.recentNeighbours(ctx, f.Reservation)
	return record
}

// WhereSlotsWent says where the slots of a reservation that has ended may live on. It is empty if they cannot.
// AWS cancels a reservation when all of its slots are moved to another.
func (r Record) WhereSlotsWent(f Family, around Listing) string {
	if f.State != Cancelled && f.State != Missing {
		return ""
	}
	return r.explain(-r.Expected, f, around)
}

// Instances is a count of a type, in the words of every purchase's messages.
func Instances(count int, instanceType string) string { return instances(count, instanceType) }

// EndingInWords follows the name of a reservation that is in a state that is not live.
func EndingInWords(state State) string { return endings[state] }
