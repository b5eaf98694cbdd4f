package sandbox

import (
	"slices"
	"time"
)

type extension struct {
	offer
	offerID, status string
	bought          time.Time
	seen            bool
}

type extensionXML struct {
	Reservation  string `xml:"capacityReservationId,omitempty"`
	OfferID      string `xml:"capacityBlockExtensionOfferingId"`
	InstanceType string `xml:"instanceType"`
	Count        int    `xml:"instanceCount"`
	Hours        int    `xml:"capacityBlockExtensionDurationHours"`
	Start        string `xml:"capacityBlockExtensionStartDate"`
	End          string `xml:"capacityBlockExtensionEndDate"`
	Status       string `xml:"capacityBlockExtensionStatus,omitempty"`
	Bought       string `xml:"capacityBlockExtensionPurchaseDate,omitempty"`
	Fee          string `xml:"upfrontFee"`
	Currency     string `xml:"currencyCode"`
}

func (e *extension) render() extensionXML {
	return extensionXML{
		Reservation: e.extends.id, OfferID: e.offerID, InstanceType: e.instanceType, Count: e.count,
		Hours: int(e.end.Sub(e.start).Hours()), Start: stamp(e.start), End: stamp(e.end),
		Status: e.status, Bought: stamp(e.bought), Fee: dollars(e.fee), Currency: "USD",
	}
}

func (s *Sandbox) checkExtendable(c *call, r *reservation) error {
	left := r.end.Sub(c.now)
	paid := r.state == active || r.state == scheduled
	switch {
	case !r.isBlock || !paid:
		return s.refuse("Only an active or scheduled Capacity Block can be extended.")
	case left > 57*day || left < time.Hour:
		return s.refuse("A Capacity Block can be extended from 57 days to 1 hour before its end.")
	case slices.ContainsFunc(s.unpaid, func(e *extension) bool { return e.extends == r }):
		return s.refuse("An extension is awaiting payment.")
	}
	return nil
}

func describeExtensionOfferings(s *Sandbox, c *call) error {
	length := c.blockLength("CapacityBlockExtensionDurationHours")
	r, err := s.findOwn(c, "CapacityReservationId")
	if err != nil {
		return err
	}
	if err := s.checkExtendable(c, r); err != nil {
		return err
	}
	if err := s.takeSearch(c); err != nil {
		return err
	}
	o := offer{
		account: c.Account, expires: c.now.Add(offerLife), extends: r,
		instanceType: r.instanceType, count: r.wanted, zone: r.zone,
		start: r.end, end: r.end.Add(length), fee: fee(r.instanceType, r.wanted, length, 1),
	}
	var listed []extensionXML
	if s.checkBlockRoom(c, o) == nil {
		e := extension{offer: o, offerID: s.newID("cbe")}
		s.offers[e.offerID] = o
		listed = append(listed, e.render())
	}
	return replyXML(c, struct {
		Offers []extensionXML `xml:"capacityBlockExtensionOfferingSet>item"`
	}{listed})
}

func purchaseExtension(s *Sandbox, c *call) error {
	o, err := s.findOffer(c, "CapacityBlockExtensionOfferingId")
	if err != nil {
		return err
	}
	if o.extends.id != c.form.Get("CapacityReservationId") {
		return badCombination("The offering is for another reservation.")
	}
	if err := s.checkExtendable(c, o.extends); err != nil {
		return err
	}
	// The block may have been extended since the offer was made.
	length := o.end.Sub(o.start)
	o.start = o.extends.end
	o.end = o.start.Add(length)
	offerID := c.form.Get("CapacityBlockExtensionOfferingId")
	e := &extension{offer: o, offerID: offerID, status: paymentPending, bought: c.now}
	s.extensions = append(s.extensions, e)
	s.unpaid = append(s.unpaid, e)
	s.record(Extension, o.extends, o.count, o.fee)
	return replyXML(c, struct {
		Extensions []extensionXML `xml:"capacityBlockExtensionSet>item"`
	}{[]extensionXML{e.render()}})
}

func (s *Sandbox) settleExtensions(now time.Time) {
	var stillUnpaid []*extension
	for _, e := range s.unpaid {
		switch {
		case !s.paymentDue(e.seen, e.bought, now):
			stillUnpaid = append(stillUnpaid, e)
		case s.behavior.FailPayment:
			e.status = paymentFailed
			s.record(Unpaid, e.extends, e.count, e.fee)
		default:
			e.status = "payment-succeeded"
			s.touch(e.extends)
			e.extends.end = e.end
		}
	}
	s.unpaid = stillUnpaid
}

func describeExtensionHistory(s *Sandbox, c *call) error {
	ids := c.list("CapacityReservationId")
	const (
		byOffer       = "capacity-block-extension-offering-id"
		byStatus      = "capacity-block-extension-status"
		byReservation = "capacity-reservation-id"
	)
	wanted := c.filters(byOffer, byStatus, byReservation)
	var listed []extensionXML
	for _, e := range s.extensions {
		fields := map[string]string{byOffer: e.offerID, byStatus: e.status, byReservation: e.extends.id}
		if c.owns(e.extends) && allows(ids, e.extends.id) && wanted.match(fields, nil) {
			e.seen = true
			listed = append(listed, e.render())
		}
	}
	listed, next, err := queryPage(s, c, listed)
	if err != nil {
		return err
	}
	return replyXML(c, struct {
		Extensions []extensionXML `xml:"capacityBlockExtensionSet>item"`
		Next       string         `xml:"nextToken,omitempty"`
	}{listed, next})
}
