package provider

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/objectvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
)

// floorSource is the argument of capacity_floor for one field of measure.Choice.
type floorSource struct {
	kind, description string
	attributes        dataAttributes
}

var floorSources = []floorSource{{
	kind:        "file",
	description: "Usage from exported files. Set exactly one source.",
	attributes:  fileAttributes,
}, {
	kind:        "prometheus",
	description: "Usage from Prometheus, Thanos, Mimir or Amazon Managed Prometheus.",
	attributes:  prometheusAttributes,
}, {
	kind:        "cloudwatch",
	description: "Usage from a CloudWatch metric in the pool's region.",
	attributes:  cloudWatchAttributes,
}, {
	kind:        "capacity_manager",
	description: "Usage from EC2 Capacity Manager. `{}` is enough.",
	attributes:  capacityManagerAttributes,
}, {
	kind:        "athena",
	description: "Usage from an hourly CUR 2.0 table. Each plan runs a billed scan, unless Athena reuses a result.",
	attributes:  athenaAttributes,
}}

// withSources adds an argument for each source.
func withSources(own dataAttributes) dataAttributes {
	first, others := floorSources[0], floorSources[1:]
	var otherPaths []path.Expression
	for _, source := range others {
		own[source.kind] = optional.object(source.description, source.attributes)
		otherPaths = append(otherPaths, path.MatchRoot(source.kind))
	}
	own[first.kind] = optional.object(first.description, first.attributes, objectvalidator.ExactlyOneOf(otherPaths...))
	return own
}

var (
	listOfText       = types.ListType{ElemType: types.StringType}
	accountsArgument = optional.set("Count only these accounts.", validAccountID)
	spotArgument     = optional.flag("Count Spot instances too. Default false.")
)

var fileAttributes = dataAttributes{
	"path": required.text(
		"A time series, job records or a bill: delimited text, `sacct` or `nvidia-smi` output, " +
			"saved JSON or Parquet. A glob reads several files as one."),
	"time_column": optional.text(
		"The column of times, in a time series. Name a column only if the header leaves it in doubt."),
	"start_column":    optional.text("Column of each job's start."),
	"end_column":      optional.text("Column of each job's end."),
	"duration_column": optional.text("Column of how long each job ran, in place of its end or its start."),
	"duration_unit": optional.text(
		"The unit of the durations, from `nanoseconds` to `days`, "+
			"where the column's name does not say. Default seconds.",
		stringvalidator.OneOf(file.DurationUnits()...)),
	"missing_start": optional.text("How a job with an end and no start counts: `skip` (default) leaves it out, "+
		"and `running` counts it from where the records begin.",
		stringvalidator.OneOf(file.MissingStartSkip, file.MissingStartRunning)),
	"gpu_types": optional.list("Types of GPU that count, as the file names them or by model, such as `h100`. "+
		"`untyped` is the GPUs with no type. Default: the model of `instance_types`.", types.StringType),
	"value_column": optional.text(
		"Column of the amounts, or arithmetic on columns such as `num_gpu * gpu_milli / 1000` or `team_a + team_b`."),
	"id_column": optional.text(
		"Column of each job's ID. Rows with the same ID count once at any instant."),
	"label_columns": optional.list(
		"The columns that tell one series from another, such as `team` or `node`. Rows with the same time add "+
			"up only if they differ in these. Default: chosen from the file.",
		types.StringType),
	"where": optional.mapOf(
		"Which rows to keep, as the allowed values of each column, such as `{ team = [\"ads\"] }`. Letter "+
			"case does not matter.", listOfText),
	"time_zone":   optional.text("Zone of times that have none, such as `America/New_York`. Default UTC."),
	"time_origin": optional.time("If the file's times are seconds since some moment, that moment."),
	"date_order": optional.text(
		"`dmy` or `mdy`. Needed only if a date such as 01/02/2026 could be read either way.",
		stringvalidator.OneOf(file.DayFirst, file.MonthFirst)),
	"stamped_at_end": optional.flag(
		"Whether a sample describes the time before its stamp, as with Prometheus's `_over_time` functions."),
	"decimal_separator": optional.text(
		"`.` or `,`. Needed only if a number such as 1,234 could be read either way.",
		stringvalidator.OneOf(".", ",")),
}

var prometheusAttributes = dataAttributes{
	"url":   required.text("The server, with any prefix such as `/prometheus` or `/workspaces/ID`.", validURL),
	"query": optional.text("PromQL that gives the pool's usage as one series. Set this or `preset`."),
	"preset": optional.text(
		"A ready-made count of GPUs: `kube_state_metrics`, `dcgm`, `kueue` or `kai`. "+
			"The first two count only the pool's nodes, where the server has the nodes' labels.",
		stringvalidator.OneOf(prometheus.Presets()...)),
	"where": optional.mapOf(
		"Label values that narrow a preset. A label that matches no series is an error. "+
			"`kai` needs its leaf queues, as `queue_name`.",
		listOfText),
	"cluster_labels": optional.set(
		"Labels that tell one cluster from another, so that a preset adds the clusters up. Default `cluster`. " +
			"Series that differ in any other label are replicas, and count once."),
	"step_seconds": optional.whole("How often the server evaluates the query within each hour. Default 60."),
	"bearer_token": optional.secret("Bearer token. Prefer `" + prometheus.TokenVariable + "`, " +
		"since an argument is stored in the plan and the state."),
	"username": optional.text("User for basic authentication."),
	"password": optional.secret("Password for `username`. Prefer `" + prometheus.PasswordVariable + "`."),
	"sigv4_region": optional.text(
		"Signs requests with the provider's credentials, for Amazon Managed Prometheus in this region.",
		validRegion),
	"tenant": optional.text("The tenant to query, in Mimir or Thanos."),
	"tenant_header": optional.text(
		"Header that carries the tenant. Default `X-Scope-OrgID`; Thanos uses `THANOS-TENANT`."),
	"ca_file": optional.text("PEM file of the authorities to trust, in place of the system's."),
}

var cloudWatchAttributes = dataAttributes{
	"namespace":   required.text("Namespace, such as `AWS/AutoScaling`."),
	"metric_name": required.text("Metric, such as `GroupInServiceInstances`."),
	"dimensions": optional.mapOf(
		"Values of each of the metric's dimensions. Every combination is a series, and the series are added up.",
		listOfText),
}

var capacityManagerAttributes = dataAttributes{
	"region":       optional.text("Where Capacity Manager is enabled. Default: the pool's region.", validRegion),
	"account_ids":  accountsArgument,
	"include_spot": spotArgument,
}

var athenaAttributes = dataAttributes{
	"database": required.text(
		"The Athena database that has the Cost and Usage Report (CUR) 2.0 table."),
	"table": required.text(
		"The table. Its export must be hourly and set to overwrite itself, or every version of the bill would " +
			"count."),
	"workgroup":       optional.text("Workgroup. Default `primary`."),
	"output_location": optional.text("S3 URL for results, if the workgroup sets none."),
	"region":          optional.text("Athena's region. Default: the pool's, or else the provider's.", validRegion),
	"account_ids":     accountsArgument,
	"include_spot":    spotArgument,
	"unpartitioned":   optional.flag("Set it if the table has no `billing_period` partition."),
	"reuse_minutes": optional.whole(
		"How old an earlier result may be for Athena to reuse it, in minutes. Default 1440. With 0, or in a "+
			"workgroup with managed results, every read is a billed scan.",
		int64validator.AtMost(10080)),
}
