package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
)

func policiesCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "policies",
		Short: "Export the rules for Conftest, OPA or a CI service",
		Long:  "Run the gate's rules somewhere other than capacity check, or let an editor check the settings.",
		Example: examples(
			example("Write the rules for Conftest",
				"capacity policies export policy/"),
		),
		Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(exportCommand(env), schemaCommand(env))
	return cmd
}

func policyFlag(cmd *cobra.Command, dirs *[]string) {
	cmd.Flags().StringArrayVar(dirs, "policy", nil, "`folder` of your team's own rules, in Rego; may be repeated")
	_ = cmd.MarkFlagDirname("policy")
}

func exportCommand(env Env) *cobra.Command {
	var (
		host                            string
		settings, inventories, teamDirs []string
		force                           bool
	)
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Write the rules in the form that a policy host takes",
		Long: "Write the gate's rules to a directory, in the form that a policy host such as Conftest or " +
			"Spacelift takes. The settings and inventories are built in, so export again when they change.",
		Example: examples(
			example("For Conftest",
				"capacity policies export policy/"),
			example("For Spacelift, with the settings built in",
				"capacity policies export --host spacelift --settings capacity.yaml spacelift/"),
		),
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := args[0]
			files, err := gate.Export(cmd.Context(), host, gate.Paths(settings...), teamDirs, gate.Paths(inventories...)...)
			if err != nil {
				return err
			}
			err = files.Save(dir, force)
			if err != nil {
				return err
			}
			fmt.Fprintf(env.Stderr, "Wrote the rules for %s to %s.\n", host, dir)
			return nil
		},
	}
	choiceFlag(cmd, &host, "host", "conftest", "`host` that will run the rules (opa writes a bundle)", gate.Hosts...)
	cmd.Flags().StringArrayVar(&settings, "settings", nil, "the gate's settings `file`; several are merged")
	cmd.Flags().StringArrayVar(&inventories, "inventory", nil,
		"`file` from capacity inventory --format json; may be repeated")
	cmd.Flags().BoolVar(&force, "force", false, "overwrite files that differ")
	policyFlag(cmd, &teamDirs)
	return cmd
}

func schemaCommand(env Env) *cobra.Command {
	var teamDirs []string
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema of the settings, for editors",
		Long:  "Print a JSON Schema of the gate's settings, so that an editor can complete and check them.",
		Example: examples(
			example("Save it beside the settings",
				"capacity policies schema > capacity.schema.json"),
		),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema, err := gate.SettingsSchema(cmd.Context(), teamDirs)
			if err != nil {
				return err
			}
			return writeJSON(env.Stdout, schema)
		},
	}
	policyFlag(cmd, &teamDirs)
	return cmd
}
