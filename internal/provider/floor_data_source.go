package provider

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var validUnit = stringvalidator.OneOf(
	string(catalog.GPU), string(catalog.Instance), string(catalog.VCPU), string(catalog.HourlySpend))

type floorArgs struct {
	InstanceTypes []string          `json:"instance_types"`
	Region        string            `json:"region"`
	Zones         []string          `json:"zones"`
	Unit          catalog.Unit      `json:"unit"`
	WindowDays    int               `json:"window_days"`
	WindowEnd     time.Time         `json:"window_end"`
	MissingHours  string            `json:"missing_hours"`
	Exclude       []usage.Exclusion `json:"exclude"`
	measure.Choice
}

func newFloorDataSource() datasource.DataSource {
	return &dataSource[floorArgs, measure.Measurement]{
		name:    "capacity_floor",
		failure: "Could not measure the floor",
		read:    readFloor,
		description: "Measures a floor: the least that a pool of instances used in any hour of a window, by " +
			"default the last 90 days. Capacity up to the floor would have been busy all the time, so the " +
			"gate (`capacity check`) denies a plan that commits to more. Set exactly one source of " +
			"usage: `file`, `prometheus`, `cloudwatch`, `capacity_manager` or `athena`. See [Measure a " +
			"floor](../guides/floor.md).",
		attributes: withSources(dataAttributes{
			"instance_types": optional.set(
				"The instance types to measure together, which are called the pool. Required, except with the "+
					"unit `hourly_spend`, which measures every type by default.",
				validInstanceType),
			"region": echoed.text(
				"The pool's region. Default: the provider's, or every region with the unit `hourly_spend`.",
				validRegion),
			"zones": optional.set(
				"The names or IDs of the zones to measure. Default: the whole region."),
			"unit": required.text(
				"What the source's numbers count: `gpu`, `instance` or `vcpu`. Use `hourly_spend` for the "+
					"On-Demand dollars an hour that a Savings Plan could cover.", validUnit),
			"window_days": echoed.whole("How many days to measure. Default 90.",
				int64validator.Between(1, usage.MaxDays)),
			"window_end": echoed.time(
				"End of the window, rounded down to the hour. " +
					"Default: the end of the last hour that the whole source covers."),
			"missing_hours": echoed.text(
				"How an hour with no data counts: `zero` (default) or `skip`. Skipping can only raise the floor.",
				stringvalidator.OneOf(measure.MissingZero, measure.MissingSkip)),
			"exclude": optional.objects(
				"Periods to leave out, such as an outage. The gate accepts the floor only if its settings "+
					"approve these periods.",
				dataAttributes{
					"start": required.time("Start of the period."),
					"end":   required.time("End of the period."),
					"reason": required.text(
						"Why this period does not reflect demand, such as the cause of the outage.",
						stringvalidator.LengthAtLeast(1)),
				}),

			"floor": result.number(
				"The least that was in use in any hour of the window, in `unit`."),
			"floor_instances": result.mapOf(
				"The floor in whole instances, rounded down, by instance type. Each entry is the whole floor "+
					"in that type, so do not add them up.",
				types.Int64Type),
			"floor_without_lowest": result.number(
				"What the floor would be without the hours that are at the floor. Null if every hour is."),
			"units_per_instance": result.mapOf(
				"How many of `unit` one instance has, by type: 8 GPUs for a `p5.48xlarge`.", types.Float64Type),
			"mean": result.number("The average usage in the window, in `unit`."),
			"peak": result.number("The usage in the busiest hour, averaged over that hour."),
			"hours": result.whole(
				"How many hours were counted. This is less than the window if the data begins later, or if " +
					"hours were ignored."),
			"hours_missing": result.whole("Hours with no data."),
			"hours_skipped": result.whole(
				"Hours with no data that were left out, because `missing_hours` is `skip`."),
			"hours_excluded": result.whole("Hours left out by `exclude`."),
			"hours_ignored": result.whole(
				"Hours that were not counted: `hours_skipped` plus `hours_excluded`."),
			"hours_at_floor": result.whole("How many hours fell to the floor."),
			"lowest_hours": result.list(
				"The start of each hour that fell to the floor, up to the first 48.", types.StringType),
			"window_start": result.text("Start of the window, or of the data if that is later."),
			"measured_at":  result.text("When the source was read."),
			"source":       result.text("The kind of source, such as `file`."),
			"source_name":  result.text("The file, server or table that was read."),
			"read_as": result.text(
				"How the source was read: the kind of export and its columns, the metric, or the whole query. " +
					"Check that it is what you meant."),
			"suggested_exclusion": result.object(
				"If a few short dips set the floor, the lines to paste to leave them out. Otherwise null.",
				suggestionAttributes),
			"resolution": result.text(
				"How much the source shows of the inside of an hour: `minimum` (every instant), `samples` " +
					"(several values an hour) or `hourly_means` (one value an hour, which hides a shorter dip)."),
			"data_fingerprint": result.text(
				"A digest of the usage, which is the same for the same usage. The gate uses it to stop one " +
					"fleet's usage from justifying two pools."),
			"history": result.text(
				"The usage in every hour of the window, in an encoded form. Pass it as `history` to " +
					"`capacity_break_even`, `capacity_options`, `capacity_backtest`, `capacity_ladder`, " +
					"`capacity_mix` or `capacity_ramp`."),
			"caveats": caveatsResult,
		}),
	}
}

var suggestionAttributes = dataAttributes{
	"floor": result.number("The floor without the outages, in `unit`."),
	"floor_instances": result.mapOf(
		"The floor without the outages, in whole instances of each type, rounded down.", types.Int64Type),
	"hours": result.whole("How many more hours would be left out."),
	"periods": result.objects("The outages, each with the hours that ramp down and up.", dataAttributes{
		"start": result.text("Start of the period."),
		"end":   result.text("End of the period."),
	}),
	"hcl": result.text(
		"The `exclude` argument to paste, with the periods that are already set. Write the cause in place of `" +
			measure.ReasonPlaceholder + "`."),
	"flags": result.text("The `--exclude` flags to paste after `capacity floor`."),
	"settings": result.text(
		"The YAML that a reviewer adds to the gate's settings to approve these periods."),
}

func (args floorArgs) pool(ctx context.Context, env *environment) (pool usage.Pool, err error) {
	pool = usage.Pool{InstanceTypes: args.InstanceTypes, Region: args.Region, Zones: args.Zones, Unit: args.Unit}
	switch {
	case !pool.CountsSpend() && len(pool.InstanceTypes) == 0:
		err = fmt.Errorf("a floor in the unit %s is for some instance types: set instance_types", pool.Unit)
	case !pool.CountsSpend():
		pool.Region, err = env.regionOr(ctx, args.Region)
	case args.Athena != nil && args.Athena.Region == "":
		// Spend is pooled over every region, so the provider's is only where to ask.
		args.Athena.Region, err = env.regionOr(ctx, args.Region)
	}
	return pool, err
}

func readFloor(ctx context.Context, env *environment, args floorArgs) (measure.Measurement, error) {
	pool, err := args.pool(ctx, env)
	if err != nil {
		return measure.Measurement{}, err
	}
	window := usage.Window{
		Days:        cmp.Or(args.WindowDays, usage.DefaultWindowDays),
		End:         args.WindowEnd,
		SkipMissing: args.MissingHours == measure.MissingSkip,
		Exclude:     args.Exclude,
	}
	return measure.Floor(ctx, env.access(), args.Choice, pool, window)
}
