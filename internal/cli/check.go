package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate/locate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// planOnStdin is the name of a plan that is piped in.
const planOnStdin = "-"

type checkFlags struct {
	plans, settings, policies         []string
	inventories                       []string
	format, configDir                 string
	baseline, additions, settingsOnly bool
}

func checkCommand(env Env) *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [PLAN.json ...]",
		Short: "Deny a plan that commits to more than you use",
		Long: "Check a Terraform or OpenTofu plan against the gate's rules. The gate denies, among other things, " +
			"a commitment above the floor (the least that you used in any hour) and an open reservation, which " +
			"any instance can take. It reads the plan's JSON from a file or from standard input, and calls " +
			"nothing. Several plans are judged as if all were applied.\n\n" +
			"It exits with 0 if the plans are allowed, 1 if they are denied, and 2 if they could not be " +
			"judged. With settings and no plan, it exits with 0 if the settings are valid, and 2 if they are " +
			"not.",
		Example: examples(
			example("Check a plan",
				"terraform plan -out plan && terraform show -json plan > plan.json",
				"capacity check plan.json --settings capacity.yaml"),
			example("Count what other accounts hold, and write a pull-request comment",
				`capacity check plan.json --settings capacity.yaml \`,
				"  --inventory inventory.json --format markdown"),
			example("Start on an existing estate: print waivers for what is there",
				"capacity check plan.json --baseline"),
		),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.plans = args
			return flags.run(cmd.Context(), env)
		},
	}
	cmd.Flags().StringArrayVar(&flags.settings, "settings", nil,
		"`file` of floors, limits and waivers, in YAML or JSON; several are merged")
	cmd.Flags().StringArrayVar(&flags.inventories, "inventory", nil,
		"`file` from capacity inventory --format json, so that what is held elsewhere counts; may be repeated")
	cmd.Flags().BoolVar(&flags.settingsOnly, "settings-only", false,
		"validate the settings, and read no plan even if standard input is a pipe")
	cmd.Flags().StringVar(&flags.configDir, "config-dir", "",
		"`folder` of the root module, or a tree of them, in which sarif and github find line numbers (default: each "+
			"plan's)")
	cmd.Flags().BoolVar(&flags.baseline, "baseline", false,
		"print 90-day waivers for what the plans leave as it is, and exit with 0")
	cmd.Flags().BoolVar(&flags.additions, "additions", false,
		"print the address of each commitment that the plans add, and exit with 1 if there is any")
	policyFlag(cmd, &flags.policies)
	choiceFlag(cmd, &flags.format, "format", "text", "`form` of the output",
		"text", "json", "markdown", "sarif", "github")
	cmd.MarkFlagsMutuallyExclusive("baseline", "additions", "format")
	cmd.MarkFlagsMutuallyExclusive("baseline", "additions", "settings-only")
	cmd.MarkFlagsMutuallyExclusive("additions", "settings")
	cmd.MarkFlagsMutuallyExclusive("inventory", "additions")
	cmd.MarkFlagsMutuallyExclusive("inventory", "settings-only")
	_ = cmd.MarkFlagDirname("config-dir")
	return cmd
}

func (f checkFlags) run(ctx context.Context, env Env) error {
	// An empty pipe is a `terraform show` that failed, and must not pass as valid settings.
	hasNoPlan := len(f.plans) == 0 && !isRedirected(env.Stdin)
	needsPlan := len(f.settings) == 0 || f.baseline || len(f.inventories) > 0
	switch {
	case f.settingsOnly, hasNoPlan && !needsPlan:
		return f.validate(ctx, env)
	case len(f.plans) == 0 && isTerminal(env.Stdin):
		return errors.New("name a plan's JSON file, or pipe it in; see capacity check --help")
	case len(f.plans) == 0:
		f.plans = []string{planOnStdin}
	}

	request := gate.Request{
		Plans:       f.planInputs(env),
		Settings:    gate.Paths(f.settings...),
		Inventories: gate.Paths(f.inventories...),
		Policies:    f.policies,
	}
	switch {
	case f.baseline:
		return writeBaseline(ctx, env, request)
	case f.additions:
		return writeAdditions(ctx, env, request)
	}
	result := gate.Check(ctx, request)
	return cmp.Or(f.render(env, result, f.plans[0]), exitStatusOf(result))
}

// isRedirected is false for a terminal and for the null device.
func isRedirected(stdin io.Reader) bool {
	file, isFile := stdin.(*os.File)
	if !isFile {
		return stdin != nil
	}
	info, err := file.Stat()
	return err != nil || info.Mode()&fs.ModeCharDevice == 0
}

func (f checkFlags) planInputs(env Env) []gate.Input {
	plans := gate.Paths(f.plans...)
	for i := range plans {
		if plans[i].Name == planOnStdin {
			plans[i].Content = env.Stdin
		}
	}
	return plans
}

func (f checkFlags) validate(ctx context.Context, env Env) error {
	if len(f.settings) == 0 || len(f.plans) > 0 {
		return errors.New("--settings-only takes --settings FILE, and no plan; see capacity check --help")
	}
	result := gate.Validate(ctx, gate.Paths(f.settings...), f.policies, env.Now())
	err := f.render(env, result, f.settings[0])
	if err == nil && result.Verdict != gate.Allow {
		return exitStatus(exitFailed)
	}
	return err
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

func writeBaseline(ctx context.Context, env Env, request gate.Request) error {
	result, waivers := gate.Baseline(ctx, request)
	if !result.Readable() {
		return errors.Join(report.Text(env.Stderr, result), exitStatus(exitFailed))
	}
	return report.Baseline(env.Stdout, waivers)
}

func writeAdditions(ctx context.Context, env Env, request gate.Request) error {
	result, addresses := gate.Additions(ctx, request.Plans, request.Policies)
	if !result.Readable() {
		return errors.Join(report.Text(env.Stderr, result), exitStatus(exitFailed))
	}
	for _, address := range addresses {
		fmt.Fprintln(env.Stdout, words.OneLine(address))
	}
	if len(addresses) > 0 {
		return exitStatus(exitDenied)
	}
	return nil
}

// render takes the path of the first file that was checked, for the findings that name no plan.
func (f checkFlags) render(env Env, result gate.Result, checked string) error {
	finder := locate.Finder{ConfigDir: f.configDir, Settings: f.settings, SeveralPlans: len(f.plans) > 1}
	find := func(finding gate.Finding) locate.Place {
		return finder.Find(cmp.Or(finding.Plan, checked), finding.Address)
	}
	switch f.format {
	case "json":
		return writeJSON(env.Stdout, result)
	case "markdown":
		return report.Markdown(env.Stdout, result)
	case "sarif":
		return report.SARIF(env.Stdout, result, find, checked, env.Version)
	case "github":
		return report.GitHub(env.Stdout, result, find)
	}
	return report.Text(env.Stdout, result)
}
