package reservation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// Extension takes a block's extensions from one total of days to another.
type Extension struct {
	ID               string
	FromDays, ToDays int
	MaxFee           float64
	Ignored          Ignored
	Timeout          time.Duration
}

type extensionHistory []types.CapacityBlockExtension

// bought is the extensions that are paid for or being paid for.
func (h extensionHistory) bought() extensionHistory {
	return slices.DeleteFunc(slices.Clone(h), func(e types.CapacityBlockExtension) bool {
		return e.CapacityBlockExtensionStatus == types.CapacityBlockExtensionStatusPaymentFailed
	})
}

func (h extensionHistory) days() int {
	hours := 0
	for _, e := range h.bought() {
		hours += number(e.CapacityBlockExtensionDurationHours)
	}
	return hours / 24
}

// fees is nil if no extension is bought, or one has no price in US dollars.
func (h extensionHistory) fees() *float64 {
	if h.days() == 0 {
		return nil
	}
	cents := 0.0
	for _, e := range h.bought() {
		fee, priced := parseFee(e.UpfrontFee)
		if !priced || aws.ToString(e.CurrencyCode) != "USD" {
			return nil
		}
		cents += math.Round(fee * 100)
	}
	return new(cents / 100)
}

func (h extensionHistory) status(offerID string) types.CapacityBlockExtensionStatus {
	if i := slices.IndexFunc(h, func(e types.CapacityBlockExtension) bool {
		return aws.ToString(e.CapacityBlockExtensionOfferingId) == offerID
	}); i >= 0 {
		return h[i].CapacityBlockExtensionStatus
	}
	return ""
}

func (c *Client) extensions(ctx context.Context, id string) (history extensionHistory, err error) {
	pages := ec2.NewDescribeCapacityBlockExtensionHistoryPaginator(c.ec2, &ec2.DescribeCapacityBlockExtensionHistoryInput{CapacityReservationIds: []string{id}})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, awsconfig.Brief(err)
		}
		history = append(history, page.CapacityBlockExtensions...)
	}
	return history, nil
}

// Extended is how many days have been added to a block, by anyone, and what they cost if AWS says.
func (c *Client) Extended(ctx context.Context, id string) (days int, fees *float64, err error) {
	history, err := c.extensions(ctx, id)
	return history.days(), history.fees(), err
}

// Extend buys one extension, unless AWS's history shows that it is already bought.
func (c *Client) Extend(ctx context.Context, e Extension) (Outcome, error) {
	defer c.forget()
	f, err := c.Steady(ctx, Ref{ID: e.ID}, func(f Family) bool { return f.State != Missing })
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Family: f}
	have, fees, err := c.Extended(ctx, e.ID)
	if err != nil {
		return outcome, err
	}
	if have == e.ToDays {
		outcome.ExtensionFees = fees
		return outcome, nil
	}
	if err := e.check(f, have); err != nil {
		return outcome, err
	}
	offerID, err := c.chooseExtension(ctx, f, e)
	if err == nil {
		err = c.buyExtension(ctx, f, e, offerID)
	}
	if err != nil {
		return outcome, err
	}
	var status types.CapacityBlockExtensionStatus
	err = c.clock.Until(ctx, e.Timeout, func() (bool, error) {
		history, err := c.extensions(ctx, e.ID)
		status = history.status(offerID)
		if status != "" {
			outcome.ExtensionFees = history.fees()
		}
		return status != "" && status != types.CapacityBlockExtensionStatusPaymentPending, err
	})
	if status == types.CapacityBlockExtensionStatusPaymentFailed {
		return outcome, errors.Join(Problemf("extension_days", "The extension's payment failed", "%s still ends on %s, and nothing was charged. Check the account's payment method, and apply again.", f.ID, stamp(f.End)),
			c.unmarkExtension(ctx, f.ID))
	}
	if err == nil {
		_, err = c.await(ctx, Ref{ID: f.ID}, lagLimit, func(now Family) bool { return now.End.After(f.End) })
	}
	if status == types.CapacityBlockExtensionStatusPaymentSucceeded {
		outcome.End = f.End.Add(time.Duration(e.ToDays-e.FromDays) * day)
	}
	if err != nil {
		outcome.warn("Extended, but not seen to be paid", "AWS accepted the extension of %s, and the wait ended: %v. Its end moves only once the payment succeeds; the next plan shows how it stands.", f.ID, err)
	}
	return outcome, nil
}

