package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/source"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/source/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/usage"
)

// usageFlags are the arguments of capacity_floor, for every command that measures.
type usageFlags struct {
	pool           usage.Pool
	window         usage.Window
	file           file.Spec
	unit, missing  string
	where, exclude []string
}

func (u *usageFlags) register(cmd *cobra.Command, windowDays int) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&u.pool.InstanceTypes, "instance-types", nil, "the pool's instance types, such as p5.48xlarge")
	choiceFlag(cmd, &u.unit, "unit", "", "what the numbers count", string(catalog.GPU), string(catalog.Instance), string(catalog.VCPU))
	flags.StringVar(&u.pool.Region, "region", "", "the pool's region")
	flags.StringSliceVar(&u.pool.Zones, "zones", nil, "the pool's zones, if it is not the whole region")
	flags.IntVar(&u.window.Days, "window-days", windowDays, "length of the window")
	timeFlag(flags, &u.window.End, "window-end", "end of the window (default: the end of the data)")
	choiceFlag(cmd, &u.missing, "missing-hours", source.MissingZero, "how an hour with no data counts", source.MissingZero, source.MissingSkip)
	flags.StringArrayVar(&u.exclude, "exclude", nil, "leave out `START,END,REASON`; may be repeated")

	flags.StringVar(&u.file.TimeColumn, "time-column", "", "column of a time series' times")
	flags.StringVar(&u.file.StartColumn, "start-column", "", "column of each job's start")
	flags.StringVar(&u.file.EndColumn, "end-column", "", "column of each job's end")
	flags.StringVar(&u.file.ValueColumn, "value-column", "", `column of the amounts, or arithmetic such as "num_gpu * gpu_milli / 1000"`)
	flags.StringVar(&u.file.IDColumn, "id-column", "", "column of each job's ID")
	flags.StringSliceVar(&u.file.LabelColumns, "label-columns", nil, "columns that tell one series from another")
	flags.StringArrayVar(&u.where, "where", nil, "keep rows with `COLUMN=VALUE[,VALUE]`; may be repeated")
	flags.StringVar(&u.file.TimeZone, "time-zone", "", "zone of times that have none, such as America/New_York (default UTC)")
	timeFlag(flags, &u.file.TimeOrigin, "time-origin", "the moment that times count seconds from")
	choiceFlag(cmd, &u.file.DateOrder, "date-order", "", "how to read 01/02/2026", file.DayFirst, file.MonthFirst)
	flags.StringVar(&u.file.DecimalSeparator, "decimal-separator", "", `"." or ",", where the numbers leave it in doubt`)
}

func (u *usageFlags) measure(cmd *cobra.Command, args []string, env Env) (source.Measurement, error) {
	if err := u.resolve(); err != nil {
		return source.Measurement{}, err
	}
	pool, err := source.Size(u.pool)
	if err != nil {
		return source.Measurement{}, err
	}
	bar := newProgress(env)
	defer bar.clear()
	u.file.Path, u.file.Progress = args[0], bar.show
	return source.Measure(cmd.Context(), u.file, pool, u.window, env.Now())
}

func (u *usageFlags) resolve() (err error) {
	u.pool.Unit, u.window.SkipMissing = catalog.Unit(u.unit), u.missing == source.MissingSkip
	u.file.Where = map[string][]string{}
	for _, condition := range u.where {
		column, values, found := strings.Cut(condition, "=")
		if !found {
			return fmt.Errorf("--where %q has no =: write it like cluster=a,b", condition)
		}
		for value := range strings.SplitSeq(values, ",") {
			u.file.Where[column] = append(u.file.Where[column], strings.TrimSpace(value))
		}
	}
	for _, text := range u.exclude {
		parts := strings.SplitN(text, ",", 3)
		if len(parts) < 3 || strings.TrimSpace(parts[2]) == "" {
			return fmt.Errorf("--exclude %q needs a start, an end and a reason: write it like 2026-03-01,2026-03-02,outage", text)
		}
		exclusion := usage.Exclusion{Reason: parts[2]}
		if exclusion.Start, err = parseTime(parts[0]); err == nil {
			exclusion.End, err = parseTime(parts[1])
		}
		if err != nil {
			return fmt.Errorf("--exclude: %w", err)
		}
		u.window.Exclude = append(u.window.Exclude, exclusion)
	}
	return nil
}
