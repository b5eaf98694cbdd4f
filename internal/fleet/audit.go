// Package fleet looks at what an account holds, and changes nothing.
//
// An audit runs three checks, health, quota and waste, over one survey of each region.
package fleet

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/health"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/quota"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/waste"
)

const parallelRegions = 4

// AuditSpec is what to audit.
type AuditSpec struct {
	Account string
	Regions []string
	Health  health.Spec
	// Quotas are measured besides those of the vCPUs in use.
	Quotas []quota.Spec
	Waste  waste.Spec
	// Progress is called as each check ends, one call at a time. It may be nil.
	Progress func(done, total int, what string)
}

// AuditReport is the JSON of capacity audit.
type AuditReport struct {
	Account string `json:"account"`
	// OK is true only with no finding and no gap.
	OK      bool          `json:"ok"`
	Regions []RegionAudit `json:"regions"`
}

// RegionAudit is one region's results.
type RegionAudit struct {
	Name   string         `json:"region"`
	Health health.Report  `json:"health"`
	Quota  quota.Overview `json:"quota"`
	Waste  waste.Report   `json:"waste"`
}

// Outcomes has one for each check.
func (r RegionAudit) Outcomes() []survey.Outcome {
	return []survey.Outcome{r.Health.Outcome, r.Quota.Outcome, r.Waste.Outcome}
}

// Audit fails only if it is interrupted. What it cannot read is a gap.
func Audit(ctx context.Context, access awsconfig.Access, spec AuditSpec) (AuditReport, error) {
	names := slices.Compact(slices.Sorted(slices.Values(spec.Regions)))
	report := AuditReport{Account: spec.Account, OK: true, Regions: make([]RegionAudit, len(names))}
	checks := &progress{total: len(names) * len(RegionAudit{}.Outcomes()), tell: spec.Progress}

	var running errgroup.Group
	running.SetLimit(parallelRegions)
	for i, name := range names {
		running.Go(func() error {
			report.Regions[i] = auditRegion(ctx, survey.Open(ctx, access, spec.Account, name), spec, checks)
			return ctx.Err()
		})
	}
	err := running.Wait()
	for _, region := range report.Regions {
		for _, outcome := range region.Outcomes() {
			report.OK = report.OK && outcome.OK
		}
	}
	return report, err
}

func auditRegion(ctx context.Context, region *survey.Region, spec AuditSpec, checks *progress) RegionAudit {
	result := RegionAudit{Name: region.Name}
	result.Health = health.Check(ctx, region, spec.Health)
	checks.ended("health in " + region.Name)
	result.Quota = quota.CheckAll(ctx, region, spec.Quotas)
	checks.ended("quotas in " + region.Name)
	result.Waste = waste.Check(ctx, region, spec.Waste)
	checks.ended("waste in " + region.Name)
	return result
}

// progress counts the checks that have ended.
type progress struct {
	mu          sync.Mutex
	done, total int
	tell        func(done, total int, what string)
}

func (p *progress) ended(what string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	if p.tell != nil {
		p.tell(p.done, p.total, what)
	}
}
