package cli

import (
	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate/report"
)

func explainCommand(env Env) *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Say why a rule exists, and how to pass or waive it",
		Long: "Print the page of one of the gate's rules: why it exists, what fails and passes, and how to waive " +
			"it. With no rule, list them all.",
		Example: examples(
			example("Read about a rule that capacity check named",
				"capacity explain above_floor"),
		),
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: gate.RuleNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listRules(env)
			}
			rule, err := gate.Describe(args[0])
			if err != nil {
				return err
			}
			return report.RulePage(env.Stdout, rule)
		},
	}
}

func listRules(env Env) error {
	var rules []gate.Rule
	for _, name := range gate.RuleNames() {
		rule, err := gate.Describe(name)
		if err != nil {
			return err
		}
		rules = append(rules, rule)
	}
	return report.RuleList(env.Stdout, rules)
}
