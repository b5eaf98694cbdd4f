package lifecycle_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

// outsideChanges can also happen between a plan and its apply.
var outsideChanges = []action{
	{"modify a count outside", 9, outside(modifyCount)},
	{"modify an end outside", 3, outside(modifyEnd)},
	{"cancel outside", 4, outside(cancel)},
	{"split outside", 4, outside(split)},
	{"move outside", 5, outside(moveSlots)},
	{"untag outside", 2, outside(untag)},
	{"run instances", 8, outside(runInstances)},
	{"move the clock", 9, moveClock},
	{"wait for a delivery", 5, awaitDelivery},
}

// outside makes a step of a change to a live source or slice. The function returns an error if AWS refuses.
func outside(change func(*world, *purchase, sandbox.Holding, int) (string, error)) func(*world, step) string {
	return func(w *world, s step) string {
		target := pick(those(w.cloud.Live(), func(h sandbox.Holding) bool {
			return w.ownerOf(h.ID) != nil && !w.isExcused(h.ID) && (!h.IsBlock || h.State == "active")
		}), s.target)
		if target.ID == "" {
			return ""
		}
		// Most changes come well after the last apply. The rest come while its reshapes are still settling.
		p, when := w.ownerOf(target.ID), "outside"
		if w.isSettling(p) && s.target < 6 {
			w.cloud.Advance(settlingTime)
			w.disturb()
			when = "outside, later"
		}
		did, err := change(w, p, w.holding(target.ID), s.size)
		if err != nil || did == "" {
			return ""
		}
		w.disturb()
		p.changedAt = w.cloud.Now()
		return when + ": " + did
	}
}

// disturb notes that a saved plan is out of date. Nothing can act on a change before AWS lists it, so it also waits.
func (w *world) disturb() {
	if w.saved != nil {
		w.saved.disturbed = true
	}
	w.pause()
}

func modifyCount(w *world, p *purchase, h sandbox.Holding, size int) (string, error) {
	count := max(1, h.Total+countChanges[size])
	_, err := w.colleague.ModifyCapacityReservation(context.Background(), &ec2.ModifyCapacityReservationInput{
		CapacityReservationId: &h.ID, InstanceCount: new(int32(count)),
	})
	change := w.holding(h.ID).Total - h.Total
	if change == 0 {
		return "", err
	}
	p.raised += max(0, change)
	p.lowered += max(0, -change)
	return fmt.Sprintf("modify %s from %d to %d", h.ID, h.Total, h.Total+change), err
}

func modifyEnd(w *world, _ *purchase, h sandbox.Holding, size int) (string, error) {
	end := w.inDays(pick([]int{1, 5, 40}, size))
	_, err := w.colleague.ModifyCapacityReservation(context.Background(), &ec2.ModifyCapacityReservationInput{
		CapacityReservationId: &h.ID, EndDate: &end, EndDateType: types.EndDateTypeLimited,
	})
	return fmt.Sprintf("make %s end at %s", h.ID, stamp(end)), err
}

func cancel(w *world, p *purchase, h sandbox.Holding, _ int) (string, error) {
	err := w.cancelOutside(h.ID)
	p.mayHaveGap = p.mayHaveGap || err == nil
	return "cancel " + h.ID, err
}

func (w *world) cancelOutside(id string) error {
	input := &ec2.CancelCapacityReservationInput{CapacityReservationId: &id}
	_, err := w.colleague.CancelCapacityReservation(context.Background(), input)
	return err
}

func split(w *world, p *purchase, h sandbox.Holding, size int) (string, error) {
	count := 1 + size%3
	input := &ec2.CreateCapacityReservationBySplittingInput{
		SourceCapacityReservationId: &h.ID, InstanceCount: new(int32(count)),
	}
	reply, err := w.colleague.CreateCapacityReservationBySplitting(context.Background(), input)
	if err != nil {
		return "", err
	}
	id := *reply.DestinationCapacityReservation.CapacityReservationId
	w.excused[id] = true
	p.mayHaveGap = true
	return fmt.Sprintf("split %d of %s into %s", count, h.ID, id), nil
}

