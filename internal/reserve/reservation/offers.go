package reservation

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// AWS allows a burst of 10 searches, then 0.15 a second.
const (
	searchesPerSecond = 0.14
	searchBurst       = 9
	searchRefill      = 7 * time.Second
)

// Search is the shape of a block.
type Search struct {
	// With an UltraServer type, the search is for one UltraServer, and InstanceType and Count follow from it.
	UltraServer, InstanceType string
	Count, Days               int
	// Each of these is zero for no limit.
	EarliestStart, LatestStart, LatestEnd time.Time
	// Zone may be empty for any.
	Zone    string
	Ignored Ignored
}

func (s Search) length() time.Duration { return time.Duration(s.Days) * day }

// Offer is a block for sale. Its ID is new at every search.
type Offer struct {
	ID, InstanceType, Zone string
	Count                  int
	Start, End             time.Time
	Fee                    float64
	Currency               string
	// Segments above 1 mean several reservations in turn, perhaps in different zones.
	Segments int
}

// Hours is the real length, which differs from the one asked for when a block starts at once.
func (o Offer) Hours() float64 { return o.End.Sub(o.Start).Hours() }

// InstanceRate is the fee per instance-hour.
func (o Offer) InstanceRate() float64 { return o.Fee / float64(o.Count) / o.Hours() }

// GPURate is the fee per GPU-hour, if the catalog knows the type.
func (o Offer) GPURate() (float64, bool) {
	shape, _ := catalog.Lookup(o.InstanceType)
	return o.InstanceRate() / shape.GPUs, shape.GPUs > 0
}

// Fits reports whether an offer is one reservation, in dollars, and all that the search asks for.
func (s Search) Fits(o Offer) bool {
	rightSize := s.UltraServer != "" || o.InstanceType == s.InstanceType && o.Count == s.Count
	longEnough := o.End.Sub(o.Start) >= s.length()
	startsInTime := !o.Start.Before(s.EarliestStart) && (s.LatestStart.IsZero() || !o.Start.After(s.LatestStart))
	endsInTime := s.LatestEnd.IsZero() || !o.End.After(s.LatestEnd)
	rightZone := s.Zone == "" || s.Zone == o.Zone
	return rightSize && longEnough && startsInTime && endsInTime && rightZone && o.Segments <= 1 && o.Currency == "USD"
}

func (s Search) describe() string {
	what := instances(s.Count, s.InstanceType)
	if s.UltraServer != "" {
		what = "one " + s.UltraServer
	}
	return what + " for " + days(s.Days)
}

// searchEnd narrows a search to LatestStart, since AWS gives only a few offers and has no such limit of its own.
func (s Search) searchEnd() time.Time {
	if s.LatestStart.IsZero() {
		return s.LatestEnd
	}
	// A block that starts on the same day can be up to a day longer than asked.
	end := s.LatestStart.Add(s.length() + day)
	if !s.LatestEnd.IsZero() && s.LatestEnd.Before(end) {
		return s.LatestEnd
	}
	return end
}

// Offers searches for blocks, and returns the cheapest first.
func (c *Client) Offers(ctx context.Context, s Search) ([]Offer, error) {
	input := &ec2.DescribeCapacityBlockOfferingsInput{
		CapacityDurationHours: new(int32(s.Days * 24)), StartDateRange: optionalTime(s.EarliestStart), EndDateRange: optionalTime(s.searchEnd()),
	}
	if s.EarliestStart.Before(c.clock.Now()) {
		input.StartDateRange = nil
	}
	if s.UltraServer != "" {
		input.UltraserverType, input.UltraserverCount = &s.UltraServer, new(int32(1))
	} else {
		input.InstanceType, input.InstanceCount = &s.InstanceType, new(int32(s.Count))
	}
	var offers []Offer
	for pages := ec2.NewDescribeCapacityBlockOfferingsPaginator(c.ec2, input); pages.HasMorePages(); {
		page, err := searchSlowly(ctx, c, pages.NextPage)
		if err != nil {
			return nil, err
		}
		for _, found := range page.CapacityBlockOfferings {
			if offer, priced := convertOffer(found, s); priced {
				offers = append(offers, offer)
			}
		}
	}
	slices.SortFunc(offers, func(a, b Offer) int { return cmp.Or(cmp.Compare(a.Fee, b.Fee), a.Start.Compare(b.Start)) })
	return offers, nil
}

func convertOffer(in types.CapacityBlockOffering, s Search) (Offer, bool) {
	server := catalog.UltraServers[s.UltraServer]
	offer := Offer{
		ID: aws.ToString(in.CapacityBlockOfferingId), InstanceType: cmp.Or(aws.ToString(in.InstanceType), server.InstanceType), Zone: aws.ToString(in.AvailabilityZone),
		Count: cmp.Or(number(in.InstanceCount), server.Instances, number(in.UltraserverCount)), Start: aws.ToTime(in.StartDate), End: aws.ToTime(in.EndDate),
		Currency: aws.ToString(in.CurrencyCode), Segments: max(1, len(in.CapacityBlockOfferingSegments), number(in.UltraserverCount)),
	}
	var priced bool
	offer.Fee, priced = parseFee(in.UpfrontFee)
	return offer, priced && offer.Count > 0 && offer.End.After(offer.Start)
}

// parseFee fails for what a price limit could not be held against.
func parseFee(text *string) (float64, bool) {
	fee, err := strconv.ParseFloat(aws.ToString(text), 64)
	return fee, err == nil && fee > 0 && !math.IsInf(fee, 0)
}

// searchSlowly keeps within the search limit, and waits once for a limit that another run has used up.
func searchSlowly[Page any](ctx context.Context, c *Client, next func(context.Context, ...func(*ec2.Options)) (Page, error)) (page Page, err error) {
	now := c.clock.Now()
	for _, pause := range []time.Duration{c.searches.ReserveN(now, 1).DelayFrom(now), searchRefill} {
		if err := c.clock.Sleep(ctx, pause); err != nil {
			return page, err
		}
		if page, err = next(ctx); awsconfig.Code(err) != "CapacityBlockDescribeLimitExceeded" {
			return page, awsconfig.Brief(err)
		}
	}
	return page, Problemf("", "AWS refused the search", "AWS gives this answer both for too many searches and for a block quota of 0. It does not mean that no blocks are for sale. Nothing was bought.\n\n"+
		"Wait a minute and try again. If it persists, raise \"Concurrent Capacity Blocks\" for this family in Service Quotas.")
}
