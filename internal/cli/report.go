package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

type reportFlags struct {
	advice adviceFlags
	output string
}

// needFlags say what is needed. Without them a report is of the usage alone, so it is written even with no advice.
var needFlags = []string{
	"start", "duration-days", "instance-count", "quote", "held", "inventory", "settings", "account",
}

func reportCommand(env Env) *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report [FILE]",
		Short: "Write the advice and its evidence as a page to sign",
		Long: "Write one HTML page for whoever signs off a purchase. It is the page of capacity advise --format " +
			"html, with a backtest over all of your history. If the usage is too weak for the gate to accept, " +
			"the page shows what was measured and gives no decision.\n\n" +
			"The usage comes from a FILE (a CSV, Parquet or Slurm export), or from Prometheus, CloudWatch, " +
			"Capacity Manager or Athena.",
		Example: examples(
			example("Write the page at your own prices, for one GPU and hour",
				`capacity report gpus.csv --unit gpu --instance-types p5.48xlarge \`,
				`  --region us-east-1 --on-demand-rate 3.99 --committed-rate 3.19 \`,
				"  --output sizing.html"),
		),
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args, env) },
	}
	f.advice.register(cmd)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "`file` to write (default: standard output)")
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, args []string, env Env) error {
	ctx := cmd.Context()
	evidence, request, err := f.evidence(cmd, args, env)
	if err != nil {
		return err
	}
	evidence.BacktestRates = f.backtestRates(evidence.Advice)
	evidence.Backtest, evidence.WhyNoBacktest = backtestAll(ctx, request, evidence.BacktestRates)

	// The page is whole before any of it is written, so that a failure or an interrupt leaves no file.
	var page bytes.Buffer
	err = errors.Join(ctx.Err(), decidereport.Page(&page, evidence))
	if err != nil {
		return err
	}
	if evidence.WhyNoAdvice != nil {
		fmt.Fprintln(env.Stderr, "Warning: the page gives no decision:", evidence.WhyNoAdvice)
	}
	for _, warning := range evidence.Advice.Warnings {
		fmt.Fprintln(env.Stderr, "Warning:", words.OneLine(warning))
	}
	if f.output != "" {
		return os.WriteFile(f.output, page.Bytes(), 0o666)
	}
	_, err = page.WriteTo(env.Stdout)
	return err
}

func (f *reportFlags) evidence(
	cmd *cobra.Command, args []string, env Env,
) (decidereport.Evidence, usageRequest, error) {
	given := cmd.Flags().Changed
	ofUsageAlone := given("on-demand-rate") && given("committed-rate") && !slices.ContainsFunc(needFlags, given)
	if ofUsageAlone {
		// With both rates it has all that it needs, so it asks AWS nothing.
		f.advice.account = accountOff
	}
	a, refusal := f.advice.advise(cmd, args, env)
	_, isWeak := errors.AsType[*advice.WeakEvidenceError](refusal)
	var err error
	switch {
	case refusal == nil && a.result.OnDemandRate == nil:
		err = errors.New("a report needs --on-demand-rate, or an AWS account to take prices from")
	case refusal == nil, isWeak:
	case !ofUsageAlone:
		err = refusal
	default:
		a, err = f.measureOnly(cmd, args, env)
	}
	return decidereport.Evidence{Measurement: a.measured, Advice: a.result, WhyNoAdvice: refusal}, a.usage, err
}

// measureOnly fails on what cannot be measured, and on rates that cannot be.
func (f *reportFlags) measureOnly(cmd *cobra.Command, args []string, env Env) (advised, error) {
	rates := f.advice.rates
	_, err := decide.BreakEven(decide.Quote{OnDemandRate: rates.OnDemand, CommittedRate: rates.Committed})
	if err != nil {
		return advised{}, err
	}
	request, err := f.advice.usage.request(cmd, args, env)
	if err != nil {
		return advised{}, err
	}
	measured, err := request.measure(cmd.Context())
	return advised{measured: measured, usage: request}, err
}

// backtestRates are the recommendation's if it has a discount, and otherwise those that were given.
func (f *reportFlags) backtestRates(result advice.Result) decide.BacktestSpec {
	spec := decide.BacktestSpec{OnDemandRate: f.advice.rates.OnDemand, CommittedRate: f.advice.rates.Committed}
	if result.OnDemandUnitRate != nil {
		spec.OnDemandRate = *result.OnDemandUnitRate
	}
	chosenRate := result.Chosen().UnitRate
	if chosenRate != nil && *chosenRate < spec.OnDemandRate {
		spec.CommittedRate = *chosenRate
	}
	return spec
}

// backtestAll measures again, over all the history that there is.
func backtestAll(ctx context.Context, request usageRequest, spec decide.BacktestSpec) (decide.BacktestResult, error) {
	if spec.CommittedRate == 0 || spec.CommittedRate >= spec.OnDemandRate {
		return decide.BacktestResult{}, errors.New("it needs a --committed-rate with a discount")
	}
	request.window = decide.BacktestWindow(request.window)
	long, err := request.measure(ctx)
	if err != nil {
		return decide.BacktestResult{}, err
	}
	spec.History = long.History
	return decide.Backtest(spec)
}
