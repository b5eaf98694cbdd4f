package cli

import (
	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

func floorCommand(env Env) *cobra.Command {
	var (
		from   usageFlags
		quote  quoteFlags
		format string
	)
	cmd := &cobra.Command{
		Use:   "floor [FILE]",
		Short: "Measure the least that a fleet used in any hour",
		Long: "Measure the least that a fleet used in any hour of a window, from exported files, Prometheus, CloudWatch, Capacity Manager or Athena.\n" +
			"The flags are the arguments of the capacity_floor data source. With both rates, it adds the break-even.",
		Example: "  capacity floor usage.csv\n" +
			"  capacity floor usage.csv --unit gpu --instance-types p5.48xlarge --on-demand-rate 3.99 --committed-rate 3.19\n" +
			"  capacity floor jobs.csv.gz --where cluster=a,b --format json\n" +
			"  capacity floor --prometheus https://prometheus.example --preset kueue --unit gpu --instance-types p5.48xlarge --region us-east-1 --format settings",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			measured, err := from.measure(cmd, args, env)
			if err != nil {
				return err
			}
			breakEven, err := quote.judge(cmd, measured.History)
			if err != nil {
				return err
			}
			if format == "settings" {
				return measurereport.Settings(env.Stdout, measured)
			}
			if format == "json" {
				return writeJSON(env.Stdout, struct {
					measure.Measurement
					BreakEven *decide.BreakEven `json:"break_even,omitempty"`
				}{measured, breakEven})
			}
			return decidereport.Floor(env.Stdout, measured, breakEven)
		},
	}
	from.register(cmd, usage.DefaultWindowDays)
	quote.register(cmd)
	choiceFlag(cmd, &format, "format", "text", "form of the output", "text", "json", "settings")
	return cmd
}
