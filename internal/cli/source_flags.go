package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/athena"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/capacitymanager"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/cloudwatch"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
)

// sourceFlags choose where the usage is read from.
type sourceFlags struct {
	file       file.Spec
	prometheus prometheus.Spec
	cloudWatch cloudwatch.Spec
	athena     athena.Spec

	where, accounts        []string
	metric, table, profile string
	serviceRegion          string
	manager, spot          bool
	reuseMinutes           int32
	// of gives the sources that a flag belongs to, so that it is never ignored without a word.
	of map[string]string
}

func (s *sourceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	s.of = map[string]string{}
	claim := func(sources string) {
		flags.VisitAll(func(flag *pflag.Flag) {
			if _, claimed := s.of[flag.Name]; !claimed {
				s.of[flag.Name] = sources
			}
		})
	}
	flags.StringVar(&s.profile, "profile", "", "AWS profile")
	claim("")
	flags.StringArrayVar(&s.where, "where", nil, "keep `NAME=VALUE[,VALUE]` of a column, a preset's label or a metric's dimension; may be repeated")
	claim("file prometheus cloudwatch")

	flags.StringVar(&s.file.TimeColumn, "time-column", "", "column of a time series' times")
	flags.StringVar(&s.file.StartColumn, "start-column", "", "column of each job's start")
	flags.StringVar(&s.file.EndColumn, "end-column", "", "column of each job's end")
	flags.StringVar(&s.file.ValueColumn, "value-column", "", `column of the amounts, or arithmetic such as "num_gpu * gpu_milli / 1000"`)
	flags.StringVar(&s.file.IDColumn, "id-column", "", "column of each job's ID")
	flags.StringSliceVar(&s.file.LabelColumns, "label-columns", nil, "columns that tell one series from another")
	flags.StringVar(&s.file.TimeZone, "time-zone", "", "zone of times that have none, such as America/New_York (default UTC)")
	timeFlag(flags, &s.file.TimeOrigin, "time-origin", "the moment that times count seconds from")
	choiceFlag(cmd, &s.file.DateOrder, "date-order", "", "how to read 01/02/2026", file.DayFirst, file.MonthFirst)
	flags.StringVar(&s.file.DecimalSeparator, "decimal-separator", "", `"." or ",", where the numbers leave it in doubt`)
	flags.BoolVar(&s.file.StampedAtEnd, "stamped-at-end", false, "each sample describes the time before its stamp")
	claim("file")

	flags.StringVar(&s.prometheus.URL, "prometheus", "", "read from the Prometheus at `URL`; secrets come from "+prometheus.TokenVariable+" or "+prometheus.PasswordVariable)
	flags.StringVar(&s.prometheus.Query, "query", "", "PromQL that gives the usage as one series")
	choiceFlag(cmd, &s.prometheus.Preset, "preset", "", "a ready-made query", prometheus.Presets()...)
	flags.IntVar(&s.prometheus.StepSeconds, "step-seconds", 60, "how often the query is evaluated within each hour")
	flags.StringVar(&s.prometheus.Username, "username", "", "user for basic authentication")
	flags.StringVar(&s.prometheus.SigV4Region, "sigv4-region", "", "sign requests for Amazon Managed Prometheus in this region")
	flags.StringVar(&s.prometheus.Tenant, "tenant", "", "tenant to query")
	flags.StringVar(&s.prometheus.TenantHeader, "tenant-header", "X-Scope-OrgID", "header that carries the tenant")
	flags.StringVar(&s.prometheus.CAFile, "ca-file", "", "PEM file of the authorities to trust")
	claim("prometheus")

	flags.StringVar(&s.metric, "cloudwatch", "", "read the CloudWatch metric `NAMESPACE/METRIC`")
	claim("cloudwatch")
	flags.BoolVar(&s.manager, "capacity-manager", false, "read from EC2 Capacity Manager")
	claim("capacity_manager")
	flags.StringVar(&s.table, "athena", "", "read the CUR 2.0 table `DATABASE.TABLE`")
	flags.StringVar(&s.athena.Workgroup, "workgroup", "primary", "Athena workgroup")
	flags.StringVar(&s.athena.OutputLocation, "output-location", "", "S3 URL for Athena's results")
	flags.BoolVar(&s.athena.Unpartitioned, "unpartitioned", false, "the table has no billing_period partition")
	flags.Int32Var(&s.reuseMinutes, "reuse-minutes", 1440, "how old a result Athena may reuse")
	claim("athena")
	flags.StringVar(&s.serviceRegion, "service-region", "", "region of Athena or Capacity Manager (default: the pool's)")
	flags.StringSliceVar(&s.accounts, "account-ids", nil, "count only these accounts")
	flags.BoolVar(&s.spot, "include-spot", false, "count Spot instances too")
	claim("athena capacity_manager")
}

func (s *sourceFlags) choose(cmd *cobra.Command, args []string, progress func(done, total int64)) (choice measure.Choice, err error) {
	where := map[string][]string{}
	for _, condition := range s.where {
		name, values, found := strings.Cut(condition, "=")
		if !found {
			return choice, fmt.Errorf("--where %q has no =: write it like cluster=a,b", condition)
		}
		for value := range strings.SplitSeq(values, ",") {
			where[name] = append(where[name], strings.TrimSpace(value))
		}
	}
	var chosen measure.Source
	switch {
	case len(args) > 0:
		s.file.Path, s.file.Where, s.file.Progress = args[0], where, progress
		choice.File, chosen = &s.file, s.file
	case s.prometheus.URL != "":
		s.prometheus.Where = where
		choice.Prometheus, chosen = &s.prometheus, s.prometheus
	case s.metric != "":
		slash := strings.LastIndex(s.metric, "/")
		s.cloudWatch = cloudwatch.Spec{Namespace: s.metric[:max(0, slash)], MetricName: s.metric[slash+1:], Dimensions: where}
		choice.CloudWatch, chosen = &s.cloudWatch, s.cloudWatch
	case s.manager:
		choice.CapacityManager = &capacitymanager.Spec{Region: s.serviceRegion, AccountIDs: s.accounts, IncludeSpot: s.spot}
		chosen = choice.CapacityManager
	case s.table != "":
		s.athena.Database, s.athena.Table, _ = strings.Cut(s.table, ".")
		s.athena.Region, s.athena.AccountIDs, s.athena.IncludeSpot, s.athena.ReuseMinutes = s.serviceRegion, s.accounts, s.spot, &s.reuseMinutes
		choice.Athena, chosen = &s.athena, s.athena
	default:
		return choice, errors.New("name a file, or one of --prometheus, --cloudwatch, --capacity-manager and --athena")
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if sources := s.of[flag.Name]; sources != "" && !strings.Contains(sources, chosen.Kind()) {
			err = fmt.Errorf("--%s does not apply to the source %s", flag.Name, chosen.Kind())
		}
	})
	return choice, err
}
