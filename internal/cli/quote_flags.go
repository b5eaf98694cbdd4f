package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// quoteFlags are the arguments of capacity_break_even.
type quoteFlags struct {
	quote    decide.Quote
	quantity float64
}

func (q *quoteFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Float64Var(&q.quote.OnDemandRate, "on-demand-rate", 0, "on-demand price per unit and hour")
	flags.Float64Var(&q.quote.CommittedRate, "committed-rate", 0, "committed price per unit and hour")
	flags.Float64Var(&q.quantity, "quantity", 0, "units to commit to (default: the recommendation)")
	flags.Float64Var(&q.quote.AlreadyCommitted, "already-committed", 0, "units already held")
	flags.Int64Var(&q.quote.TermMonths, "term-months", 0, "length of the commitment")
	flags.BoolVar(&q.quote.SwapRight, "swap-right", false, "the contract allows a swap to newer hardware")
	cmd.MarkFlagsRequiredTogether("on-demand-rate", "committed-rate")
}

// judge returns nil when no rates were given.
func (q *quoteFlags) judge(cmd *cobra.Command, history usage.History) (*decide.BreakEven, error) {
	set := cmd.Flags().Changed
	if !set("on-demand-rate") {
		if set("quantity") || set("already-committed") || set("term-months") || set("swap-right") {
			return nil, errors.New("a break-even needs --on-demand-rate and --committed-rate")
		}
		return nil, nil
	}
	if q.quote.History = &history; set("quantity") {
		q.quote.Quantity = &q.quantity
	}
	result, err := decide.Judge(q.quote)
	return &result, err
}
