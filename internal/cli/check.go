package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/report"
)

type checkFlags struct {
	settings, format string
}

func checkCommand(env Env) *cobra.Command {
	var flags checkFlags
	renderers := map[string]func(io.Writer, gate.Result) error{"text": report.Text, "json": writeJSON[gate.Result]}
	cmd := &cobra.Command{
		Use:   "check [PLAN.json]",
		Short: "Deny a plan that commits above the floor or leaves a reservation open",
		Long: "Judge the JSON of a Terraform or OpenTofu plan, from a file or from standard input.\n" +
			"It exits with 0 if the plan is allowed, 1 if it is denied, and 2 if it could not be judged.",
		Example: "  terraform plan -out plan && terraform show -json plan > plan.json\n" +
			"  capacity check plan.json --settings capacity.yaml\n" +
			"  tofu show -json plan | capacity check --format json",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && isTerminal(env.Stdin) {
				return errors.New("name a plan's JSON file, or pipe it in; see capacity check --help")
			}
			result := flags.check(cmd, args)
			switch err := renderers[flags.format](env.Stdout, result); {
			case err != nil:
				return err
			case !result.Judged():
				return exitStatus(exitFailed)
			case result.Verdict != gate.Allow:
				return exitStatus(exitDenied)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&flags.settings, "settings", "", "the reviewers' settings `FILE`, in YAML or JSON")
	choiceFlag(cmd, &flags.format, "format", "text", "form of the output", slices.Sorted(maps.Keys(renderers))...)
	return cmd
}

func (f checkFlags) check(cmd *cobra.Command, args []string) gate.Result {
	request := gate.Request{Plan: cmd.InOrStdin()}
	if len(args) == 1 && args[0] != "-" {
		plan, err := os.Open(args[0])
		if err != nil {
			return gate.Unreadable(fmt.Sprintf("The plan could not be read: %v.", err), "Check the path.")
		}
		defer plan.Close()
		request.Plan = plan
	}
	// An empty value, as from an unset variable, must not mean no settings.
	if cmd.Flags().Changed("settings") {
		settings, err := os.Open(f.settings)
		if err != nil {
			return gate.Unreadable(fmt.Sprintf("The settings could not be read: %v.", err), "Check the path.")
		}
		defer settings.Close()
		request.Settings = settings
	}
	return gate.Check(cmd.Context(), request)
}
