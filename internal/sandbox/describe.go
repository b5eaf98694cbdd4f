package sandbox

import (
	"maps"
	"slices"
	"strconv"
	"time"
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
	Outpost          string          `xml:"outpostArn,omitempty"`
	BlockID          string          `xml:"capacityBlockId,omitempty"`
	Adjustment       string          `xml:"adjustmentStatus,omitempty"`
	Adjusting        *adjustmentXML  `xml:"adjustmentDetails"`
	Delivery         string          `xml:"deliveryPreference,omitempty"`
	Commitment       *commitmentXML  `xml:"commitmentInfo"`
	Interruptible    bool            `xml:"interruptible"`
	Lender           *lenderXML      `xml:"interruptionInfo"`
	ZeroSize         string          `xml:"zeroSizePreference,omitempty"`
	Loan             *loanXML        `xml:"interruptibleCapacityAllocation"`
	IdleBilledTo     string          `xml:"unusedReservationBillingOwnerId,omitempty"`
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
	Count    int    `xml:"instanceCount"`
	Target   int    `xml:"targetInstanceCount"`
	Status   string `xml:"status"`
	ID       string `xml:"interruptibleCapacityReservationId"`
	ZeroSize string `xml:"zeroSizePreference"`
}

type allocationXML struct {
	Type  string `xml:"allocationType"`
	Count int    `xml:"count"`
}

func endType(end time.Time) string {
	if end.IsZero() {
		return "unlimited"
	}
	return "limited"
}

// render describes a reservation as the caller sees it.
func (s *Sandbox) render(c *call, f *facts) reservationXML {
	x := reservationXML{
		ID: f.id, ARN: f.arn(), Owner: f.owner, State: f.state, Type: "default", BlockID: f.blockID(),
		Zone: f.zone.name(f.region, c.Account), ZoneID: f.zone.id(f.region),
		InstanceType: f.instanceType, Platform: f.platform, Tenancy: f.tenancy, Match: f.match,
		PlacementGroup: f.placementGroup, Outpost: f.outpost,
		EBSOptimized: f.ebsOptimized, EphemeralStorage: f.ephemeralStorage,
		Total: f.total, Available: f.free(),
		Created: stamp(f.created), Start: stamp(f.start), OriginalStart: stamp(f.originalStart),
		End: stamp(f.end), EndType: endType(f.end),
		Adjustment: f.adjustment, Adjusting: f.adjustmentDetails(),
		IdleBilledTo: f.idleBilledTo, Tags: tagsXML(f.tags[c.Account]),
	}
	if f.isBlock {
		x.Type = "capacity-block"
	}
	if f.futureDated() {
		x.Delivery = "incremental"
		x.Commitment = &commitmentXML{
			Count: f.wanted, Duration: int(f.commitment.Seconds()), End: stamp(f.commitmentEnd),
		}
	}
	if f.used > 0 {
		x.Allocations = []allocationXML{{Type: "used", Count: f.used}}
	}
	if f.isLoan() {
		x.Interruptible = true
		x.Lender = &lenderXML{Source: f.lender}
		x.ZeroSize = f.zeroSize
	}
	if f.loanID != "" && c.Account == f.owner {
		x.Loan = &loanXML{Count: f.lent, Target: f.lent, Status: f.loanStatus, ID: f.loanID, ZeroSize: f.loanZeroSize}
	}
	if s.otherwise(LoanStaysInTotal) {
		x.Total += f.lent
	}
	if !f.live() && s.otherwise(EndedShowNoCount) {
		x.Total = 0
		x.Available = 0
	}
	return x
}

// filterFields gives what each filter of DescribeCapacityReservations compares, besides tags.
func (f *facts) filterFields(account string) map[string]string {
	return map[string]string{
		"availability-zone":       f.zone.name(f.region, account),
		"end-date":                stamp(f.end),
		"end-date-type":           endType(f.end),
		"instance-match-criteria": f.match,
		"instance-platform":       f.platform,
		"instance-type":           f.instanceType,
		"interruptible":           strconv.FormatBool(f.isLoan()),
		"outpost-arn":             f.outpost,
		"owner-id":                f.owner,
		"placement-group-arn":     f.placementGroup,
		"start-date":              stamp(f.start),
		"state":                   f.state,
		"tenancy":                 f.tenancy,
	}
}

var reservationFilters = slices.Collect(maps.Keys(new(facts).filterFields(DefaultAccount)))

func describeReservations(s *Sandbox, c *call) error {
	ids := c.list("CapacityReservationId")
	wanted := c.filters(reservationFilters...)
	c.Whole = len(ids) == 0 && len(wanted) == 0
	if len(ids) > 0 && c.form.Has("MaxResults") {
		return badCombination("The parameter CapacityReservationIds cannot be used with the parameter MaxResults.")
	}
	// The pages of one listing lag alike.
	if !c.form.Has("NextToken") {
		s.reads++
	}

	var matching []*facts
	for _, r := range s.candidates(c.Account, ids, wanted) {
		if !s.listable(c, r) {
			continue
		}
		shown := s.shown(r)
		if len(wanted) == 0 || wanted.match(shown.filterFields(c.Account), shown.tags[c.Account]) {
			matching = append(matching, shown)
			s.markSeen(r, shown)
		}
	}
	for _, id := range ids {
		if !s.listable(c, s.index.byID[id]) && !s.otherwise(UnknownIDListsNothing) {
			return notFound(id)
		}
	}

	onPage, next, err := queryPage(s, c, matching)
	if err != nil {
		return err
	}
	var listed []reservationXML
	for _, f := range onPage {
		listed = append(listed, s.render(c, f))
	}
	c.Listed = len(listed)
	return replyXML(c, struct {
		Reservations []reservationXML `xml:"capacityReservationSet>item"`
		Next         string           `xml:"nextToken,omitempty"`
	}{listed, next})
}

func (s *Sandbox) listable(c *call, r *reservation) bool {
	return r != nil && s.shown(r) != nil && s.visible(c, r)
}
