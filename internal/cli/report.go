package cli

import (
	"bytes"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

type reportFlags struct {
	usage  usageFlags
	quote  quoteFlags
	output string
}

func reportCommand(env Env) *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:     "report [FILE]",
		Short:   "Write the floor, the break-even and the backtest as one HTML page",
		Example: "  capacity report usage.csv --on-demand-rate 3.99 --committed-rate 3.19 --output sizing.html",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd, args, env) },
	}
	f.usage.register(cmd, usage.DefaultWindowDays)
	f.quote.register(cmd)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "`FILE` to write (default: standard output)")
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, args []string, env Env) error {
	ctx := cmd.Context()
	request, err := f.usage.request(cmd, args, env)
	if err != nil {
		return err
	}
	measured, err := request.measure(ctx)
	if err != nil {
		return err
	}
	breakEven, err := f.quote.breakEven(cmd, measured.History)
	if err != nil || breakEven == nil {
		return errors.Join(err, errors.New("a report needs --on-demand-rate and --committed-rate"))
	}
	evidence := decidereport.Evidence{Measurement: measured, BreakEven: *breakEven}
	evidence.Backtest, evidence.WhyNoBacktest = f.backtest(ctx, request)

	// The page is whole before any of it is written, so that a failure or an interrupt leaves no file.
	var page bytes.Buffer
	err = errors.Join(ctx.Err(), decidereport.Page(&page, evidence))
	if err != nil {
		return err
	}
	if f.output != "" {
		return os.WriteFile(f.output, page.Bytes(), 0o666)
	}
	_, err = page.WriteTo(env.Stdout)
	return err
}

func (f *reportFlags) backtest(ctx context.Context, request usageRequest) (decide.BacktestResult, error) {
	request.window = decide.BacktestWindow(request.window)
	long, err := request.measure(ctx)
	if err != nil {
		return decide.BacktestResult{}, err
	}
	return decide.Backtest(decide.BacktestSpec{
		History:       long.History,
		OnDemandRate:  f.quote.OnDemandRate,
		CommittedRate: f.quote.CommittedRate,
	})
}
