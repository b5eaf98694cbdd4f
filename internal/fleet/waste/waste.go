// Package waste finds what an account pays for and does not use. It deletes nothing.
package waste

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Spec is what to look for. Its zero value has the defaults.
type Spec struct {
	Region          string   `json:"region"`
	MaxStorageRatio *float64 `json:"max_storage_ratio"`
	// SkipAdvisors leaves out Cost Optimization Hub and Compute Optimizer, for an account that has chosen not to enrol.
	SkipAdvisors bool `json:"skip_advisors"`
}

// Report is a region's waste, in US dollars a month.
type Report struct {
	survey.Outcome
	// MonthlyCost is the sum of the findings that have a price, so with UnpricedFindings or gaps it is a least figure.
	MonthlyCost      float64 `json:"monthly_cost"`
	UnpricedFindings int     `json:"unpriced_findings"`
	// These are nil unless every volume, or every instance, has a price.
	StorageMonthlyCost *float64 `json:"storage_monthly_cost"`
	ComputeMonthlyCost *float64 `json:"compute_monthly_cost"`
	StorageRatio       *float64 `json:"storage_ratio"`
	MaxStorageRatio    float64  `json:"max_storage_ratio"`
}

type check struct {
	*Report
	region *survey.Region
	// places holds each resource's index in the findings.
	places map[string]int
}

// Check never fails: what it cannot read is a gap.
func Check(ctx context.Context, region *survey.Region, spec Spec) Report {
	c := check{region: region, places: map[string]int{}, Report: &Report{
		Outcome:         region.Begin("Prices are public and on demand, also for Spot and discounted instances. AWS's advisors use their own."),
		MaxStorageRatio: *cmp.Or(spec.MaxStorageRatio, new(0.5)),
	}}
	c.Missed("volumes", c.unattachedVolumes(ctx))
	c.storageRatio(ctx)
	c.Missed("instance generations", c.previousGenerations(ctx))
	c.Missed("reservations", c.unmatchedReservations(ctx))
	if spec.SkipAdvisors {
		c.Caveats = append(c.Caveats, "Cost Optimization Hub and Compute Optimizer were not asked.")
	} else {
		c.Missed("Cost Optimization Hub", c.askHub(ctx))
		c.Missed("Compute Optimizer", c.askOptimizer(ctx))
	}
	c.Missed("prices", region.Prices.Failure())
	for _, found := range c.Findings {
		if c.MonthlyCost += max(0, found.Cost()); found.Unpriced != "" {
			c.UnpricedFindings++
		}
	}
	c.MonthlyCost = survey.Cents(c.MonthlyCost)
	c.Close()
	return *c.Report
}

// addOnce keeps one finding for a resource: the one that saves most, since its remedies exclude each other.
func (c *check) addOnce(found survey.Finding) {
	i, known := c.places[found.Resource]
	switch {
	case !known:
		c.places[found.Resource] = len(c.Findings)
		c.Add(found)
	case c.Findings[i].Kind == unattachedVolume:
		// Ours names the claim, so it takes only a price that it lacks.
		if c.Findings[i].MonthlyCost == nil && found.MonthlyCost != nil {
			c.Findings[i] = c.Findings[i].Costing(*found.MonthlyCost, nil)
		}
	case found.Cost() > c.Findings[i].Cost():
		c.Findings[i] = found
	}
}

// resourceName is the ID of an instance or a volume. Other names are unique only as a whole ARN.
func resourceName(arn, id string) string {
	name := cmp.Or(arn, id)
	if last := name[strings.LastIndex(name, "/")+1:]; strings.HasPrefix(last, "i-") || strings.HasPrefix(last, "vol-") {
		return last
	}
	return name
}

func (c *check) unmatchedReservations(ctx context.Context) error {
	listing, listErr := c.region.Reservations()
	instances, instancesErr := c.region.Instances()
	if err := cmp.Or(listErr, instancesErr); err != nil {
		return err
	}
	running := map[[4]string]bool{}
	for _, i := range instances {
		running[[4]string{i.Type, i.Zone, i.Platform, i.Tenancy}] = true
	}
	for _, r := range listing.All {
		empty := r.State == reservation.Active && r.Total > 0 && r.Available == r.Total
		// A block is spent already, and a loan is for others to fill.
		if !empty || r.Owner != c.region.Account || r.Kind == reservation.Block || r.Kind == reservation.Loan || running[[4]string{r.InstanceType, r.Zone, r.Platform, r.Tenancy}] {
			continue
		}
		remedy := "Cancel it, unless it is insurance or another account is about to use it."
		if r.InCommitment(listing.At) {
			remedy = "It is committed, so cancelling may cost. Move work to its zone and type, or share it."
		}
		each, err := c.region.Prices.Instance(ctx, r.InstanceType, r.Platform, r.Tenancy)
		c.addOnce(survey.Finding{
			Kind: "unmatched_reservation", Resource: r.ID, Remedy: remedy,
			Message: fmt.Sprintf("It holds %s, and no %s (%s, %s tenancy) runs in %s.", words.Count(r.Total, "slot"), r.InstanceType, r.Platform, r.Tenancy, r.Zone),
			Verify:  survey.Command(c.region.Name, "ec2 get-capacity-reservation-usage", "--capacity-reservation-id", r.ID),
		}.Costing(each*float64(r.Total), err))
	}
	return nil
}
