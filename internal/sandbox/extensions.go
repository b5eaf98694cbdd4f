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
	return extensionXML{e.extends.id, e.offerID, e.instanceType, e.count, int(e.end.Sub(e.start).Hours()), stamp(e.start), stamp(e.end), e.status, stamp(e.bought), dollars(e.fee), "USD"}
}

func (s *Sandbox) checkExtendable(c *call, r *reservation) error {
	left := r.end.Sub(c.now)
	switch {
	case !r.isBlock || r.state != active && r.state != scheduled:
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
	if err == nil {
		err = s.checkExtendable(c, r)
	}
	if err == nil {
		err = s.takeSearch(c)
	}
	if err != nil {
		return err
	}
	o := offer{
		account: c.Account, expires: c.now.Add(offerLife), extends: r, instanceType: r.instanceType, count: r.wanted, zone: r.zone,
		start: r.end, end: r.end.Add(length), fee: fee(r.instanceType, r.wanted, length, 1),
	}
	var listed []extensionXML
	if s.checkBlockRoom(c, o) == nil {
		e := extension{offer: o, offerID: s.newID("cbe")}
		s.offers[e.offerID], listed = o, []extensionXML{e.render()}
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
		return invalid("InvalidParameterCombination", "The offering is for another reservation.")
	}
	if err := s.checkExtendable(c, o.extends); err != nil {
		return err
	}
	o.start, o.end = o.extends.end, o.extends.end.Add(o.end.Sub(o.start))
	e := &extension{offer: o, offerID: c.form.Get("CapacityBlockExtensionOfferingId"), status: paymentPending, bought: c.now}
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
	var listed []extensionXML
	for _, e := range s.extensions {
		if e.account == c.Account && e.extends.region == c.Region && (len(ids) == 0 || slices.Contains(ids, e.extends.id)) {
			listed, e.seen = append(listed, e.render()), true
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
