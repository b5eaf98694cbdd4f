package reservation

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Cancel ends a reservation, unless that costs more than maxChargeHours. believedLive says whether its absence would be a surprise.
func (c *Client) Cancel(ctx context.Context, ref Ref, maxChargeHours int, believedLive bool) error {
	defer c.forget()
	f, err := c.Steady(ctx, ref, func(f Family) bool {
		return (f.State != Missing || !believedLive) && len(f.Slices) == 0 && f.LoanID == ""
	})
	if err == nil && f.State == Pending {
		var listing Listing
		listing, err = c.Await(ctx, 5*lagLimit, func(l Listing) bool { return l.Find(ref.ID).State != Pending })
		f = listing.Family(ref)
	}
	switch {
	case err != nil:
		return err
	case len(f.Slices) > 0:
		return Problemf("", "The reservation still has slices", "%s would go on being billed with nothing to manage them. Nothing was cancelled.\n\nDestroy the capacity_topology of %s first.", strings.Join(f.SliceIDs(), ", "), f.ID)
	case !f.State.Live() && f.State != Missing:
		return nil
	case f.LoanID != "":
		return Problemf("", "The reservation is still lent", "Its slots are lent as %s. Nothing was cancelled.\n\nDestroy the capacity_loan of %s first.", f.LoanID, f.ID)
	}
	// One that is not listed may only be lagging, so AWS is asked all the same. Without a quote, that cannot cost.
	input := &ec2.CancelCapacityReservationInput{CapacityReservationId: &ref.ID}
	if f.State == Scheduled || f.State == Active && f.InCommitment(f.At) {
		if input.QuoteId, err = c.quoteCancellation(ctx, f, maxChargeHours); err != nil {
			return err
		}
	}
	if input.QuoteId != nil {
		input.ApplyCancellationCharges = types.ApplyCancellationChargesCommitmentWindDown
	}
	_, err = c.ec2.CancelCapacityReservation(ctx, input)
	if f.State == Missing && (strings.HasSuffix(awsconfig.Code(err), ".NotFound") || !believedLive && awsconfig.Refused(err)) {
		return nil
	}
	// After an error it may still be cancelled, if only the reply was lost.
	limit := lagLimit
	if err != nil {
		limit = doubtLimit
	}
	_, unseen := c.Await(ctx, limit, func(l Listing) bool { state := l.Find(ref.ID).State; return !state.Live() && state != Missing })
	if err != nil && unseen != nil {
		return fmt.Errorf("%s (%s) was not seen to be cancelled: %w", ref.ID, f.State, awsconfig.Brief(err))
	}
	c.release(f.Reservation)
	return nil
}

// quoteCancellation returns a quote within the limit, or nil where AWS has nothing to quote for.
func (c *Client) quoteCancellation(ctx context.Context, f Family, maxChargeHours int) (*string, error) {
	if used := f.Total - f.Available; f.State == Active && used > 0 {
		return nil, Problemf("", "Instances are running in it", "AWS cancels a committed reservation only when it is empty, and %s has %d running. Nothing was cancelled. Stop them first.", f.ID, used)
	}
	reply, err := c.ec2.CreateCapacityReservationCancellationQuote(ctx, &ec2.CreateCapacityReservationCancellationQuoteInput{CapacityReservationId: &f.ID})
	if awsconfig.Refused(err) && awsconfig.Code(err) != "UnauthorizedOperation" {
		return nil, nil
	}
	if err != nil || reply.CapacityReservationCancellationQuote == nil {
		return nil, awsconfig.Brief(err)
	}
	quote := *reply.CapacityReservationCancellationQuote
	id := aws.ToString(quote.CapacityReservationCancellationQuoteId)
	err = c.clock.Until(ctx, lagLimit, func() (bool, error) {
		if quote.QuoteState == "pending" {
			listed, err := c.ec2.DescribeCapacityReservationCancellationQuotes(ctx, &ec2.DescribeCapacityReservationCancellationQuotesInput{CapacityReservationCancellationQuoteIds: []string{id}})
			if err != nil && !strings.HasSuffix(awsconfig.Code(err), "NotFound") {
				return false, awsconfig.Brief(err)
			}
			if err == nil && len(listed.CapacityReservationCancellationQuotes) == 1 {
				quote = listed.CapacityReservationCancellationQuotes[0]
			}
		}
		return quote.QuoteState != "pending", nil
	})
	if err != nil {
		return nil, fmt.Errorf("the cancellation quote %s did not become ready, and nothing was cancelled: %w", id, err)
	}
	return acceptable(quote, f, maxChargeHours)
}

func acceptable(quote types.CapacityReservationCancellationQuote, f Family, maxChargeHours int) (*string, error) {
	hours, instanceHours := 0, 0
	for _, terms := range quote.CancellationTerms {
		if terms.ChargeCommitmentDurationHours == nil {
			return nil, nil
		}
		hours += int(*terms.ChargeCommitmentDurationHours)
		instanceHours += int(*terms.ChargeCommitmentDurationHours) * number(terms.CommittedInstanceCount)
	}
	if len(quote.CancellationTerms) == 0 {
		return nil, nil
	}
	if hours > maxChargeHours {
		return nil, Problemf("", "Cancelling would be charged",
			"AWS's quote %s for %s charges %d hours (%d instance-hours of %s, at the On-Demand rate). The limit is %d. Nothing was cancelled.\n\n"+
				"To accept that, keep the resource, set max_cancellation_charge_hours = %[3]d and apply. Then destroy it: a destroy sees only what was last applied.",
			aws.ToString(quote.CapacityReservationCancellationQuoteId), f.ID, hours, instanceHours, f.InstanceType, maxChargeHours)
	}
	return quote.CapacityReservationCancellationQuoteId, nil
}
