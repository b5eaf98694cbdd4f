package cli

import (
	"bytes"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

func reportCommand(env Env) *cobra.Command {
	var (
		from   usageFlags
		quote  quoteFlags
		output string
	)
	cmd := &cobra.Command{
		Use:     "report [FILE]",
		Short:   "Write the floor, the break-even and the backtest as one HTML page",
		Example: "  capacity report usage.csv --on-demand-rate 3.99 --committed-rate 3.19 --output sizing.html",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var evidence decidereport.Evidence
			if evidence.Measurement, err = from.measure(cmd, args, env); err != nil {
				return err
			}
			breakEven, err := quote.judge(cmd, evidence.Measurement.History)
			if err != nil || breakEven == nil {
				return errors.Join(err, errors.New("a report needs --on-demand-rate and --committed-rate"))
			}
			// The backtest takes all the history that there is, not only the floor's window.
			from.window.Days, from.exclude = max(from.window.Days, longWindowDays), nil
			long, err := from.measure(cmd, args, env)
			if evidence.BreakEven = *breakEven; err == nil {
				evidence.Backtest, err = decide.Replay(decide.Trial{History: long.History, OnDemandRate: quote.quote.OnDemandRate, CommittedRate: quote.quote.CommittedRate})
			}
			if err != nil {
				evidence.Backtest.Caveats = []string{"There is no backtest: " + err.Error() + "."}
			}
			var page bytes.Buffer
			if err := errors.Join(cmd.Context().Err(), decidereport.Page(&page, evidence)); err != nil {
				return err
			}
			if output != "" {
				return os.WriteFile(output, page.Bytes(), 0o666)
			}
			_, err = page.WriteTo(env.Stdout)
			return err
		},
	}
	from.register(cmd, usage.DefaultWindowDays)
	quote.register(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "`FILE` to write (default: standard output)")
	return cmd
}