// moveSlots moves to or from any reservation of the same shape, whoever made it.
func moveSlots(w *world, _ *purchase, h sandbox.Holding, size int) (string, error) {
	other := pick(those(w.cloud.Live(), func(other sandbox.Holding) bool {
		return other.ID != h.ID && sameShape(other, h) && other.End.Equal(h.End)
	}), size/2)
	if other.ID == "" {
		var err error
		other, err = w.reserveBeside(h)
		if err != nil {
			return "", err
		}
	}
	from, to, count := h.ID, other.ID, 1+size%2
	if size >= 6 {
		from, to = to, from
	}
	input := &ec2.MoveCapacityReservationInstancesInput{
		SourceCapacityReservationId: &from, DestinationCapacityReservationId: &to, InstanceCount: new(int32(count)),
	}
	_, err := w.colleague.MoveCapacityReservationInstances(context.Background(), input)
	if err != nil {
		return "", err
	}
	giver, taker := w.ownerOf(from), w.ownerOf(to)
	for _, p := range []*purchase{giver, taker} {
		if p != nil {
			p.mayHaveGap = true
		}
	}
	if giver != nil && taker != nil && giver != taker {
		w.unseenMoves = append(w.unseenMoves, slotMove{giver: giver, taker: taker, count: count, ledgerLength: len(w.cloud.Ledger())})
	}
	return fmt.Sprintf("move %d from %s to %s", count, from, to), nil
}

// reserveBeside makes a reservation that slots can move to.
func (w *world) reserveBeside(h sandbox.Holding) (sandbox.Holding, error) {
	if h.IsBlock || h.State != "active" || h.Lent > 0 || h.Lender != "" {
		return h, errors.New("no slots can move")
	}
	input := &ec2.CreateCapacityReservationInput{
		InstanceType: &h.InstanceType, AvailabilityZoneId: &h.Zone, InstanceCount: new(int32(3)),
		InstancePlatform: types.CapacityReservationInstancePlatformLinuxUnix,
	}
	if !h.End.IsZero() {
		input.EndDate, input.EndDateType = &h.End, types.EndDateTypeLimited
	}
	reply, err := w.colleague.CreateCapacityReservation(context.Background(), input)
	if err != nil {
		return h, err
	}
	id := *reply.CapacityReservation.CapacityReservationId
	w.excused[id] = true
	w.tell("outside: reserve 3 as %s", id)
	w.disturb()
	return w.holding(id), nil
}

func untag(w *world, p *purchase, h sandbox.Holding, _ int) (string, error) {
	input := &ec2.DeleteTagsInput{Resources: []string{h.ID}}
	for key := range h.Tags {
		if !strings.HasPrefix(key, "aws:") {
			input.Tags = append(input.Tags, types.Tag{Key: &key})
		}
	}
	if len(input.Tags) == 0 {
		return "", nil
	}
	_, err := w.colleague.DeleteTags(context.Background(), input)
	p.untagged = true
	p.mayHaveGap = true
	w.excuseUntraceable()
	return "remove the tags of " + h.ID, err
}

func runInstances(w *world, _ *purchase, h sandbox.Holding, size int) (string, error) {
	used := min(h.Total, pick([]int{1, 2, h.Total, 0}, size))
	if h.State != "active" || used == h.Used {
		return "", nil
	}
	w.cloud.Occupy(h.ID, used)
	return fmt.Sprintf("%d instances run in %s", used, h.ID), nil
}

func moveClock(w *world, s step) string {
	by := pick([]time.Duration{2 * time.Hour, day, 3 * day, 6 * day, 6 * day, 11 * day, 25 * day, 50 * day}, s.size)
	w.cloud.Advance(by)
	w.disturb()
	return fmt.Sprintf("%.1f days pass, to %s", by.Hours()/24, stamp(w.cloud.Now()))
}

// awaitDelivery waits until a request starts, or until its commitment is over too. Half the deliveries are short.
func awaitDelivery(w *world, s step) string {
	request := pick(those(w.cloud.Live(), func(h sandbox.Holding) bool {
		return h.Start.After(w.cloud.Now())
	}), s.target)
	if request.ID == "" {
		return ""
	}
	short := pick([]int{0, 3}, s.size)
	w.cloud.Behave(func(b *sandbox.Behavior) { b.DeliverShort = short })
	w.cloud.Advance(request.Start.Sub(w.cloud.Now()) + pick([]time.Duration{time.Hour, 16 * day}, s.size/2))
	w.disturb()
	now := w.holding(request.ID)
	return fmt.Sprintf("time passes, to %s: %s is %s with %d", stamp(w.cloud.Now()), now.ID, now.State, now.Total)
}

func sameShape(a, b sandbox.Holding) bool {
	return a.InstanceType == b.InstanceType && a.Zone == b.Zone
}
