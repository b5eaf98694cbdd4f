package provider

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

func newBacktestDataSource() datasource.DataSource {
	return &dataSource[decide.BacktestSpec, decide.BacktestResult]{
		name:    "capacity_backtest",
		failure: "Could not run the backtest",
		read:    offline(decide.Backtest),
		description: "Shows what commitments of each length would have saved or lost on your own usage. At regular " +
			"dates in the past, it sizes a commitment from what was known then, and charges it for the " +
			"term that followed. See [Choose the term](../guides/sizing.md#choose-the-term).",
		attributes: dataAttributes{
			"history": required.text(
				"Your usage, as the `history` of a `capacity_floor`. Its `window_days` must cover at least " +
					"`lookback_days` plus one term."),
			"on_demand_rate": onDemandRateArgument,
			"committed_rate": committedRateArgument,
			"term_days": echoed.list(
				"The lengths of commitment to try, in days. Default 90, 180 and 360, or 365 and 1095 for "+
					"`hourly_spend`.",
				types.Int64Type),
			"lookback_days": echoed.whole(
				"How many days of earlier usage each commitment is sized from. Default 90.",
				int64validator.AtLeast(1)),
			"every_days": echoed.whole(
				"Days from one decision to buy until the next. Default 30.", int64validator.AtLeast(1)),
			"percentile": echoed.number(
				"The percentile of usage that the `percentile` rule commits to, up to 100. Default 10."),
			"caveats": caveatsResult,
			"results": result.objects(
				"One result for each term and rule, bought at once and in tranches.", backtestOutcome),
			"recommended": result.object(
				"The result that saved the most among those that the gate allows by default, or null if none "+
					"saved. For `hourly_spend`, it is the best result of the `floor` rule in a term that AWS "+
					"sells.",
				backtestOutcome),
			"advice": result.text(
				"The recommendation in words. It also names any result that saved more, but that the gate " +
					"would deny without an exception."),
		},
	}
}

var backtestOutcome = dataAttributes{
	"rule": result.text(
		"How each commitment was sized from the days before it: at their `floor`, a `percentile`, their " +
			"`mean` or the `forecast`."),
	"term_days": result.whole("The length of each commitment, in days."),
	"tranches": result.flag(
		"True if each decision buys only a part of the quantity, so that the parts end in turn. False if it " +
			"buys all at once."),
	"decisions": result.whole(
		"How many decisions were tested. Each needs its whole term inside the history."),
	"commitments": result.whole("How many of the decisions bought something."),
	"saving_share": result.number(
		"The saving, divided by the whole on-demand bill. Negative for a loss."),
	"hindsight_share": result.number(
		"The saving, divided by the most that could have been saved by buying in the same way with knowledge " +
			"of the future."),
	"losses":     result.whole("Commitments that lost money."),
	"loss_share": result.number("`losses` divided by `commitments`."),
	"worst_loss": result.number("The most money that one commitment lost."),
}
