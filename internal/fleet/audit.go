// Package fleet checks health, quotas and waste across an account's regions.
package fleet

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"golang.org/x/sync/errgroup"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/health"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/quota"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/waste"
)

const parallelRegions = 4

// Spec is what to audit.
type Spec struct {
	Account string
	Regions []string
	Health  health.Spec
	// Quotas are measured besides those of the vCPUs in use.
	Quotas []quota.Spec
	Waste  waste.Spec
	// Progress is called as each check ends, one call at a time. It may be nil.
	Progress func(done, total int, what string)
}

// Report is the JSON of capacity audit.
type Report struct {
	Account string `json:"account"`
	// OK is true only with no finding and no gap.
	OK      bool     `json:"ok"`
	Regions []Region `json:"regions"`
}

// Region is one region's results.
type Region struct {
	Name   string         `json:"region"`
	Health health.Report  `json:"health"`
	Quota  quota.Overview `json:"quota"`
	Waste  waste.Report   `json:"waste"`
}

// Checks names the outcomes of a Region.
var Checks = []string{"Health", "Quota", "Waste"}

// Outcomes are in the order of Checks.
func (r Region) Outcomes() []survey.Outcome {
	return []survey.Outcome{r.Health.Outcome, r.Quota.Outcome, r.Waste.Outcome}
}

// Run fails only if it is interrupted.
func Run(ctx context.Context, access awsconfig.Access, spec Spec) (Report, error) {
	names := slices.Compact(slices.Sorted(slices.Values(spec.Regions)))
	report := Report{Account: spec.Account, Regions: make([]Region, len(names))}
	var (
		running errgroup.Group
		mu      sync.Mutex
		done    int
	)
	ended := func(what string) {
		mu.Lock()
		defer mu.Unlock()
		if done++; spec.Progress != nil {
			spec.Progress(done, len(Checks)*len(names), what)
		}
	}
	running.SetLimit(parallelRegions)
	for i, name := range names {
		running.Go(func() error {
			region, result := survey.Open(ctx, access, spec.Account, name), &report.Regions[i]
			result.Name, result.Health = name, health.Check(ctx, region, spec.Health)
			ended("health in " + name)
			result.Quota = quota.Survey(ctx, region, spec.Quotas)
			ended("quotas in " + name)
			result.Waste = waste.Check(ctx, region, spec.Waste)
			ended("waste in " + name)
			return ctx.Err()
		})
	}
	err := running.Wait()
	report.OK = !slices.ContainsFunc(report.Regions, func(r Region) bool { return !r.Health.OK || !r.Quota.OK || !r.Waste.OK })
	return report, err
}

// EnabledRegions asks one region for all that the account can use.
func EnabledRegions(ctx context.Context, access awsconfig.Access, from string) (names []string, err error) {
	cfg, err := access.Config(ctx, awsconfig.EC2, from)
	if err != nil {
		return nil, err
	}
	reply, err := ec2.NewFromConfig(cfg).DescribeRegions(ctx, nil)
	if err != nil {
		return nil, fmt.Errorf("could not list the account's regions, so name them with --region: %w", awsconfig.Brief(err))
	}
	for _, region := range reply.Regions {
		names = append(names, aws.ToString(region.RegionName))
	}
	return names, nil
}
