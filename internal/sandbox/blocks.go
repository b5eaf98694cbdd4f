package sandbox

import (
	"maps"
	"strconv"
	"time"
)

const (
	reservationTypeTag = "aws:ec2capacityreservation:capacityReservationType"
	// maxBlockInstances is the most that an account, or its whole organization, can have in blocks at once.
	maxBlockInstances = 256
)

var blockPlatforms = []string{"Linux/UNIX", "Red Hat Enterprise Linux", "RHEL with HA", "SUSE Linux", "Ubuntu Pro"}

// lastPayment is when a block's payment is settled, however slow it is.
func (f *facts) lastPayment() time.Time { return f.start.Add(-5 * time.Minute) }

// clearing is when AWS terminates the instances in a block.
func (f *facts) clearing() time.Time {
	if f.ultraServer != "" {
		return f.end.Add(-time.Hour)
	}
	return f.end.Add(-30 * time.Minute)
}

// checkBlockRoom counts every block that overlaps the offer, so it errs toward refusing.
func (s *Sandbox) checkBlockRoom(c *call, o offer) error {
	offerPool := pool{c.Region, o.instanceType, o.zone}
	ours, inPool := o.count, o.count
	for _, r := range s.blocks {
		overlaps := r.start.Before(o.end) && r.end.After(o.start)
		if !overlaps || !r.live() || r == o.extends {
			continue
		}
		if r.owner == c.Account || s.inOrganization(r.owner, c.Account) {
			ours += r.wanted
		}
		if r.pool() == offerPool {
			inPool += r.wanted
		}
	}
	if !s.hasRoom(offerPool, inPool) {
		return invalid("InvalidCapacityBlockOfferingIdExpired", "The offering is no longer available.")
	}
	if ours > maxBlockInstances {
		return invalid("InstanceLimitExceeded", "You can have at most 256 instances across Capacity Blocks.")
	}
	return nil
}

// findOffer returns the offer that a parameter names, if the caller can still buy it.
func (s *Sandbox) findOffer(c *call, parameter string) (offer, error) {
	o, found := s.offers[c.required(parameter)]
	isExtension := o.extends != nil
	wantsExtension := c.Action == "PurchaseCapacityBlockExtension"
	switch {
	case c.malformed != nil:
		return o, c.malformed
	case !found || o.account != c.Account || isExtension != wantsExtension:
		return o, invalid("InvalidCapacityBlockOfferingIdNotFound", "The offering was not found.")
	case c.now.After(o.expires):
		return o, invalid("InvalidCapacityBlockOfferingIdExpired", "The offering has expired.")
	}
	return o, s.checkBlockRoom(c, o)
}

// purchaseBlock takes no token, and sells one offering as often as it is asked to: the worst that AWS might do.
func purchaseBlock(s *Sandbox, c *call) error {
	tags := c.tagSpecifications("TagSpecification")
	platform := c.choice("InstancePlatform", blockPlatforms...)
	o, err := s.findOffer(c, "CapacityBlockOfferingId")
	if err != nil {
		return err
	}
	tags[reservationTypeTag] = "capacity-block"
	var bought []reservationXML
	for _, part := range o.parts() {
		tags[requestedQuantityTag] = strconv.Itoa(part.count)
		r := s.add(c, facts{
			isBlock: true, ultraServer: part.ultraServer, state: paymentPending, wanted: part.count,
			instanceType: part.instanceType, zone: part.zone, platform: platform, tenancy: "default", match: targeted,
			start: part.start, end: part.end,
		}, maps.Clone(tags))
		s.record(Block, r, part.count, part.fee)
		bought = append(bought, s.render(c, &r.facts))
	}
	return replyXML(c, struct {
		First reservationXML   `xml:"capacityReservation"`
		All   []reservationXML `xml:"capacityReservationSet>item"`
	}{bought[0], bought})
}
