package sandbox

import (
	"net/http"
	"slices"
	"time"
)

// The statuses of a billing request, besides pending, cancelled and expired.
const (
	accepted = "accepted"
	rejected = "rejected"
	revoked  = "revoked"
)

const (
	billingRequestLife = 12 * time.Hour
	// endedRequestLife is how long a cancelled, expired or revoked request stays listed.
	endedRequestLife = 24 * time.Hour
	// billingCallGap is AWS's limit on assigning and on revoking: a burst of 1, then one every two seconds.
	billingCallGap = 2 * time.Second

	ownerRole    = "odcr-owner"
	consumerRole = "unused-reservation-billing-owner"
)

// billingRequest asks a consumer to pay for a reservation's idle slots. A reservation keeps only its latest.
type billingRequest struct {
	consumer, status, message string
	updated                   time.Time
}

func (b *billingRequest) stands() bool {
	return b != nil && (b.status == pending || b.status == accepted)
}

func (b *billingRequest) listed(now time.Time) bool {
	return b.stands() || b.status == rejected || now.Sub(b.updated) < endedRequestLife
}

func (s *Sandbox) requestBilling(r *reservation, consumer string, now time.Time) {
	if r.billing == nil {
		s.billed = append(s.billed, r)
	}
	r.billing = &billingRequest{consumer: consumer, status: pending, updated: now}
}

func (s *Sandbox) setBillingStatus(r *reservation, status string, at time.Time) {
	s.touch(r)
	r.billing.status = status
	r.billing.updated = at
	r.idleBilledTo = ""
	if status == accepted {
		r.idleBilledTo = r.billing.consumer
	}
}

// endBilling cancels a request that is pending, and revokes one that was accepted.
func (s *Sandbox) endBilling(r *reservation, now time.Time) {
	if r.billing.status == pending {
		s.setBillingStatus(r, cancelled, now)
		return
	}
	s.setBillingStatus(r, revoked, now)
}

// settleBilling ends the requests that have waited too long, or whose consumer can no longer be billed.
func (s *Sandbox) settleBilling(now time.Time) {
	for _, r := range s.billed {
		request := r.billing
		expires := request.updated.Add(billingRequestLife)
		if request.status == pending && due(expires, now) {
			s.setBillingStatus(r, expired, expires)
		}
		if !request.stands() || !r.live() {
			continue
		}
		request.message = s.whyNotBillable(r, request.consumer)
		if request.message != "" {
			s.endBilling(r, now)
		}
	}
}

// whyNotBillable is empty if the account can pay for the reservation's idle slots.
func (s *Sandbox) whyNotBillable(r *reservation, account string) string {
	switch {
	case account == r.owner || !s.canUse(r, account):
		return "The Capacity Reservation is not shared with account " + account + "."
	case !s.inOrganization(r.owner, account):
		return "Account " + account + " is not consolidated under the same payer account."
	}
	return ""
}

func (s *Sandbox) takeBillingCall(c *call) error {
	key := c.Account + c.Region + c.Action
	if c.now.Sub(s.lastBillingCall[key]) < billingCallGap {
		return &apiError{http.StatusServiceUnavailable, "RequestLimitExceeded", "Request limit exceeded."}
	}
	s.lastBillingCall[key] = c.now
	return nil
}

// findBillable reads the parameters of the owner's two calls.
func (s *Sandbox) findBillable(c *call) (r *reservation, consumer string, err error) {
	err = s.takeBillingCall(c)
	if err != nil {
		return nil, "", err
	}
	consumer = c.required("UnusedReservationBillingOwnerId")
	if !accountID.MatchString(consumer) {
		c.reject("UnusedReservationBillingOwnerId", "it must be 12 digits")
	}
	r, err = s.findOwn(c, "CapacityReservationId")
	return r, consumer, err
}

func associateBillingOwner(s *Sandbox, c *call) error {
	r, consumer, err := s.findBillable(c)
	switch {
	case err != nil:
		return err
	case r.isBlock:
		return s.refuse("A Capacity Block is paid for in advance, and has no billing to assign.")
	case r.state != active && r.state != scheduled:
		return s.refuse("%s is %s.", r.id, r.state)
	case r.billing.stands():
		return s.refuse("%s already has a billing request that is %s.", r.id, r.billing.status)
	}
	reason := s.whyNotBillable(r, consumer)
	if reason != "" {
		return badValue("%s", reason)
	}
	s.requestBilling(r, consumer, c.now)
	return replyTrue(c)
}

func disassociateBillingOwner(s *Sandbox, c *call) error {
	r, consumer, err := s.findBillable(c)
	if err != nil {
		return err
	}
	if !r.billing.stands() || r.billing.consumer != consumer {
		return s.refuse("%s has no pending or accepted billing request for account %s.", r.id, consumer)
	}
	s.endBilling(r, c.now)
	return replyTrue(c)
}

// answerBillingRequest makes the consumer's two calls.
func answerBillingRequest(status string) action {
	return func(s *Sandbox, c *call) error {
		r, err := s.find(c, "CapacityReservationId")
		if err != nil {
			return err
		}
		waiting := r.billing != nil && r.billing.status == pending && r.billing.consumer == c.Account
		if !waiting {
			return s.refuse("%s has no pending billing request for this account.", r.id)
		}
		s.setBillingStatus(r, status, c.now)
		return replyTrue(c)
	}
}

type billingRequestXML struct {
	ID           string `xml:"capacityReservationId"`
	Owner        string `xml:"requestedBy"`
	Consumer     string `xml:"unusedReservationBillingOwnerId"`
	Status       string `xml:"status"`
	Message      string `xml:"statusMessage,omitempty"`
	Updated      string `xml:"lastUpdateTime"`
	InstanceType string `xml:"capacityReservationInfo>instanceType"`
	Zone         string `xml:"capacityReservationInfo>availabilityZone"`
	ZoneID       string `xml:"capacityReservationInfo>availabilityZoneId"`
	Tenancy      string `xml:"capacityReservationInfo>tenancy"`
}

func describeBillingRequests(s *Sandbox, c *call) error {
	c.required("Role")
	role := c.choice("Role", ownerRole, consumerRole)
	// Each side can filter only by the other.
	otherSide := consumerRole
	if role == consumerRole {
		otherSide = "requested-by"
	}
	wanted := c.filters("status", otherSide)
	ids := c.list("CapacityReservationId")

	var listed []billingRequestXML
	for _, r := range oldestFirst(slices.Clone(s.billed)) {
		request := r.billing
		party := r.owner
		if role == consumerRole {
			party = request.consumer
		}
		isCallers := party == c.Account && r.region == c.Region
		fields := map[string]string{"status": request.status, "requested-by": r.owner, consumerRole: request.consumer}
		if !isCallers || !request.listed(c.now) || !allows(ids, r.id) || !wanted.match(fields, nil) {
			continue
		}
		listed = append(listed, billingRequestXML{
			ID: r.id, Owner: r.owner, Consumer: request.consumer,
			Status: request.status, Message: request.message, Updated: stamp(request.updated),
			InstanceType: r.instanceType, Tenancy: r.tenancy,
			Zone: r.zone.name(r.region, c.Account), ZoneID: r.zone.id(r.region),
		})
	}
	listed, next, err := queryPage(s, c, listed)
	if err != nil {
		return err
	}
	return replyXML(c, struct {
		Requests []billingRequestXML `xml:"capacityReservationBillingRequestSet>item"`
		Next     string              `xml:"nextToken,omitempty"`
	}{listed, next})
}
