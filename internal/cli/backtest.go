package cli

import (
	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
)

type backtestFlags struct {
	usage  usageFlags
	spec   decide.BacktestSpec
	format string
}

// backtestJSON is capacity_backtest's results, with how the usage was read.
type backtestJSON struct {
	decide.BacktestResult
	ReadAs string `json:"read_as"`
}

func backtestCommand(env Env) *cobra.Command {
	var f backtestFlags
	cmd := &cobra.Command{
		Use:   "backtest [FILE]",
		Short: "Show what committing would have saved in the past",
		Long: "Show what committing would have saved or lost in the past. It replays your history, and sizes a " +
			"commitment at each step by the floor and by other rules, knowing only the days before that " +
			"step.\n\n" +
			"The usage comes from a FILE (a CSV, Parquet or Slurm export), or from Prometheus, CloudWatch, " +
			"Capacity Manager or Athena.",
		Example: examples(
			example("Try commitments of 90 and 180 days",
				`capacity backtest gpus.csv --on-demand-rate 3.99 --committed-rate 3.19 \`,
				"  --term-days 90,180"),
		),
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args, env) },
	}
	f.usage.register(cmd, decide.BacktestWindowDays)
	flags := cmd.Flags()
	flags.Float64Var(&f.spec.OnDemandRate, "on-demand-rate", decide.AssumedOnDemandRate,
		"on-demand `price` of one unit for one hour")
	flags.Float64Var(&f.spec.CommittedRate, "committed-rate", decide.AssumedCommittedRate,
		"committed `price` of one unit for one hour")
	cmd.MarkFlagsRequiredTogether("on-demand-rate", "committed-rate")
	flags.IntSliceVar(&f.spec.TermDays, "term-days", nil,
		"lengths of commitment to try, in `days` (default 90,180,360, or 365,1095 for hourly_spend)")
	flags.IntVar(&f.spec.LookbackDays, "lookback-days", decide.DefaultLookbackDays,
		"`days` of history that each decision sees")
	flags.IntVar(&f.spec.EveryDays, "every-days", decide.DefaultEveryDays, "`days` between decisions")
	flags.Float64Var(&f.spec.Percentile, "percentile", decide.DefaultPercentile,
		"`percent` at which the percentile rule commits")
	choiceFlag(cmd, &f.format, "format", "text", "`form` of the output", "text", "json")
	return cmd
}

func (f *backtestFlags) run(cmd *cobra.Command, args []string, env Env) error {
	request, err := f.usage.request(cmd, args, env)
	if err != nil {
		return err
	}
	measured, err := request.measure(cmd.Context())
	if err != nil {
		return err
	}
	f.spec.History = measured.History
	backtest, err := decide.Backtest(f.spec)
	if err != nil {
		return err
	}
	if !cmd.Flags().Changed("on-demand-rate") {
		backtest.Caveats = append(backtest.Caveats, decide.AssumedRatesCaveat)
	}
	backtest.Caveats = append(backtest.Caveats, measured.Caveats...)
	if f.format == "json" {
		return writeJSON(env.Stdout, backtestJSON{BacktestResult: backtest, ReadAs: measured.ReadAs})
	}
	return decidereport.Backtest(env.Stdout, backtest, measured.ReadAsInBrief())
}
