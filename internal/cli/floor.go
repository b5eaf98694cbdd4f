package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

type floorFlags struct {
	usage          usageFlags
	quote          quoteFlags
	allPools       bool
	format, update string
}

// floorJSON is capacity_floor's results, with capacity_break_even's inside them.
type floorJSON struct {
	measure.Measurement
	BreakEven *decide.BreakEvenResult `json:"break_even,omitempty"`
}

func floorCommand(env Env) *cobra.Command {
	var f floorFlags
	cmd := &cobra.Command{
		Use:   "floor [FILE]",
		Short: "Find the floor: the least that you used in any hour",
		Long: "Find the floor: the least that you used in any hour of the last 90 days. Capacity up to the floor " +
			"was never idle, so that is how much you can commit to. With two prices, it also says whether a " +
			"commitment pays.\n\n" +
			"The usage comes from a FILE (a CSV, Parquet or Slurm export), or from Prometheus, CloudWatch, " +
			"Capacity Manager or Athena. The flags are the arguments of the capacity_floor data source.",
		Example: examples(
			example("The floor of each region and instance type in an export",
				"capacity floor usage.csv --all-pools"),
			example("One floor, and whether a commitment at this price pays",
				`capacity floor gpus.csv --unit gpu --instance-types p5.48xlarge \`,
				"  --on-demand-rate 3.99 --committed-rate 3.19"),
			example("Write the floors into the gate's settings",
				"capacity floor usage.csv --all-pools --update capacity.yaml"),
			example("Count the GPUs that Kueue admitted",
				`capacity floor --prometheus https://prometheus.example --preset kueue \`,
				"  --unit gpu --instance-types p5.48xlarge --region us-east-1"),
		),
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args, env) },
	}
	f.usage.register(cmd, usage.DefaultWindowDays)
	f.quote.register(cmd)
	cmd.Flags().BoolVar(&f.allPools, "all-pools", false, "measure each region and instance type in the source")
	cmd.Flags().StringVar(&f.update, "update", "", "write the floors into the gate's settings `file`")
	choiceFlag(cmd, &f.format, "format", "text", "`form` of the output", "text", "json", "settings")
	return cmd
}

func (f *floorFlags) run(cmd *cobra.Command, args []string, env Env) error {
	request, err := f.usage.request(cmd, args, env)
	if err != nil {
		return err
	}
	if f.allPools || cmd.Flags().Changed("update") {
		return f.runPools(cmd, request)
	}
	measured, err := request.measure(cmd.Context())
	if err != nil {
		return err
	}
	breakEven, err := f.quote.breakEvenOf(cmd, measured)
	if err != nil {
		return err
	}
	switch f.format {
	case "settings":
		return writeFloorSettings(env, measured)
	case "json":
		return writeJSON(env.Stdout, floorJSON{Measurement: measured, BreakEven: breakEven})
	}
	return decidereport.Floor(env.Stdout, measured, breakEven)
}

// writeFloorSettings also warns on standard error, since standard output usually goes to a file unread.
func writeFloorSettings(env Env, measured measure.Measurement) error {
	err := measurereport.Settings(env.Stdout, measured)
	if err != nil {
		return err
	}
	for _, warning := range measurereport.SettingsWarnings(measured) {
		fmt.Fprintln(env.Stderr, "Warning:", warning)
	}
	return nil
}
