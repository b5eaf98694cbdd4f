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
		description: "The least that a pool of instances used in any hour of a window. " +
			"The gate holds new commitments to it.",
		attributes: withSources(dataAttributes{
			"instance_types": optional.set(
				"The pool's instance types. Required, except for `hourly_spend`, which by default pools every type.",
				validInstanceType),
			"region": echoed.text("Region. Default: the provider's, or every region for `hourly_spend`.", validRegion),
			"zones":  optional.set("The pool's zone names or IDs, if it is not the whole region."),
			"unit": required.text(
				"What the numbers count: `gpu`, `instance`, `vcpu`, or `hourly_spend` for the On-Demand dollars "+
					"an hour that a Savings Plan could cover.", validUnit),
			"window_days": echoed.whole("Length of the window. Default 90.",
				int64validator.Between(1, usage.MaxDays)),
			"window_end": echoed.time(
				"End of the window, rounded down to the hour. " +
					"Default: the end of the last hour that the whole source covers."),
			"missing_hours": echoed.text(
				"How an hour with no data counts: `zero` (default) or `skip`. Skipping can only raise the floor.",
				stringvalidator.OneOf(measure.MissingZero, measure.MissingSkip)),
			"exclude": optional.objects(
				"Periods to leave out, such as an outage. The gate denies them unless the settings approve.",
				dataAttributes{
					"start":  required.time("Start of the period."),
					"end":    required.time("End of the period."),
					"reason": required.text("Why it says nothing about demand.", stringvalidator.LengthAtLeast(1)),
				}),

			"floor": result.number("The least hourly minimum, in `unit`."),
			"floor_instances": result.mapOf(
				"The floor in whole instances of each type, rounded down. These are alternatives, not to be added.",
				types.Int64Type),
			"floor_without_lowest": result.number(
				"What the floor would be without the hours that set it. Null if every hour does."),
			"units_per_instance": result.mapOf("The size of each type in `unit`.", types.Float64Type),
			"mean":               result.number("Mean of the hourly means."),
			"peak":               result.number("Greatest hourly mean."),
			"hours": result.whole(
				"Hours counted. It is less than the window where the source begins inside it, or hours are ignored."),
			"hours_missing":  result.whole("Hours with no data."),
			"hours_skipped":  result.whole("Missing hours that were left out."),
			"hours_excluded": result.whole("Hours left out by `exclude`."),
			"hours_ignored":  result.whole("Skipped plus excluded hours."),
			"hours_at_floor": result.whole("Hours whose minimum is the floor."),
			"lowest_hours":   result.list("When the first 48 of those began.", types.StringType),
			"window_start":   result.text("Start of the window, clipped to where the source begins."),
			"measured_at":    result.text("When this was read."),
			"source":         result.text("The kind of source, such as `file`."),
			"source_name":    result.text("Which file, server or table it was."),
			"read_as": result.text(
				"How it was read: the kind of export and its column, the metric, or the whole query."),
			"suggested_exclusion": result.object(
				"How to leave out the few short outages that set the floor. Null if none do.", suggestionAttributes),
			"resolution": result.text(
				"`minimum` (true at every instant), `samples` (several an hour) or `hourly_means` (one value an " +
					"hour)."),
			"data_fingerprint": result.text(
				"Equal for equal demand. The gate uses it to stop one fleet's usage from justifying two pools."),
			"history": result.text("The window's hours, compact and opaque, for the sizing data sources."),
			"caveats": caveatsResult,
		}),
	}
}

var suggestionAttributes = dataAttributes{
	"floor":           result.number("The floor without the outages, in `unit`."),
	"floor_instances": result.mapOf("That floor in whole instances of each type, rounded down.", types.Int64Type),
	"hours":           result.whole("How many more hours would be left out."),
	"periods": result.objects("The outages, each with the hours that ramp down and up.", dataAttributes{
		"start": result.text("Start of the period."),
		"end":   result.text("End of the period."),
	}),
	"hcl": result.text(
		"The `exclude` argument to paste, with the periods that are already set. Write the cause in place of `" +
			measure.ReasonPlaceholder + "`."),
	"flags":    result.text("The same as flags of `capacity floor`."),
	"settings": result.text("The YAML with which the reviewers approve it."),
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