func (e Extension) check(f Family, have int) error {
	reached, underWay := recentMarker(f.Tags[TagExtending], f.At)
	switch lead := time.Duration(catalog.Block.MaxExtensionLeadDays) * day; {
	case have != e.FromDays:
		return Problemf("extension_days", "The block has changed since the plan", "The plan took %s to have %d days of extensions, and it has %d. Nothing was bought. Plan again.", f.ID, e.FromDays, have)
	case underWay && reached > have:
		return Problemf("extension_days", "An extension may already be bought", "An earlier run set out to extend %s, and AWS's history does not show the result yet. Nothing was bought now. Apply again in %.0f minutes.", f.ID, unsettledFor.Minutes())
	case f.State != Active && f.State != Scheduled:
		return Problemf("extension_days", "The block cannot be extended", "%s is %s, and AWS extends only a scheduled or active block. Nothing was bought.", f.ID, f.State)
	case f.End.Sub(f.At) > lead:
		if err := e.Ignored.breach(LeadTime, "extension_days", "A block can be extended from %d days before its end, which is %s.", catalog.Block.MaxExtensionLeadDays, stamp(f.End.Add(-lead))); err != nil {
			return err
		}
	}
	return e.Ignored.CheckDuration("extension_days", e.ToDays-e.FromDays)
}

func (c *Client) chooseExtension(ctx context.Context, f Family, e Extension) (string, error) {
	hours := (e.ToDays - e.FromDays) * 24
	pages := ec2.NewDescribeCapacityBlockExtensionOfferingsPaginator(c.ec2, &ec2.DescribeCapacityBlockExtensionOfferingsInput{
		CapacityReservationId: &f.ID, CapacityBlockExtensionDurationHours: new(int32(hours)),
	})
	var cheapest Offer
	for pages.HasMorePages() {
		page, err := searchSlowly(ctx, c, pages.NextPage)
		if err != nil {
			return "", err
		}
		for _, offer := range page.CapacityBlockExtensionOfferings {
			fee, priced := parseFee(offer.UpfrontFee)
			if priced && aws.ToString(offer.CurrencyCode) == "USD" && number(offer.CapacityBlockExtensionDurationHours) == hours && (cheapest.ID == "" || fee < cheapest.Fee) {
				cheapest = Offer{ID: aws.ToString(offer.CapacityBlockExtensionOfferingId), Fee: fee}
			}
		}
	}
	switch {
	case cheapest.ID == "":
		return "", Problemf("extension_days", "No extension is on offer", "AWS has no capacity to keep %s for %d more days. Nothing was bought. Try fewer days, or a new block.", f.ID, hours/24)
	case cheapest.Fee > e.MaxFee:
		return "", Problemf("max_extension_fee", "The extension is over the limit", "%d more days of %s cost $%.2f upfront. The limit is $%.2f. Nothing was bought.", hours/24, f.ID, cheapest.Fee, e.MaxFee)
	}
	return cheapest.ID, nil
}

// buyExtension has no token to rely on, so it leaves a marker for the next run, and sends again only after throttling.
func (c *Client) buyExtension(ctx context.Context, f Family, e Extension, offerID string) error {
	if _, err := c.edit(ctx, f.Reservation, map[string]string{TagExtending: marker(e.ToDays, f.At)}); err != nil {
		return err
	}
	var failure error
	stopped := c.clock.Until(ctx, lagLimit, func() (bool, error) {
		callContext, done := c.forPurchase(ctx)
		defer done()
		_, failure = c.ec2.PurchaseCapacityBlockExtension(callContext, &ec2.PurchaseCapacityBlockExtensionInput{CapacityReservationId: &f.ID, CapacityBlockExtensionOfferingId: &offerID}, once)
		return !awsconfig.Throttled(failure), nil
	})
	if failure == nil {
		return nil
	}
	lingering, cancel := poll.Linger(ctx, interruptGrace)
	defer cancel()
	if stopped != nil || awsconfig.Refused(failure) {
		return errors.Join(fmt.Errorf("nothing was bought: %w", awsconfig.Brief(failure)), c.unmarkExtension(lingering, f.ID))
	}
	if c.clock.Until(lingering, lagLimit, func() (bool, error) {
		history, _ := c.extensions(lingering, f.ID)
		return history.status(offerID) != "", nil
	}) != nil {
		return &UnsureError{Name: f.Name(), Cause: awsconfig.Brief(failure)}
	}
	return nil
}

func (c *Client) unmarkExtension(ctx context.Context, id string) error {
	return c.Retag(ctx, id, map[string]string{TagExtending: ""}, nil)
}
