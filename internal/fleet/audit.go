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
	// Account is the one that was audited or, of several, the one whose credentials began the audit.
	Account string `json:"account"`
	// OK is true only with no finding and no gap.
	OK bool `json:"ok"`
	// MonthlyCost is the waste that all checks found, with each resource counted once.
	// With gaps or UnpricedFindings, there is more.
	MonthlyCost float64 `json:"monthly_cost"`
	// IdleMonthlyCost is the part of it that reservations bill.
	IdleMonthlyCost  float64   `json:"idle_monthly_cost"`
	UnpricedFindings int       `json:"unpriced_findings"`
	Kinds            []KindSum `json:"kinds"`

	// Accounts are all that were asked for, reached or not.
	Accounts     []string          `json:"accounts"`
	AccountNames map[string]string `json:"account_names"`
	// InactiveAccounts are the organization's suspended, closed and unopened ones, which nobody can check.
	InactiveAccounts []string `json:"inactive_accounts"`
	// Gaps are where no check could run. Each check has its own gaps too.
	Gaps []AuditGap `json:"gaps"`
	// Regions has an entry for each region of each account.
	Regions []RegionAudit `json:"regions"`
}

// AuditGap is something that was not checked. Its account or its region is empty if it is in all.
type AuditGap struct {
	Account string `json:"account"`
	Region  string `json:"region"`
	survey.Gap
}

// RegionAudit is the results of one account in one region.
type RegionAudit struct {
	Account string         `json:"account"`
	Name    string         `json:"region"`
	Health  health.Report  `json:"health"`
	Quota   quota.Overview `json:"quota"`
	Waste   waste.Report   `json:"waste"`
}

// Outcomes has one for each check.
func (r RegionAudit) Outcomes() []survey.Outcome {
	return []survey.Outcome{r.Health.Outcome, r.Quota.Outcome, r.Waste.Outcome}
}

// Audit checks one account. It fails only if it is interrupted. What it cannot read is a gap.
func Audit(ctx context.Context, access awsconfig.Access, spec AuditSpec) (AuditReport, error) {
	var surveys []*survey.Region
	for _, name := range slices.Compact(slices.Sorted(slices.Values(spec.Regions))) {
		surveys = append(surveys, survey.Open(ctx, access, spec.Account, name))
	}
	report := AuditReport{
		Account:          spec.Account,
		Accounts:         []string{spec.Account},
		AccountNames:     map[string]string{},
		InactiveAccounts: []string{},
		Gaps:             []AuditGap{},
		Regions:          auditRegions(ctx, surveys, spec, parallelRegions),
	}
	report.AddUp()
	return report, ctx.Err()
}

func auditRegions(ctx context.Context, surveys []*survey.Region, spec AuditSpec, parallel int) []RegionAudit {
	regions := make([]RegionAudit, len(surveys))
	checks := &progress{total: len(surveys) * len(RegionAudit{}.Outcomes()), tell: spec.Progress}
	var running errgroup.Group
	running.SetLimit(parallel)
	for i, region := range surveys {
		running.Go(func() error {
			regions[i] = auditRegion(ctx, region, spec, checks)
			return nil
		})
	}
	// No check returns an error.
	_ = running.Wait()
	return regions
}

func auditRegion(ctx context.Context, region *survey.Region, spec AuditSpec, checks *progress) RegionAudit {
	result := RegionAudit{Account: region.Account, Name: region.Name}
	result.Health = health.Check(ctx, region, spec.Health)
	where := " in " + region.Account + " " + region.Name
	checks.ended("health" + where)
	result.Quota = quota.CheckAll(ctx, region, spec.Quotas)
	checks.ended("quotas" + where)
	result.Waste = waste.Check(ctx, region, spec.Waste)
	checks.ended("waste" + where)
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
