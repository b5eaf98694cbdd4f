package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate/locate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate/report"
)

// planOnStdin is the name of a plan that is piped in.
const planOnStdin = "-"

type checkFlags struct {
	plan, settings, format, configDir string
	policies                          []string
	baseline                          bool
}

func checkCommand(env Env) *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [PLAN.json]",
		Short: "Deny a plan that commits above the floor or leaves a reservation open",
		Long: "Judge the JSON of a Terraform or OpenTofu plan, from a file or from standard input.\n" +
			"It exits with 0 if the plan is allowed, 1 if it is denied, and 2 if it could not be judged.",
		Example: "  terraform plan -out plan && terraform show -json plan > plan.json\n" +
			"  capacity check plan.json --settings capacity.yaml\n" +
			"  tofu show -json plan | capacity check --format json\n" +
			"  capacity check plan.json --baseline",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 1:
				flags.plan = args[0]
			case isTerminal(env.Stdin):
				return errors.New("name a plan's JSON file, or pipe it in; see capacity check --help")
			default:
				flags.plan = planOnStdin
			}
			result, waivers := flags.check(cmd)
			if flags.baseline {
				return writeBaseline(env, result, waivers)
			}
			err := flags.render(env, result)
			if err != nil {
				return err
			}
			return exitStatusOf(result)
		},
	}
	cmd.Flags().StringVar(&flags.settings, "settings", "", "the reviewers' settings `FILE`, in YAML or JSON")
	cmd.Flags().StringVar(&flags.configDir, "config-dir", "",
		"the root module's `DIR`, where sarif and github look for lines (default: the plan's)")
	cmd.Flags().BoolVar(&flags.baseline, "baseline", false,
		"print 90-day waivers for what the plan leaves as it is, and exit with 0")
	policyFlag(cmd, &flags.policies)
	choiceFlag(cmd, &flags.format, "format", "text", "form of the output",
		"text", "json", "markdown", "sarif", "github")
	cmd.MarkFlagsMutuallyExclusive("baseline", "format")
	_ = cmd.MarkFlagDirname("config-dir")
	return cmd
}

func exitStatusOf(result gate.Result) error {
	switch {
	case !result.Readable():
		return exitStatus(exitFailed)
	case result.Verdict != gate.Allow:
		return exitStatus(exitDenied)
	}
	return nil
}

func writeBaseline(env Env, result gate.Result, waivers []string) error {
	if !result.Readable() {
		return errors.Join(report.Text(env.Stderr, result), exitStatus(exitFailed))
	}
	return report.Baseline(env.Stdout, waivers)
}

func (f checkFlags) check(cmd *cobra.Command) (result gate.Result, baseline []string) {
	request := gate.Request{Plan: cmd.InOrStdin(), Policies: f.policies}
	if f.plan != planOnStdin {
		plan, err := os.Open(f.plan)
		if err != nil {
			return gate.Unreadable(fmt.Sprintf("The plan could not be read: %v.", err), "Check the path."), nil
		}
		defer plan.Close()
		request.Plan = plan
	}
	// An empty value, as from an unset variable, must not mean no settings.
	if cmd.Flags().Changed("settings") {
		settings, err := os.Open(f.settings)
		if err != nil {
			return gate.Unreadable(fmt.Sprintf("The settings could not be read: %v.", err), "Check the path."), nil
		}
		defer settings.Close()
		request.Settings = settings
	}
	if f.baseline {
		return gate.Baseline(cmd.Context(), request)
	}
	return gate.Check(cmd.Context(), request), nil
}

func (f checkFlags) render(env Env, result gate.Result) error {
	finder := locate.Finder{Root: cmp.Or(f.configDir, filepath.Dir(f.plan)), Settings: f.settings}
	switch f.format {
	case "json":
		return writeJSON(env.Stdout, result)
	case "markdown":
		return report.Markdown(env.Stdout, result)
	case "sarif":
		return report.SARIF(env.Stdout, result, finder.Find, f.plan, env.Version)
	case "github":
		return report.GitHub(env.Stdout, result, finder.Find)
	}
	return report.Text(env.Stdout, result)
}
