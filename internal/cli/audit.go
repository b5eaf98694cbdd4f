package cli

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/health"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/quota"
	fleetreport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/waste"
)

// auditTimeout allows for a page of a thousand instances, and for throttling.
const auditTimeout = 90 * time.Second

var regionName = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-\d+$`)

var auditFormats = map[string]func(io.Writer, fleet.AuditReport) error{
	"table":    fleetreport.AuditTable,
	"json":     writeJSON[fleet.AuditReport],
	"markdown": fleetreport.AuditMarkdown,
}

type auditFlags struct {
	accounts accountFlags
	quotas   []string
	format   string
	health   health.Spec
	waste    waste.Spec
}

func auditCommand(env Env) *cobra.Command {
	var f auditFlags
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Find idle reservations, tight quotas and waste",
		Long: "Find reservations that are idle or in trouble, quotas that are nearly used up, and waste. It " +
			"checks your own account or many, in every enabled region or those that you name. It only " +
			"reads.\n\n" +
			"It exits with 0 if all was checked and nothing found, 1 if it found something or could not read a " +
			"part, and 2 if it could not start.",
		Example: examples(
			example("Your own account",
				"capacity audit"),
			example("Your whole organization in two regions, as Markdown",
				`capacity audit --organization --role CapacityReader \`,
				"  --region us-east-1,us-west-2 --format markdown"),
		),
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context(), env) },
	}
	f.accounts.register(cmd, auditTimeout)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.quotas, "quota", nil,
		"more `quotas` to check besides the vCPUs in use, each an instance type or SERVICE/CODE")
	flags.IntVar(&f.health.MaxIdleSlots, "max-idle-slots", 0,
		"`number` of unused instances that a reservation may have")
	flags.BoolVar(&f.waste.SkipAdvisors, "skip-advisors", false,
		"do not ask Cost Optimization Hub or Compute Optimizer")
	choiceFlag(cmd, &f.format, "format", "table", "`form` of the output", "table", "json", "markdown")
	return cmd
}

func (f *auditFlags) run(ctx context.Context, env Env) error {
	audit, err := f.audit(ctx, env)
	if err != nil {
		return err
	}
	err = auditFormats[f.format](env.Stdout, audit)
	if err != nil {
		return err
	}
	if !audit.OK {
		return exitStatus(exitDenied)
	}
	return nil
}

func (f *auditFlags) audit(ctx context.Context, env Env) (fleet.AuditReport, error) {
	quotas, err := parseQuotas(f.quotas)
	if err != nil {
		return fleet.AuditReport{}, err
	}
	spec, err := f.accounts.spec(env)
	if err != nil {
		return fleet.AuditReport{}, err
	}
	spec.KeepUnknownRegions = true
	found, err := accounts.Find(ctx, spec)
	if err != nil {
		return fleet.AuditReport{}, err
	}
	progress := newProgress(env)
	defer progress.clear()
	return fleet.AuditAccounts(ctx, found, fleet.AuditSpec{
		Health:   f.health,
		Quotas:   quotas,
		Waste:    f.waste,
		Progress: progress.showChecks,
	})
}

func parseQuotas(names []string) ([]quota.Spec, error) {
	var specs []quota.Spec
	for _, name := range names {
		spec, err := quota.ParseSpec(name)
		if err != nil {
			return nil, fmt.Errorf("--quota %w", err)
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

func parseRegions(names []string) ([]string, error) {
	var regions []string
	for _, name := range names {
		region := strings.ToLower(strings.TrimSpace(name))
		if !regionName.MatchString(region) {
			return nil, fmt.Errorf("--region %q is not a region: write it like us-east-1", name)
		}
		regions = append(regions, region)
	}
	return regions, nil
}
