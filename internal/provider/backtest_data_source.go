package provider

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

func newBacktestDataSource() datasource.DataSource {
	return &dataSource[decide.BacktestSpec, decide.BacktestResult]{
		name:        "capacity_backtest",
		failure:     "Could not run the backtest",
		read:        offline(decide.Backtest),
		description: "Replays sizing rules and terms over a long history, using only what was known at each decision.",
		attributes: dataAttributes{
			"history":        required.text("The `history` of a `capacity_floor` with a long window."),
			"on_demand_rate": onDemandRateArgument,
			"committed_rate": committedRateArgument,
			"term_days": echoed.list("Terms to try. Default 90, 180 and 360, or 365 and 1095 for `hourly_spend`.",
				types.Int64Type),
			"lookback_days": echoed.whole("Days known at each decision. Default 90.", int64validator.AtLeast(1)),
			"every_days":    echoed.whole("Days between decisions. Default 30.", int64validator.AtLeast(1)),
			"percentile":    echoed.number("For the `percentile` rule, up to 100. Default 10."),
			"caveats":       caveatsResult,
			"results":       result.objects("One for each term, way of buying and rule.", backtestOutcome),
			"recommended": result.object(
				"The result that saved the most of those that the gate allows, or null if none saved. "+
					"For `hourly_spend`, of those by the floor rule in a term that is sold.",
				backtestOutcome),
			"advice": result.text("The choice in words, and what saved more with a waiver."),
		},
	}
}

var backtestOutcome = dataAttributes{
	"rule":      result.text("`floor`, `percentile`, `mean` or `forecast`."),
	"term_days": result.whole("The term."),
	"tranches": result.flag(
		"Whether each decision buys only its part, so that commitments expire in turn."),
	"decisions":       result.whole("Decisions whose term ends within the history."),
	"commitments":     result.whole("Those that committed to something."),
	"saving_share":    result.number("Saving over the whole on-demand bill. Negative for a loss."),
	"hindsight_share": result.number("Saving over that of the best quantity for each term, or of the best tranches."),
	"losses":          result.whole("Commitments that lost money."),
	"loss_share":      result.number("Those over all commitments."),
	"worst_loss":      result.number("The largest loss, in money."),
}
