package fleet

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// parallelSurveys is over all accounts. AWS limits the rate of most calls for each account and region.
const parallelSurveys = 16

// AuditAccounts checks every account of a fleet, and takes the spec's account and regions from it.
// An account that cannot be reached is a gap, unless it is the caller's own and the only one.
func AuditAccounts(ctx context.Context, f *accounts.Fleet, spec AuditSpec) (AuditReport, error) {
	audit := auditMembers
	if len(f.Members) == 1 && f.Members[0].ID == f.Caller {
		audit = auditOwnAccount
	}
	report, err := audit(ctx, f, spec)
	if err != nil {
		return AuditReport{}, err
	}
	report.InactiveAccounts = []string{}
	for _, member := range f.Inactive {
		report.InactiveAccounts = append(report.InactiveAccounts, member.ID)
		report.AccountNames[member.ID] = member.Name
	}
	return report, nil
}

func auditMembers(ctx context.Context, f *accounts.Fleet, spec AuditSpec) (AuditReport, error) {
	opened := make([]openedAccount, len(f.Members))
	reached := &progress{total: len(f.Members), tell: spec.Progress}
	err := f.Each(ctx, func(i int, account accounts.Account) {
		opened[i] = openAccount(ctx, account)
		reached.ended("access to " + account.ID)
	})
	if err != nil {
		return AuditReport{}, err
	}

	report := AuditReport{Account: f.Caller, AccountNames: map[string]string{}, Gaps: []AuditGap{}}
	if len(f.Members) == 1 {
		report.Account = f.Members[0].ID
	}
	var surveys []*survey.Region
	var enabled []string
	for _, account := range opened {
		report.Accounts = append(report.Accounts, account.ID)
		if account.Name != "" {
			report.AccountNames[account.ID] = account.Name
		}
		report.Gaps = append(report.Gaps, account.gaps...)
		surveys = append(surveys, account.surveys...)
		enabled = append(enabled, account.Regions...)
	}
	someWereReached := slices.ContainsFunc(opened, func(account openedAccount) bool { return account.Gap == nil })
	if someWereReached {
		report.Gaps = append(report.Gaps, disabledRegionGaps(f, enabled)...)
	}
	useOwnersViews(surveys)
	report.Regions = auditRegions(ctx, surveys, spec, parallelSurveys)
	dropRepeats(report.Regions)
	report.AddUp()
	return report, ctx.Err()
}

func auditOwnAccount(ctx context.Context, f *accounts.Fleet, spec AuditSpec) (AuditReport, error) {
	var own accounts.Account
	err := f.Each(ctx, func(_ int, account accounts.Account) { own = account })
	if err != nil {
		return AuditReport{}, err
	}
	if own.Gap != nil {
		return AuditReport{}, fmt.Errorf(
			"could not list the account's regions, so name them with --region: %s", own.Gap.Reason)
	}
	spec.Account, spec.Regions = own.ID, own.Regions
	report, err := Audit(ctx, own.Access, spec)
	report.Gaps = append(report.Gaps, disabledRegionGaps(f, own.Regions)...)
	report.AddUp()
	return report, err
}

// disabledRegionGaps keeps a mistyped region from passing as one with nothing wrong.
func disabledRegionGaps(f *accounts.Fleet, enabled []string) []AuditGap {
	var gaps []AuditGap
	for _, region := range f.NamedRegions() {
		if !slices.Contains(enabled, region) {
			const reason = "No account that was reached has enabled it. Check its spelling."
			gaps = append(gaps, AuditGap{Region: region, Gap: survey.Gap{Name: "everything", Reason: reason}})
		}
	}
	return gaps
}

// openedAccount has a survey or a gap for each of its regions, or else one gap for all.
type openedAccount struct {
	accounts.Account
	surveys []*survey.Region
	gaps    []AuditGap
}

// openAccount leaves out a region whose first call hangs or stays throttled. Each of its other calls would wait too.
func openAccount(ctx context.Context, account accounts.Account) openedAccount {
	opened := openedAccount{Account: account}
	addGap := func(region string, gap accounts.Gap) {
		everything := survey.Gap{Name: "everything", Reason: gap.String()}
		opened.gaps = append(opened.gaps, AuditGap{Account: account.ID, Region: region, Gap: everything})
	}
	if account.Gap != nil {
		addGap("", *account.Gap)
		return opened
	}
	var surveys []*survey.Region
	var listing errgroup.Group
	for _, name := range account.Regions {
		region := survey.Open(ctx, account.Access, account.ID, name)
		surveys = append(surveys, region)
		listing.Go(func() error {
			_, err := region.Reservations()
			return err
		})
	}
	// Each survey remembers its own error.
	_ = listing.Wait()
	for _, region := range surveys {
		_, err := region.Reservations()
		if err != nil {
			gap := accounts.Explain(err, "ec2:DescribeCapacityReservations")
			if gap.Cause == accounts.TimedOut || gap.Cause == accounts.Throttled {
				addGap(region.Name, gap)
				continue
			}
		}
		opened.surveys = append(opened.surveys, region)
	}
	return opened
}
