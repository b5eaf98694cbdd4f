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

// usageSources each register the flags of one field of measure.Choice, in the order of --help.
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
	flags.StringVar(&spec.TimeColumn, "time-column", "", "column of a time series' times")
	flags.StringVar(&spec.StartColumn, "start-column", "", "column of each job's start")
	flags.StringVar(&spec.EndColumn, "end-column", "", "column of each job's end")
	flags.StringVar(&spec.DurationColumn, "duration-column", "", "column of how long each job ran, if it has no end")
	choiceFlag(cmd, &spec.DurationUnit, "duration-unit", "", "what the durations count, if their column does not say",
		file.DurationUnits()...)
	choiceFlag(cmd, &spec.MissingStart, "missing-start", file.MissingStartSkip, "how a job with only an end counts",
		file.MissingStartSkip, file.MissingStartRunning)
	flags.StringVar(&spec.ValueColumn, "value-column", "",
		`column of the amounts, or arithmetic such as "num_gpu * gpu_milli / 1000"`)
	flags.StringVar(&spec.IDColumn, "id-column", "", "column of each job's ID")
	flags.StringSliceVar(&spec.LabelColumns, "label-columns", nil, "columns that tell one series from another")
	flags.StringSliceVar(&spec.GPUTypes, "gpu-types", nil,
		"types of GPU that count, as the file names them (default: the model of --instance-types)")
	flags.StringVar(&spec.TimeZone, "time-zone", "",
		"zone of times that have none, such as America/New_York (default UTC)")
	timeFlag(flags, &spec.TimeOrigin, "time-origin", "the moment that times count seconds from")
	choiceFlag(cmd, &spec.DateOrder, "date-order", "", "how to read 01/02/2026", file.DayFirst, file.MonthFirst)
	flags.StringVar(&spec.DecimalSeparator, "decimal-separator", "", `"." or ",", where the numbers leave it in doubt`)
	flags.BoolVar(&spec.StampedAtEnd, "stamped-at-end", false, "each sample describes the time before its stamp")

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
	flags.StringVar(&spec.Query, "query", "", "PromQL that gives the usage as one series")
	choiceFlag(cmd, &spec.Preset, "preset", "", "a ready-made count of the pool's GPUs", prometheus.Presets()...)
	flags.StringSliceVar(&spec.ClusterLabels, "cluster-labels", nil,
		"labels that tell clusters apart, so that a preset adds them up (default cluster)")
	flags.IntVar(&spec.StepSeconds, "step-seconds", prometheus.DefaultStepSeconds,
		"how often the query is evaluated within each hour")
	flags.StringVar(&spec.Username, "username", "", "user for basic authentication")
	flags.StringVar(&spec.SigV4Region, "sigv4-region", "", "sign requests for Amazon Managed Prometheus in this region")
	flags.StringVar(&spec.Tenant, "tenant", "", "tenant to query")
	flags.StringVar(&spec.TenantHeader, "tenant-header", prometheus.DefaultTenantHeader,
		"header that carries the tenant")
	flags.StringVar(&spec.CAFile, "ca-file", "", "PEM file of the authorities to trust")

	choice := func(shared sharedFlags) (measure.Choice, bool) {
		spec.Where = shared.where
		return measure.Choice{Prometheus: &spec}, spec.URL != ""
	}
	return flaggedSource{kind: spec.Kind(), chosenBy: "prometheus", choice: choice}
}

func cloudWatchFlags(cmd *cobra.Command) flaggedSource {
	var spec cloudwatch.Spec
	metric := cmd.Flags().String("cloudwatch", "", "read the CloudWatch metric `NAMESPACE/METRIC`")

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
	chosen := cmd.Flags().Bool("capacity-manager", false, "read from EC2 Capacity Manager")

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
	table := flags.String("athena", "", "read the CUR 2.0 table `DATABASE.TABLE`")
	flags.StringVar(&spec.Workgroup, "workgroup", athena.DefaultWorkgroup, "Athena workgroup")
	flags.StringVar(&spec.OutputLocation, "output-location", "", "S3 URL for Athena's results")
	flags.BoolVar(&spec.Unpartitioned, "unpartitioned", false, "the table has no billing_period partition")
	spec.ReuseMinutes = flags.Int32("reuse-minutes", athena.DefaultReuseMinutes, "how old a result Athena may reuse")

	choice := func(shared sharedFlags) (measure.Choice, bool) {
		spec.Database, spec.Table, _ = strings.Cut(*table, ".")
		spec.Region = shared.serviceRegion
		spec.AccountIDs = shared.accountIDs
		spec.IncludeSpot = shared.includeSpot
		return measure.Choice{Athena: &spec}, *table != ""
	}
	return flaggedSource{kind: spec.Kind(), chosenBy: "athena", choice: choice}
}
