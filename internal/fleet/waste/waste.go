// Package waste finds what an account pays for and does not use. It deletes nothing.
package waste

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

const defaultMaxStorageRatio = 0.5

// Spec is what to look for. Its zero value has the defaults.
type Spec struct {
	Region          string   `json:"region"`
	MaxStorageRatio *float64 `json:"max_storage_ratio"`
	// SkipAdvisors leaves out Cost Optimization Hub and Compute Optimizer, for an account that has not enrolled.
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
	// findingOf holds each resource's index in the findings.
	findingOf map[string]int
}

// Check never fails: what it cannot read is a gap.
func Check(ctx context.Context, region *survey.Region, spec Spec) Report {
	report := Report{
		Outcome: region.NewOutcome(
			"Prices are public and on demand, also for Spot and discounted instances. AWS's advisors use their own."),
		MaxStorageRatio: *cmp.Or(spec.MaxStorageRatio, new(defaultMaxStorageRatio)),
	}
	c := check{Report: &report, region: region, findingOf: map[string]int{}}
	c.GapOnError("volumes", c.findUnattachedVolumes(ctx))
	c.compareStorageWithCompute(ctx)
	c.GapOnError("instance generations", c.findPreviousGenerations(ctx))
	c.GapOnError("reservations", c.findUnmatchedReservations(ctx))
	if spec.SkipAdvisors {
		c.Caveats = append(c.Caveats, "Cost Optimization Hub and Compute Optimizer were not asked.")
	} else {
		c.GapOnError("Cost Optimization Hub", c.askHub(ctx))
		c.GapOnError("Compute Optimizer", c.askOptimizer(ctx))
	}
	c.GapOnError("prices", region.Prices.Failure())
	report.addTotal()
	report.Finish()
	return report
}

func (r *Report) addTotal() {
	total := 0.0
	for _, finding := range r.Findings {
		total += max(0, finding.Cost())
		if finding.Unpriced != "" {
			r.UnpricedFindings++
		}
	}
	r.MonthlyCost = survey.Cents(total)
}

// addOnce keeps one finding for a resource: the one that saves most, since its remedies exclude each other.
func (c *check) addOnce(finding survey.Finding) {
	i, known := c.findingOf[finding.Resource]
	if !known {
		c.findingOf[finding.Resource] = len(c.Findings)
		c.Add(finding)
		return
	}
	earlier := c.Findings[i]
	switch {
	case earlier.Kind == unattachedVolume:
		// Ours names the Kubernetes claim, so it stays, and takes only a price that it lacks.
		if earlier.MonthlyCost == nil && finding.MonthlyCost != nil {
			c.Findings[i] = earlier.WithCost(*finding.MonthlyCost, nil)
		}
	case finding.Cost() > earlier.Cost():
		c.Findings[i] = finding
	}
}

// resourceName is the ID of an instance or a volume. Other names are unique only as a whole ARN.
func resourceName(arn, id *string) string {
	name := cmp.Or(aws.ToString(arn), aws.ToString(id))
	last := name[strings.LastIndex(name, "/")+1:]
	if strings.HasPrefix(last, "i-") || strings.HasPrefix(last, "vol-") {
		return last
	}
	return name
}

func inDollars(saving *float64, currency string) (float64, error) {
	if saving == nil || currency != "USD" {
		return 0, errors.New("AWS gives no saving in US dollars")
	}
	return *saving, nil
}
