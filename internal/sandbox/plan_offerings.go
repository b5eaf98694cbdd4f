package sandbox

import (
	"fmt"
	"slices"
)

type planOfferingsRequest struct {
	PlanTypes, PaymentOptions []string
	Durations                 []int
	Filters                   []struct {
		Name   string
		Values []string
	}
	NextToken string
}

type planPropertyJSON struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type planOfferingJSON struct {
	ID         string             `json:"offeringId"`
	Type       string             `json:"planType"`
	Payment    string             `json:"paymentOption"`
	Seconds    int                `json:"durationSeconds"`
	Currency   string             `json:"currency"`
	Properties []planPropertyJSON `json:"properties"`
}

type planOfferingsReply struct {
	Results []planOfferingJSON `json:"searchResults"`
	Next    string             `json:"nextToken,omitempty"`
}

// madeUpPlanOfferings has an EC2 Instance plan for whichever region and family are asked for.
func madeUpPlanOfferings(in planOfferingsRequest) (offerings []planOfferingJSON) {
	properties := map[string][]planPropertyJSON{}
	for _, filter := range in.Filters {
		if len(filter.Values) > 0 {
			property := planPropertyJSON{Name: filter.Name, Value: filter.Values[0]}
			properties["EC2Instance"] = append(properties["EC2Instance"], property)
		}
	}
	for _, planType := range []string{"Compute", "EC2Instance"} {
		for _, payment := range []string{"No Upfront", "Partial Upfront", "All Upfront"} {
			for _, years := range []int{1, 3} {
				offerings = append(offerings, planOfferingJSON{
					ID:         fmt.Sprintf("00000000-0000-4000-8000-%012d", len(offerings)),
					Type:       planType,
					Payment:    payment,
					Seconds:    years * int(year.Seconds()),
					Currency:   "USD",
					Properties: properties[planType],
				})
			}
		}
	}
	return offerings
}

func ruledOut[T comparable](asked []T, value T) bool {
	return len(asked) > 0 && !slices.Contains(asked, value)
}

func describePlanOfferings(s *Sandbox, _ *call, in planOfferingsRequest) (reply planOfferingsReply, err error) {
	offerings := slices.DeleteFunc(madeUpPlanOfferings(in), func(o planOfferingJSON) bool {
		return ruledOut(in.PlanTypes, o.Type) || ruledOut(in.PaymentOptions, o.Payment) ||
			ruledOut(in.Durations, o.Seconds)
	})
	reply.Results, reply.Next, err = page(s, offerings, in.NextToken, maxPlansPage)
	return reply, err
}
