package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"time"
)

const (
	year         = 365 * day
	maxPlansPage = 1000

	// retired is the state of a Savings Plan or a Reserved Instance whose term is over.
	retired = "retired"
)

var savingsPlansService = jsonService(map[string]action{
	"DescribeSavingsPlans":              jsonAction(describeSavingsPlans),
	"DescribeSavingsPlansOfferings":     jsonAction(describePlanOfferings),
	"DescribeSavingsPlansOfferingRates": jsonAction(describePlanRates),
})

// SavingsPlan is a Savings Plan that an account has bought.
type SavingsPlan struct {
	Account string
	// With a Family and a Region it is an EC2 Instance plan, and otherwise a Compute plan.
	Family, Region string
	// Hourly is the commitment in dollars an hour. Upfront is what was paid of it at the start.
	Hourly, Upfront float64
	// Start is now by default, and Years is 1.
	Start time.Time
	Years int
	Tags  map[string]string

	id string
}

// AddSavingsPlan returns the plan's ID. It is queued before its start, and retired after its term.
func (s *Sandbox) AddSavingsPlan(plan SavingsPlan) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addSavingsPlan(plan)
}

func (s *Sandbox) addSavingsPlan(plan SavingsPlan) string {
	plan.id = s.newUUID()
	plan.Start = cmp.Or(plan.Start, s.now())
	plan.Years = cmp.Or(plan.Years, 1)
	plan.Tags = maps.Clone(plan.Tags)
	s.savingsPlans[plan.Account] = append(s.savingsPlans[plan.Account], plan)
	return plan.id
}

// termState is the state of a Savings Plan or a Reserved Instance.
func termState(start, end, now time.Time) string {
	switch {
	case now.Before(start):
		return "queued"
	case now.Before(end):
		return active
	}
	return retired
}

func paymentOption(upfront, recurring float64) string {
	// Less than this an hour is what rounding leaves of a term that is paid in full.
	const negligible = 1e-6
	switch {
	case upfront == 0:
		return "No Upfront"
	case recurring < negligible:
		return "All Upfront"
	}
	return "Partial Upfront"
}

type savingsPlanJSON struct {
	ID          string            `json:"savingsPlanId"`
	ARN         string            `json:"savingsPlanArn"`
	Type        string            `json:"savingsPlanType"`
	Description string            `json:"description"`
	State       string            `json:"state"`
	Start       string            `json:"start"`
	End         string            `json:"end"`
	Seconds     int64             `json:"termDurationInSeconds"`
	Family      string            `json:"ec2InstanceFamily,omitempty"`
	Region      string            `json:"region,omitempty"`
	Products    []string          `json:"productTypes"`
	Currency    string            `json:"currency"`
	Commitment  string            `json:"commitment"`
	Payment     string            `json:"paymentOption"`
	Upfront     string            `json:"upfrontPaymentAmount"`
	Recurring   string            `json:"recurringPaymentAmount"`
	Tags        map[string]string `json:"tags,omitempty"`
}

func (p SavingsPlan) render(now time.Time) savingsPlanJSON {
	amount := func(value float64) string { return strconv.FormatFloat(value, 'f', 8, 64) }
	term := time.Duration(p.Years) * year
	end := p.Start.Add(term)
	recurring := max(0, p.Hourly-p.Upfront/term.Hours())
	x := savingsPlanJSON{
		ID: p.id, ARN: arnOf("savingsplans", "", p.Account, "savingsplan/"+p.id),
		Type: "Compute", Products: []string{"EC2", "Fargate", "Lambda"},
		State: termState(p.Start, end, now), Start: stamp(p.Start), End: stamp(end), Seconds: int64(term.Seconds()),
		Currency: "USD", Commitment: amount(p.Hourly), Payment: paymentOption(p.Upfront, recurring),
		Upfront: amount(p.Upfront), Recurring: amount(recurring), Tags: p.Tags,
	}
	x.Description = fmt.Sprintf("%d year %s Compute Savings Plan", p.Years, x.Payment)
	if p.Family != "" {
		x.Type, x.Products = "EC2Instance", []string{"EC2"}
		x.Family, x.Region = p.Family, p.Region
		x.Description = fmt.Sprintf("%d year %s %s EC2 Instance Savings Plan in %s",
			p.Years, x.Payment, p.Family, p.Region)
	}
	return x
}

type savingsPlanFilter struct {
	Name   string
	Values []string
}

type savingsPlansRequest struct {
	SavingsPlanIDs, SavingsPlanARNs, States []string
	Filters                                 []savingsPlanFilter
	MaxResults                              int
	NextToken                               string
}

func (in savingsPlansRequest) asksFor(x savingsPlanJSON) (bool, error) {
	fields := map[string]string{
		"region": x.Region, "ec2-instance-family": x.Family, "savings-plan-type": x.Type, "payment-option": x.Payment,
	}
	asked := allows(in.SavingsPlanIDs, x.ID) && allows(in.SavingsPlanARNs, x.ARN) && allows(in.States, x.State)
	for _, filter := range in.Filters {
		value, known := fields[filter.Name]
		if !known {
			return false, invalid("ValidationException", "The sandbox does not have the filter %s.", filter.Name)
		}
		asked = asked && allows(filter.Values, value)
	}
	return asked, nil
}

type savingsPlansReply struct {
	Plans []savingsPlanJSON `json:"savingsPlans"`
	Next  string            `json:"nextToken,omitempty"`
}

// describeSavingsPlans gives the same answer in every region, since the service is global.
func describeSavingsPlans(s *Sandbox, c *call, in savingsPlansRequest) (reply savingsPlansReply, err error) {
	size := cmp.Or(in.MaxResults, maxPlansPage)
	if size < 1 || size > maxPlansPage {
		return reply, invalid("ValidationException", "maxResults must be from 1 to %d.", maxPlansPage)
	}
	listed := []savingsPlanJSON{}
	for _, plan := range s.savingsPlans[c.Account] {
		x := plan.render(c.now)
		asked, err := in.asksFor(x)
		if err != nil {
			return reply, err
		}
		if asked {
			listed = append(listed, x)
		}
	}
	reply.Plans, reply.Next, err = page(s, listed, in.NextToken, size)
	return reply, err
}
