package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// usageFlags are the arguments of capacity_floor, for every command that measures.
type usageFlags struct {
	pool                        usage.Pool
	window                      usage.Window
	unit, missingHours, profile string
	exclude                     []string
	sources                     sourceFlags
}

func (u *usageFlags) register(cmd *cobra.Command, windowDays int) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&u.pool.InstanceTypes, "instance-types", nil, "instance `types`, such as p5.48xlarge")
	choiceFlag(cmd, &u.unit, "unit", "", "`unit` that the usage is counted in",
		string(catalog.GPU), string(catalog.Instance), string(catalog.VCPU), string(catalog.HourlySpend))
	flags.StringVar(&u.pool.Region, "region", "", "`region`, such as us-east-1")
	flags.StringSliceVar(&u.pool.Zones, "zones", nil, "`zones` to count (default: the whole region)")
	flags.IntVar(&u.window.Days, "window-days", windowDays, "how many `days` to measure")
	timeFlag(flags, &u.window.End, "window-end",
		"`time` at which the window ends, such as 2026-03-01 (default: the end of the data)")
	choiceFlag(cmd, &u.missingHours, "missing-hours", measure.MissingZero, "`way` to count an hour with no data",
		measure.MissingZero, measure.MissingSkip)
	flags.StringArrayVar(&u.exclude, "exclude", nil,
		"a `period` to leave out, such as an outage, as START,END,REASON; may be repeated")
	flags.StringVar(&u.profile, "profile", "", "`name` of the AWS profile")
	u.sources.register(cmd)
}

// usageRequest is what usageFlags ask for.
type usageRequest struct {
	env    Env
	access awsconfig.Access
	choice measure.Choice
	pool   usage.Pool
	window usage.Window
}

func (u *usageFlags) request(cmd *cobra.Command, args []string, env Env) (usageRequest, error) {
	choice, source, sourceErr := u.sources.choose(cmd, args)
	exclusions, excludeErr := parseExclusions(u.exclude)
	err := errors.Join(sourceErr, excludeErr)
	if err != nil {
		return usageRequest{}, err
	}
	session := awsconfig.New(awsconfig.Settings{Region: u.pool.Region, Profile: u.profile})
	r := usageRequest{env: env, access: env.access(session), choice: choice, pool: u.pool, window: u.window}
	r.pool.Unit = catalog.Unit(u.unit)
	r.window.SkipMissing = u.missingHours == measure.MissingSkip
	r.window.Exclude = exclusions
	switch {
	case source.NeedsRegion() && !r.pool.CountsSpend():
		r.pool.Region, err = session.Region(cmd.Context())
	case choice.Athena != nil && choice.Athena.Region == "":
		// Spend is pooled over every region, so the profile's is only where to ask.
		choice.Athena.Region, err = session.Region(cmd.Context())
	}
	return r, err
}

func (r usageRequest) measure(ctx context.Context) (measure.Measurement, error) {
	progress := r.showProgress()
	defer progress.clear()
	return measure.Floor(ctx, r.access, r.choice, r.pool, r.window)
}

// showProgress has a file say how much of it has been read.
func (r usageRequest) showProgress() *progress {
	progress := newProgress(r.env)
	if r.choice.File != nil {
		r.choice.File.Progress = progress.showBytes
	}
	return progress
}

func parseExclusions(texts []string) ([]usage.Exclusion, error) {
	var exclusions []usage.Exclusion
	for _, text := range texts {
		startText, rest, _ := strings.Cut(text, ",")
		endText, reason, _ := strings.Cut(rest, ",")
		if strings.TrimSpace(reason) == "" {
			return nil, fmt.Errorf(
				"--exclude %q needs a start, an end and a reason: write it like 2026-03-01,2026-03-02,outage", text)
		}
		start, startErr := parseTime(startText)
		end, endErr := parseTime(endText)
		err := cmp.Or(startErr, endErr)
		if err != nil {
			return nil, fmt.Errorf("--exclude: %w", err)
		}
		exclusions = append(exclusions, usage.Exclusion{Start: start, End: end, Reason: reason})
	}
	return exclusions, nil
}
