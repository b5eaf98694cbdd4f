package reservation

import (
	"context"
	"math"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// The values of Reservation.Adjustment.
const (
	AdjustmentRequested = "requested"
	adjustmentRejected  = "rejected"
)

// postpone moves a start later, through a quote whose price is added commitment.
func (c *Client) postpone(ctx context.Context, outcome *Outcome, start time.Time, maxAddedDays int) error {
	f := outcome.Family
	if SameTime(f.Start, start) {
		return nil
	}
	quoteID, err := c.quotePostponement(ctx, f, start, maxAddedDays)
	if err != nil {
		return err
	}
	// AWS's sources differ on whether the date is sent again. A quote is good for one use, so trying both is safe.
	accept := ec2.ModifyCapacityReservationInput{QuoteId: &quoteID, AcceptModificationTerms: new(true)}
	if err = c.modify(ctx, f.ID, accept); awsconfig.Refused(err) {
		accept.StartDate = &start
		err = c.modify(ctx, f.ID, accept)
	}
	// After an error the request may still have gone through, if only its reply was lost.
	limit, underWay := lagLimit, false
	if err != nil {
		limit = doubtLimit
	}
	last, waitErr := c.await(ctx, Ref{ID: f.ID}, limit, func(r Family) bool {
		underWay = underWay || r.Adjustment == AdjustmentRequested
		return SameTime(r.Start, start) || r.Adjustment == adjustmentRejected && (underWay || f.Adjustment != adjustmentRejected)
	})
	switch {
	case SameTime(last.Start, start):
		return nil
	case err != nil && !underWay:
		return err
	case waitErr == nil:
		return Problemf("start_date", "AWS declined the postponement", "%s still starts on %s, and its commitment is unchanged. Set start_date back, or try another date.", f.ID, stamp(last.Start))
	}
	outcome.warn("The postponement awaits AWS's answer", "AWS has the request to move %s to %s. If it declines, a later plan shows the old date.", f.ID, stamp(start))
	return nil
}

func (c *Client) quotePostponement(ctx context.Context, f Family, start time.Time, maxAddedDays int) (string, error) {
	reply, err := c.ec2.CreateCapacityReservationDateChangeQuote(ctx, &ec2.CreateCapacityReservationDateChangeQuoteInput{CapacityReservationId: &f.ID, NewStartDate: &start})
	if err != nil {
		return "", awsconfig.Brief(err)
	}
	before, after := f.Commitment, time.Duration(0)
	if before == 0 && !f.CommitmentEnd.IsZero() {
		before = f.CommitmentEnd.Sub(f.Start)
	}
	quote := reply.CapacityReservationModificationQuote
	if quote != nil && quote.ModificationTerms != nil && quote.ModificationTerms.ReservationUpdate != nil {
		terms := quote.ModificationTerms.ReservationUpdate
		after = max(time.Duration(aws.ToInt32(terms.NewCommitmentDuration))*time.Second, aws.ToTime(terms.NewCommitmentEndDate).Sub(start))
	}
	if after <= 0 {
		return "", Problemf("start_date", "The quote has no terms", "AWS's quote for postponing %s does not say what it costs, so it was not accepted. Nothing was changed.", f.ID)
	}
	id := aws.ToString(quote.CapacityReservationModificationQuoteId)
	if added := int(math.Ceil((after - before).Hours() / 24)); added > maxAddedDays {
		return "", Problemf("max_added_commitment_days", "Postponing would lengthen the commitment",
			"AWS's quote %s adds %d days of commitment for %d x %s, to end on %s. The limit is %d. The start was not moved.\n\nTo accept that, set max_added_commitment_days = %[2]d.",
			id, added, f.Size(), f.InstanceType, stamp(start.Add(after)), maxAddedDays)
	}
	return id, nil
}
