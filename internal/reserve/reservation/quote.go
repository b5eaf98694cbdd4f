package reservation

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// quoteCancellation returns a quote within the limit, or nil where AWS has nothing to quote for.
func (c *Client) quoteCancellation(ctx context.Context, f Family, maxChargeHours int) (*string, error) {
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

// acceptable returns the ID of a quote whose charge is within the limit.
func acceptable(quote types.CapacityReservationCancellationQuote, f Family, maxChargeHours int) (*string, error) {
	id := quote.CapacityReservationCancellationQuoteId
	hours, instanceHours := 0, 0
	priced := len(quote.CancellationTerms) > 0
	for _, terms := range quote.CancellationTerms {
		priced = priced && terms.ChargeCommitmentDurationHours != nil
		charged := int(aws.ToInt64(terms.ChargeCommitmentDurationHours))
		hours += charged
		instanceHours += charged * number(terms.CommittedInstanceCount)
	}
	charge := fmt.Sprintf("charges %d hours (%d instance-hours of %s, at the On-Demand rate)", hours, instanceHours, f.InstanceType)
	if !priced && !f.freeToCancel() {
		hours = int(f.Commitment.Hours())
		charge = fmt.Sprintf("does not say what it charges, which could be up to the whole commitment of %d hours", hours)
	}
	if hours <= maxChargeHours {
		return id, nil
	}
	return nil, Problemf("", "Cancelling would be charged",
		"AWS's quote %[1]s for %[2]s %[3]s. The limit is %[4]d. Nothing was cancelled.\n\n"+
			"To accept that, keep the resource, set max_cancellation_charge_hours = %[5]d and apply. "+
			"Then destroy it: a destroy sees only what was last applied. For a deposed request, accept the quote yourself:\n\n"+
			"  aws ec2 cancel-capacity-reservation --region %[6]s --capacity-reservation-id %[2]s "+
			"--quote-id %[1]s --apply-cancellation-charges commitment-wind-down",
		aws.ToString(id), f.ID, charge, maxChargeHours, hours, f.Region)
}

// freeToCancel is true of a request that is far enough from its first start date for AWS to charge nothing.
func (f Family) freeToCancel() bool {
	return f.Standing(f.Count()).freeToCancel(f.At)
}

func (s Standing) freeToCancel(now time.Time) bool {
	start := s.Start
	if !s.OriginalStart.IsZero() {
		start = s.OriginalStart
	}
	return s.State == Scheduled && start.Sub(now) >= time.Duration(catalog.Future.AdvisedLeadDays)*day
}

// needsQuote is true of a request that AWS cancels only by a quote, which may have a charge.
func (s Standing) needsQuote() bool {
	approved := s.Kind == Future && s.State == Scheduled
	committed := s.State == Active && s.Committed > 0
	return approved || committed || s.QuoteFound
}

// mayComeToNeedQuote is true of a request that is free to cancel only until AWS approves or delivers it.
func (s Standing) mayComeToNeedQuote() bool {
	return s.Undelivered() && !s.needsQuote()
}
