package reservation

import (
	"context"
	"errors"
	"maps"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// maxCountStep is the most instances that one call can create or change.
const maxCountStep = 1000

// Terms are what can change about a reservation.
type Terms struct {
	Name  string
	Count int
	Match string
	// Start is zero for an immediate reservation, and End for one with no end.
	Start, End time.Time
	Tags       map[string]string
	// ExtensionDays is what has been added to a block.
	ExtensionDays int
}

// Request asks for a reservation now or, with a Start and CommitmentDays, for later.
type Request struct {
	Shape
	Terms
	CommitmentDays int
	Ignored        Ignored
	Wait           Wait
}

// Reserve makes a reservation, unless a live one has its name.
func (c *Client) Reserve(ctx context.Context, r Request) (Outcome, error) {
	if err := errors.Join(r.CheckShape()...); err != nil {
		return Outcome{}, err
	}
	outcome, err := c.buy(ctx, r.Name, r.Wait, func(a attempt) (Reservation, error) {
		bought, err := c.create(ctx, r, a)
		return bought, shortage(err, r.Shape, r.Count)
	})
	if err != nil {
		return outcome, err
	}
	outcome.Record = newRecord(outcome.Family, r.Terms)
	outcome.Record.Neighbours = c.recentNeighbours(ctx, outcome.Reservation)
	return outcome, nil
}

func (c *Client) create(ctx context.Context, r Request, a attempt) (Reservation, error) {
	if err := r.CheckDates(a.now); err != nil {
		return Reservation{}, err
	}
	input := r.input(a)
	return c.send(ctx, a, true, func(ctx context.Context) (Reservation, error) {
		reply, err := c.ec2.CreateCapacityReservation(ctx, input, once)
		if err != nil || reply.CapacityReservation == nil {
			return Reservation{}, err
		}
		return c.accepted(*reply.CapacityReservation, a), nil
	})
}

// accepted reads a purchase's reply, which need not echo the tags.
func (c *Client) accepted(reply types.CapacityReservation, a attempt) Reservation {
	r := c.convert(reply)
	r.Tags[TagName] = a.name
	maps.Copy(r.Tags, a.fillTags)
	return r
}

func (r Request) input(a attempt) *ec2.CreateCapacityReservationInput {
	input := &ec2.CreateCapacityReservationInput{
		ClientToken: &a.id, InstanceType: &r.InstanceType, InstanceCount: new(int32(r.Count)),
		InstancePlatform: types.CapacityReservationInstancePlatform(r.Platform), Tenancy: types.CapacityReservationTenancy(r.Tenancy),
		AvailabilityZone: optionalText(r.Zone), AvailabilityZoneId: optionalText(r.ZoneID), PlacementGroupArn: optionalText(r.PlacementGroup),
		InstanceMatchCriteria: types.InstanceMatchCriteria(r.Match), EndDate: optionalTime(r.End), EndDateType: endType(r.End),
	}
	if r.EBSOptimized {
		input.EbsOptimized = &r.EBSOptimized
	}
	input.OutpostArn = optionalText(r.Outpost)
	own := a.tags()
	own[TagCount] = counts{asked: r.Count, held: r.Count}.String()
	if r.CommitmentDays > 0 {
		input.StartDate, input.DeliveryPreference = &r.Start, types.CapacityReservationDeliveryPreferenceIncremental
		input.CommitmentDuration, own[TagDays] = new(int64(r.CommitmentDays)*int64(day/time.Second)), strconv.Itoa(r.CommitmentDays)
	}
	input.TagSpecifications = tagsAtCreation(r.Tags, own)
	return input
}

func endType(end time.Time) types.EndDateType {
	if end.IsZero() {
		return types.EndDateTypeUnlimited
	}
	return types.EndDateTypeLimited
}
