package cli

import (
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/athena"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/capacitymanager"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/cloudwatch"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
)

// usageSources each register the flags of one field of measure.Choice. The help lists them by sourceGroups.
var usageSources = []func(*cobra.Command) flaggedSource{
	fileFlags,
	prometheusFlags,
	cloudWatchFlags,
	capacityManagerFlags,
	athenaFlags,
}

func fileFlags(cmd *cobra.Command) flaggedSource {
	var spec file.Spec
	flags := cmd.Flags()
	flags.StringVar(&spec.TimeColumn, "time-column", "", "`column` with the time of each sample")
	flags.StringVar(&spec.StartColumn, "start-column", "", "`column` with each job's start")
	flags.StringVar(&spec.EndColumn, "end-column", "", "`column` with each job's end")
	flags.StringVar(&spec.DurationColumn, "duration-column", "",
		"`column` with how long each job ran, if it has no end")
	choiceFlag(cmd, &spec.DurationUnit, "duration-unit", "", "`unit` of the durations",
		file.DurationUnits()...)
	choiceFlag(cmd, &spec.MissingStart, "missing-start", file.MissingStartSkip,
		"`way` to count a job with an end and no start",
		file.MissingStartSkip, file.MissingStartRunning)
	flags.StringVar(&spec.ValueColumn, "value-column", "",
		"`column` with the usage, or arithmetic such as \"num_gpu * gpu_milli / 1000\"")
	flags.StringVar(&spec.IDColumn, "id-column", "", "`column` with each job's ID")
	flags.StringSliceVar(&spec.LabelColumns, "label-columns", nil, "`columns` that tell one series from another")
	flags.StringSliceVar(&spec.GPUTypes, "gpu-types", nil,
		"`types` of GPU to count, as the file names them (default: the GPU of --instance-types)")
	flags.StringVar(&spec.TimeZone, "time-zone", "",
		"`zone` of times that have none, such as America/New_York (default UTC)")
	timeFlag(flags, &spec.TimeOrigin, "time-origin", "`time` from which the file counts seconds")
	choiceFlag(cmd, &spec.DateOrder, "date-order", "",
		"`order` of day and month in 01/02/2026", file.DayFirst, file.MonthFirst)
	flags.StringVar(&spec.DecimalSeparator, "decimal-separator", "", "decimal `mark` of the numbers: \".\" or \",\"")
	flags.BoolVar(&spec.StampedAtEnd, "stamped-at-end", false,
		"each sample is of the period before its time, not after")

	choice := func(shared sharedFlags) (measure.Choice, bool) {
		if len(shared.args) == 0 {
			return measure.Choice{}, false
		}
		spec.Path = shared.args[0]
		spec.Where = shared.where
		return measure.Choice{File: &spec}, true
	}
	return flaggedSource{kind: spec.Kind(), choice: choice}
}

func prometheusFlags(cmd *cobra.Command) flaggedSource {
	var spec prometheus.Spec
	flags := cmd.Flags()
	flags.StringVar(&spec.URL, "prometheus", "", "read from the Prometheus at `URL`; secrets come from "+
		prometheus.TokenVariable+" or "+prometheus.PasswordVariable)
	flags.StringVar(&spec.Query, "query", "", "`PromQL` that gives the usage as one series, in place of --preset")
	choiceFlag(cmd, &spec.Preset, "preset", "",
		"`name` of a ready-made query that counts GPUs", prometheus.Presets()...)
	flags.StringSliceVar(&spec.ClusterLabels, "cluster-labels", nil,
		"`labels` that tell clusters apart, so that a preset adds them up (default cluster)")
	flags.IntVar(&spec.StepSeconds, "step-seconds", prometheus.DefaultStepSeconds, "`seconds` between samples")
	flags.StringVar(&spec.Username, "username", "", "`user` for basic authentication")
	flags.StringVar(&spec.SigV4Region, "sigv4-region", "",
		"sign requests for Amazon Managed Prometheus in this `region`")
	flags.StringVar(&spec.Tenant, "tenant", "", "`ID` of the tenant to query")
	flags.StringVar(&spec.TenantHeader, "tenant-header", prometheus.DefaultTenantHeader,
		"`header` that carries the tenant")
	flags.StringVar(&spec.CAFile, "ca-file", "", "PEM `file` of the certificate authorities to trust")

	choice := func(shared sharedFlags) (measure.Choice, bool) {
		spec.Where = shared.where
		return measure.Choice{Prometheus: &spec}, spec.URL != ""
	}
	return flaggedSource{kind: spec.Kind(), chosenBy: "prometheus", choice: choice}
}

func cloudWatchFlags(cmd *cobra.Command) flaggedSource {
	var spec cloudwatch.Spec
	metric := cmd.Flags().String("cloudwatch", "", "read this `metric`, written NAMESPACE/METRIC")

	choice := func(shared sharedFlags) (measure.Choice, bool) {
		// A namespace has slashes of its own, as in AWS/Usage.
		namespace, name := path.Split(*metric)
		spec.Namespace = strings.TrimSuffix(namespace, "/")
		spec.MetricName = name
		spec.Dimensions = shared.where
		return measure.Choice{CloudWatch: &spec}, *metric != ""
	}
	return flaggedSource{kind: spec.Kind(), chosenBy: "cloudwatch", choice: choice}
}

func capacityManagerFlags(cmd *cobra.Command) flaggedSource {
	var spec capacitymanager.Spec
	chosen := cmd.Flags().Bool("capacity-manager", false, "read the running instances from EC2 Capacity Manager")

	choice := func(shared sharedFlags) (measure.Choice, bool) {
		spec.Region = shared.serviceRegion
		spec.AccountIDs = shared.accountIDs
		spec.IncludeSpot = shared.includeSpot
		return measure.Choice{CapacityManager: &spec}, *chosen
	}
	return flaggedSource{kind: spec.Kind(), chosenBy: "capacity-manager", choice: choice}
}

func athenaFlags(cmd *cobra.Command) flaggedSource {
	var spec athena.Spec
	flags := cmd.Flags()
	table := flags.String("athena", "", "read this `table` of the Cost and Usage Report 2.0, written DATABASE.TABLE")
	flags.StringVar(&spec.Workgroup, "workgroup", athena.DefaultWorkgroup, "`name` of the workgroup")
	flags.StringVar(&spec.OutputLocation, "output-location", "", "S3 `URL` for Athena's results")
	flags.BoolVar(&spec.Unpartitioned, "unpartitioned", false, "the table has no billing_period partition")
	spec.ReuseMinutes = flags.Int32("reuse-minutes", athena.DefaultReuseMinutes,
		"reuse a result up to this many `minutes` old")

	choice := func(shared sharedFlags) (measure.Choice, bool) {
		spec.Database, spec.Table, _ = strings.Cut(*table, ".")
		spec.Region = shared.serviceRegion
		spec.AccountIDs = shared.accountIDs
		spec.IncludeSpot = shared.includeSpot
		return measure.Choice{Athena: &spec}, *table != ""
	}
	return flaggedSource{kind: spec.Kind(), chosenBy: "athena", choice: choice}
}
