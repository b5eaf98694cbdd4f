package sandbox

import (
	"slices"
	"strconv"
)

type reservationXML struct {
	ID               string          `xml:"capacityReservationId"`
	ARN              string          `xml:"capacityReservationArn"`
	Owner            string          `xml:"ownerId"`
	Zone             string          `xml:"availabilityZone"`
	ZoneID           string          `xml:"availabilityZoneId"`
	InstanceType     string          `xml:"instanceType"`
	Platform         string          `xml:"instancePlatform"`
	Tenancy          string          `xml:"tenancy"`
	Total            int             `xml:"totalInstanceCount"`
	Available        int             `xml:"availableInstanceCount"`
	EBSOptimized     bool            `xml:"ebsOptimized"`
	EphemeralStorage bool            `xml:"ephemeralStorage"`
	State            string          `xml:"state"`
	Match            string          `xml:"instanceMatchCriteria"`
	Type             string          `xml:"reservationType"`
	Created          string          `xml:"createDate"`
	Start            string          `xml:"startDate"`
	OriginalStart    string          `xml:"originalStartDate,omitempty"`
	End              string          `xml:"endDate,omitempty"`
	EndType          string          `xml:"endDateType"`
	PlacementGroup   string          `xml:"placementGroupArn,omitempty"`
	BlockID          string          `xml:"capacityBlockId,omitempty"`
	Adjustment       string          `xml:"adjustmentStatus,omitempty"`
	Delivery         string          `xml:"deliveryPreference,omitempty"`
	Commitment       *commitmentXML  `xml:"commitmentInfo"`
	Interruptible    bool            `xml:"interruptible"`
	Lender           *lenderXML      `xml:"interruptionInfo"`
	Loan             *loanXML        `xml:"interruptibleCapacityAllocation"`
	Allocations      []allocationXML `xml:"capacityAllocationSet>item"`
	Tags             []tagXML        `xml:"tagSet>item"`
}

type commitmentXML struct {
	Count    int    `xml:"committedInstanceCount"`
	Duration int    `xml:"commitmentDuration"`
	End      string `xml:"commitmentEndDate,omitempty"`
}

type lenderXML struct {
	Source string `xml:"sourceCapacityReservationId"`
}

type loanXML struct {
	Count  int    `xml:"instanceCount"`
	Target int    `xml:"targetInstanceCount"`
	Status string `xml:"status"`
	ID     string `xml:"interruptibleCapacityReservationId"`
}

type allocationXML struct {
	Type  string `xml:"allocationType"`
	Count int    `xml:"count"`
}

func (s *Sandbox) render(c *call, f *facts) reservationXML {
	x := reservationXML{
		ID: f.id, ARN: f.arn(), Owner: f.owner, Zone: f.zone.name(f.region, c.Account), ZoneID: f.zone.id(f.region),
		InstanceType: f.instanceType, Platform: f.platform, Tenancy: f.tenancy, Total: f.total, Available: f.free(),
		EBSOptimized: f.ebsOptimized, EphemeralStorage: f.ephemeralStorage, State: f.state, Match: f.match, Type: "default",
		Created: stamp(f.created), Start: stamp(f.start), OriginalStart: stamp(f.originalStart), End: stamp(f.end), EndType: "unlimited",
		PlacementGroup: f.placementGroup, BlockID: f.blockID(), Adjustment: f.adjustment, Tags: tagsXML(f.tags[c.Account]),
	}
	if !f.end.IsZero() {
		x.EndType = "limited"
	}
	if f.isBlock {
		x.Type = "capacity-block"
	}
	if f.commitment > 0 {
		x.Delivery, x.Commitment = "incremental", &commitmentXML{f.wanted, int(f.commitment.Seconds()), stamp(f.commitmentEnd)}
	}
	if f.used > 0 {
		x.Allocations = []allocationXML{{"used", f.used}}
	}
	if f.lender != "" {
		x.Interruptible, x.Lender = true, &lenderXML{f.lender}
	}
	if f.loanID != "" && c.Account == f.owner {
		x.Loan = &loanXML{f.lent, f.lent, f.loanStatus, f.loanID}
	}
	if s.otherwise(LoanStaysInTotal) {
		x.Total += f.lent
	}
	return x
}

func describeReservations(s *Sandbox, c *call) error {
	ids := c.list("CapacityReservationId")
	wanted := c.filters("instance-type", "owner-id", "instance-platform", "availability-zone", "tenancy", "state", "end-date-type", "instance-match-criteria", "interruptible")
	if len(ids) > 0 && c.form.Has("MaxResults") {
		return invalid("InvalidParameterCombination", "The parameter CapacityReservationIds cannot be used with the parameter MaxResults.")
	}
	// The pages of one listing lag alike.
	if !c.form.Has("NextToken") {
		s.reads++
	}
	var listed []reservationXML
	unseen := slices.Clone(ids)
	for _, r := range s.reservations {
		shown := &r.facts
		if s.reads <= r.staleUntil {
			shown = r.stale
		}
		if shown == nil || len(ids) > 0 && !slices.Contains(ids, r.id) || !s.visible(c, r) {
			continue
		}
		unseen = slices.DeleteFunc(unseen, func(id string) bool { return id == r.id })
		x := s.render(c, shown)
		if wanted.match(map[string]string{
			"instance-type": x.InstanceType, "owner-id": x.Owner, "instance-platform": x.Platform, "availability-zone": x.Zone, "tenancy": x.Tenancy,
			"state": x.State, "end-date-type": x.EndType, "instance-match-criteria": x.Match, "interruptible": strconv.FormatBool(x.Interruptible),
		}, shown.tags[c.Account]) {
			listed, r.seen = append(listed, x), true
		}
	}
	if len(unseen) > 0 && !s.otherwise(UnknownIDListsNothing) {
		return notFound(unseen[0])
	}
	listed, next, err := queryPage(s, c, listed)
	if err != nil {
		return err
	}
	return replyXML(c, struct {
		Reservations []reservationXML `xml:"capacityReservationSet>item"`
		Next         string           `xml:"nextToken,omitempty"`
	}{listed, next})
}
