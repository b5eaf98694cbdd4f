package cli

import (
	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// longWindowDays takes in all of most sources.
const longWindowDays = 5 * 365

func backtestCommand(env Env) *cobra.Command {
	var (
		from   usageFlags
		trial  decide.Trial
		format string
	)
	cmd := &cobra.Command{
		Use:     "backtest [FILE]",
		Short:   "Replay sizing rules and terms over a long history",
		Example: "  capacity backtest usage.csv --on-demand-rate 3.99 --committed-rate 3.19 --term-days 90,180",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			measured, err := from.measure(cmd, args, env)
			if err != nil {
				return err
			}
			trial.History = measured.History
			outcomes, err := decide.Replay(trial)
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("on-demand-rate") {
				outcomes.Caveats = append(outcomes.Caveats, "No rates were given, so this takes a 25% discount, and losses are in on-demand unit-hours.")
			}
			if outcomes.Caveats = append(outcomes.Caveats, measured.Caveats...); format == "json" {
				return writeJSON(env.Stdout, outcomes)
			}
			return decidereport.Backtest(env.Stdout, outcomes)
		},
	}
	from.register(cmd, longWindowDays)
	flags := cmd.Flags()
	flags.Float64Var(&trial.OnDemandRate, "on-demand-rate", 1, "on-demand price per unit and hour")
	flags.Float64Var(&trial.CommittedRate, "committed-rate", 0.75, "committed price per unit and hour")
	cmd.MarkFlagsRequiredTogether("on-demand-rate", "committed-rate")
	flags.IntSliceVar(&trial.TermDays, "term-days", []int{90, 180, 360}, "terms to try")
	flags.IntVar(&trial.LookbackDays, "lookback-days", usage.DefaultWindowDays, "days known at each decision")
	flags.IntVar(&trial.EveryDays, "every-days", 30, "days between decisions")
	flags.Float64Var(&trial.Percentile, "percentile", 10, "for the percentile rule")
	choiceFlag(cmd, &format, "format", "text", "form of the output", "text", "json")
	return cmd
}
