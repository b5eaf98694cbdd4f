package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// usageFlags are the arguments of capacity_floor, for every command that measures.
type usageFlags struct {
	pool          usage.Pool
	window        usage.Window
	sources       sourceFlags
	unit, missing string
	exclude       []string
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
	choiceFlag(cmd, &u.missing, "missing-hours", measure.MissingZero, "how an hour with no data counts", measure.MissingZero, measure.MissingSkip)
	flags.StringArrayVar(&u.exclude, "exclude", nil, "leave out `START,END,REASON`; may be repeated")
	u.sources.register(cmd)
}

func (u *usageFlags) measure(cmd *cobra.Command, args []string, env Env) (measure.Measurement, error) {
	bar := newProgress(env)
	defer bar.clear()
	choice, err := u.sources.choose(cmd, args, bar.show)
	if err = errors.Join(err, u.resolve()); err != nil {
		return measure.Measurement{}, err
	}
	session := awsconfig.New(awsconfig.Settings{Region: u.pool.Region, Profile: u.sources.profile})
	if choice.File == nil && choice.Prometheus == nil {
		if u.pool.Region, err = session.Region(cmd.Context()); err != nil {
			return measure.Measurement{}, err
		}
	}
	return measure.Measure(cmd.Context(), awsconfig.Access{Config: session.Config, Clock: poll.Real(env.Now)}, choice, u.pool, u.window)
}

func (u *usageFlags) resolve() (err error) {
	u.pool.Unit, u.window.SkipMissing = catalog.Unit(u.unit), u.missing == measure.MissingSkip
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
