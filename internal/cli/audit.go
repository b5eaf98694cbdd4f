package cli

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/quota"
	fleetreport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/report"
)

var (
	regionName = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-\d+$`)
	quotaName  = regexp.MustCompile(`^(?:([\w-]+)/(l-\w+)|([\w-]+\.[\w-]+))$`)
)

func auditCommand(env Env) *cobra.Command {
	var (
		spec            fleet.Spec
		profile, format string
		quotas          []string
	)
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Check an account's reservation health, quota headroom and waste",
		Long: "Check reservation health, quota headroom and waste, in every enabled region or those named. It only reads.\n" +
			"It exits with 0 if all was checked and nothing found, 1 with a finding or a gap, and 2 if it could not start.",
		Example: "  capacity audit\n  capacity audit --region us-east-1,us-west-2 --quota ebs/L-7A658B76 --format markdown",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if spec.Quotas, err = parseQuotas(quotas); err != nil {
				return err
			}
			result, err := runAudit(cmd, env, profile, spec)
			if err != nil {
				return err
			}
			write := map[string]func(io.Writer, fleet.Report) error{"table": fleetreport.AuditTable, "json": writeJSON[fleet.Report], "markdown": fleetreport.AuditMarkdown}[format]
			if err := write(env.Stdout, result); err != nil || result.OK {
				return err
			}
			return exitStatus(exitDenied)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&spec.Regions, "region", nil, "regions to check (default: all that are enabled)")
	flags.StringVar(&profile, "profile", "", "AWS profile")
	flags.StringSliceVar(&quotas, "quota", nil, "quotas to measure besides the vCPUs in use, each an instance type or SERVICE/CODE")
	flags.IntVar(&spec.Health.MaxIdleSlots, "max-idle-slots", 0, "idle slots that a reservation may have")
	flags.BoolVar(&spec.Waste.SkipAdvisors, "skip-advisors", false, "do not ask Cost Optimization Hub or Compute Optimizer")
	choiceFlag(cmd, &format, "format", "table", "form of the output", "table", "json", "markdown")
	return cmd
}

func parseQuotas(names []string) (specs []quota.Spec, err error) {
	for _, name := range names {
		parts := quotaName.FindStringSubmatch(strings.ToLower(strings.TrimSpace(name)))
		if parts == nil {
			return nil, fmt.Errorf("--quota %q is neither an instance type nor a service and a code: write it like p5.48xlarge or ebs/L-7A658B76", name)
		}
		specs = append(specs, quota.Spec{ServiceCode: parts[1], QuotaCode: strings.ToUpper(parts[2]), InstanceType: parts[3]})
	}
	return specs, nil
}

func runAudit(cmd *cobra.Command, env Env, profile string, spec fleet.Spec) (result fleet.Report, err error) {
	session := awsconfig.New(awsconfig.Settings{Profile: profile})
	access := awsconfig.Access{Config: session.Config, Clock: poll.Real(env.Now)}
	// Any region can say whose account this is, and a profile that cannot be loaded fails there.
	home, _ := session.Region(cmd.Context())
	for i, name := range spec.Regions {
		if home = strings.ToLower(strings.TrimSpace(name)); !regionName.MatchString(home) {
			return result, fmt.Errorf("--region %q is not a region: write it like us-east-1", name)
		}
		spec.Regions[i] = home
	}
	home = cmp.Or(home, "us-east-1")
	if spec.Account, err = session.AccountID(cmd.Context(), home); err == nil && len(spec.Regions) == 0 {
		spec.Regions, err = fleet.EnabledRegions(cmd.Context(), access, home)
	}
	if err != nil {
		return result, err
	}
	progress := newProgress(env)
	defer progress.clear()
	spec.Progress = func(done, total int, what string) {
		progress.say(fmt.Sprintf("Checked %s (%d of %d)", what, done, total))
	}
	return fleet.Run(cmd.Context(), access, spec)
}
