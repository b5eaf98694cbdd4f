package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// needRates are the flags that mean nothing without both rates.
var needRates = []string{"quantity", "already-committed", "term-months", "swap-right"}

// quoteFlags are the arguments of capacity_break_even.
type quoteFlags struct {
	decide.Quote
	quantity float64
}

func (q *quoteFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Float64Var(&q.OnDemandRate, "on-demand-rate", 0, "on-demand `price` of one unit for one hour")
	flags.Float64Var(&q.CommittedRate, "committed-rate", 0, "committed `price` of one unit for one hour")
	flags.Float64Var(&q.quantity, "quantity", 0, "`units` to commit to (default: what it recommends)")
	flags.Float64Var(&q.AlreadyCommitted, "already-committed", 0, "`units` that you already hold")
	flags.Int64Var(&q.TermMonths, "term-months", 0, "`months` that the commitment lasts")
	flags.BoolVar(&q.SwapRight, "swap-right", false, "the contract allows a swap to newer hardware")
	cmd.MarkFlagsRequiredTogether("on-demand-rate", "committed-rate")
}

// breakEvenOf also judges the evidence, as of its measuring.
func (q *quoteFlags) breakEvenOf(cmd *cobra.Command, measured measure.Measurement) (*decide.BreakEvenResult, error) {
	q.Now = measured.MeasuredAt
	return q.breakEven(cmd, measured.History)
}

// breakEven returns nil when no rates were given.
func (q *quoteFlags) breakEven(cmd *cobra.Command, history usage.History) (*decide.BreakEvenResult, error) {
	given := cmd.Flags().Changed
	if !given("on-demand-rate") {
		if slices.ContainsFunc(needRates, given) {
			return nil, errors.New("a break-even needs --on-demand-rate and --committed-rate")
		}
		return nil, nil
	}
	quote := q.Quote
	quote.History = &history
	if given("quantity") {
		quote.Quantity = &q.quantity
	}
	result, err := decide.BreakEven(quote)
	return &result, err
}
