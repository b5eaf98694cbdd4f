package reservation

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// Kind is how a reservation came to be.
type Kind string

// The kinds.
const (
	Immediate Kind = "immediate"
	Future    Kind = "future"
	Block     Kind = "block"
	Loan      Kind = "loan"
	// Fill is a fill as a whole, in a decision. Each of its reservations is Immediate.
	Fill Kind = "fill"
)

// State is AWS's state of a reservation, or Missing. AWS may add others.
type State string

// The states.
const (
	Pending        State = "pending"
	Assessing      State = "assessing"
	Scheduled      State = "scheduled"
	Delayed        State = "delayed"
	PaymentPending State = "payment-pending"
	Active         State = "active"
	Unavailable    State = "unavailable"
	Cancelling     State = "cancelling"
	Unsupported    State = "unsupported"
	Failed         State = "failed"
	PaymentFailed  State = "payment-failed"
	Expired        State = "expired"
	Cancelled      State = "cancelled"
	// Missing is a reservation that AWS no longer lists.
	Missing State = "missing"
)

// Unpaid is true of the endings that cost nothing.
func (s State) Unpaid() bool { return s == Unsupported || s == Failed || s == PaymentFailed }

// Ended is true once nothing more will be billed.
func (s State) Ended() bool {
	return s.Unpaid() || slices.Contains([]State{Expired, Cancelled, Missing}, s)
}

// Live is true while it holds capacity, or is going to.
func (s State) Live() bool { return !s.Ended() && s != Cancelling }

// Shape is what cannot change about a reservation.
type Shape struct {
	InstanceType, Platform, Tenancy string
	Zone, ZoneID                    string
	PlacementGroup, Outpost         string
	EBSOptimized                    bool
}

// Reservation is what AWS says of a reservation of any kind.
type Reservation struct {
	Shape
	ID, ARN, Owner, Region string
	Kind                   Kind
	State                  State
	Match                  string
	// Total is 0 until a request or a block is delivered. Requested is its size till then.
	Total, Available, Requested int

	Created, Start, End time.Time
	OriginalStart       time.Time
	Commitment          time.Duration
	CommitmentEnd       time.Time
	// Adjustment is the status of the latest postponement.
	Adjustment string

	// BlockID is set on an UltraServer's block, and perhaps on others.
	BlockID, FleetID string
	// LenderID is set on a Loan, and LoanID and Lent on its source.
	LenderID, LoanID string
	Lent             int
	LoanSettled      bool

	// IdleBilledTo is the consumer that has accepted the bill for idle slots. It is empty while the owner pays.
	IdleBilledTo string

	Tags map[string]string
	// TagSpellings are for writing Tags back.
	TagSpellings TagSpellings
}

// Size is how many instances it has, or will have on delivery.
func (r Reservation) Size() int {
	if r.Total == 0 && (r.State != Active || r.Kind == Block) {
		return r.Requested
	}
	return r.Total
}

// Used is how many instances run in it.
func (r Reservation) Used() int {
	if r.State != Active {
		return 0
	}
	return r.Total - r.Available
}

// Name is empty for a reservation that this provider does not manage.
func (r Reservation) Name() string { return r.Tags[TagName] }

// FillID is empty for a reservation that is no part of a fill.
func (r Reservation) FillID() string { return r.Tags[TagFill] }

// PurchaseID is the ID of the resource that manages it.
func (r Reservation) PurchaseID() string { return cmp.Or(r.FillID(), r.ID) }

// SourceID is the reservation that a slice or a loan came from.
func (r Reservation) SourceID() string {
	if r.LenderID != "" {
		return r.LenderID
	}
	return r.Tags[TagSource]
}

// InCommitment reports whether a future-dated reservation is still bound.
func (r Reservation) InCommitment(now time.Time) bool { return r.CommitmentEnd.After(now) }

func (c *Client) convert(in types.CapacityReservation) Reservation {
	r := Reservation{
		Shape: Shape{
			InstanceType: aws.ToString(in.InstanceType), Platform: string(in.InstancePlatform), Tenancy: string(in.Tenancy),
			Zone: aws.ToString(in.AvailabilityZone), ZoneID: aws.ToString(in.AvailabilityZoneId),
			PlacementGroup: aws.ToString(in.PlacementGroupArn), EBSOptimized: aws.ToBool(in.EbsOptimized),
			Outpost: aws.ToString(in.OutpostArn),
		},
		ID: aws.ToString(in.CapacityReservationId), ARN: aws.ToString(in.CapacityReservationArn), Owner: aws.ToString(in.OwnerId), Region: c.Region,
		Kind: Immediate, State: State(in.State), Match: string(in.InstanceMatchCriteria),
		Total: number(in.TotalInstanceCount), Available: number(in.AvailableInstanceCount),
		Created: aws.ToTime(in.CreateDate), Start: aws.ToTime(in.StartDate), End: aws.ToTime(in.EndDate), OriginalStart: aws.ToTime(in.OriginalStartDate),
		Adjustment: string(in.AdjustmentStatus), BlockID: aws.ToString(in.CapacityBlockId), FleetID: aws.ToString(in.CapacityReservationFleetId),
		Tags: map[string]string{},
	}
	if payer := aws.ToString(in.UnusedReservationBillingOwnerId); payer != r.Owner {
		r.IdleBilledTo = payer
	}
	if in.EndDateType == types.EndDateTypeUnlimited {
		r.End = time.Time{}
	}
	for _, tag := range in.Tags {
		r.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	r.Tags, r.TagSpellings = ComposeTags(r.Tags)
	r.Requested, _ = strconv.Atoi(r.Tags[tagRequested])
	if info := in.CommitmentInfo; info != nil {
		r.Commitment, r.CommitmentEnd = time.Duration(aws.ToInt64(info.CommitmentDuration))*time.Second, aws.ToTime(info.CommitmentEndDate)
		if committed := number(info.CommittedInstanceCount); committed > 0 {
			r.Requested = committed
		}
	}
	switch {
	case in.ReservationType == types.CapacityReservationTypeCapacityBlock:
		r.Kind = Block
	case aws.ToBool(in.Interruptible):
		r.Kind = Loan
	case in.CommitmentInfo != nil, r.State == Assessing, r.State == Scheduled, r.State == Delayed, r.State == Unsupported:
		r.Kind = Future
	}
	if in.InterruptionInfo != nil {
		r.LenderID = aws.ToString(in.InterruptionInfo.SourceCapacityReservationId)
	}
	if loan := in.InterruptibleCapacityAllocation; loan != nil && loan.Status != "canceled" && loan.Status != "failed" {
		r.LoanID, r.Lent = aws.ToString(loan.InterruptibleCapacityReservationId), max(number(loan.InstanceCount), number(loan.TargetInstanceCount))
		r.LoanSettled = loan.Status == "active"
	}
	return r
}

func number(value *int32) int { return int(aws.ToInt32(value)) }

func optionalText(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func optionalTime(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return &at
}

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }
