package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// measure adds the usage to the request. A count of instances needs none.
func (f *adviceFlags) measure(
	cmd *cobra.Command, args []string, env Env, request *advice.Request, approved []usage.Exclusion,
) (advised, error) {
	var a advised
	if f.count > 0 && !f.namesSource(cmd, args) {
		session := awsconfig.New(awsconfig.Settings{Region: request.Pool.Region, Profile: f.usage.profile})
		a.usage.access = env.access(session)
		request.Pool.Zones = nil
		return a, nil
	}
	var err error
	a.usage, err = f.usage.request(cmd, args, env)
	if err != nil {
		return a, err
	}
	err = a.measureWithout(cmd.Context(), approved)
	if err != nil {
		return a, err
	}
	request.History = &a.measured.History
	request.Pool.Region = a.measured.Region
	addUsageDoubts(request, a.measured)

	// Usage that names no zone is the whole region's, so what is held in every zone counts against it.
	isByZone, err := a.usage.checkPlaces(cmd.Context())
	if !isByZone {
		request.Pool.Zones = nil
	}
	if err != nil {
		return a, err
	}
	err = checkOneRegion(a.measured.Caveats)
	if err != nil {
		return a, err
	}
	return a, a.usage.checkNewerUsage(cmd.Context(), a.measured, env.Now())
}

// doubtsOfTheFloor are the words by which a measurement's caveat says that the floor itself may be wrong.
var doubtsOfTheFloor = []string{"too high", "count twice", "Hours with no data", "The floor is 0"}

// addUsageDoubts makes a warning of each doubt of the floor, since the count comes from it.
func addUsageDoubts(request *advice.Request, measured measure.Measurement) {
	for _, caveat := range measured.Caveats {
		says := func(phrase string) bool { return strings.Contains(caveat, phrase) }
		if slices.ContainsFunc(doubtsOfTheFloor, says) {
			request.Warnings = append(request.Warnings, caveat)
		} else {
			request.Caveats = append(request.Caveats, caveat)
		}
	}
	// A floor of 0 already has a caveat that says this.
	if dips := measured.SuggestedExclusion; dips != nil && measured.Floor > 0 {
		request.Warnings = append(request.Warnings, fmt.Sprintf("The floor is set by %s (%s). Without them it is %s.",
			words.Count(len(dips.Periods), "short dip"), words.Count(dips.Hours, "hour"),
			words.Amount(dips.Floor, string(measured.Unit))))
	}
}

// checkOneRegion refuses what a floor only doubts: regions that show in a column of other things, such as clusters.
func checkOneRegion(caveats []string) error {
	for _, caveat := range caveats {
		if strings.Contains(caveat, "several regions are added up") {
			return fmt.Errorf("no advice on usage that covers several regions. %s", words.OneLine(caveat))
		}
	}
	return nil
}

func (f *adviceFlags) namesSource(cmd *cobra.Command, args []string) bool {
	named := len(args) > 0
	cmd.Flags().Visit(func(given *pflag.Flag) {
		describesUsage := slices.Contains([]string{"unit", "window-days", "window-end", "exclude"}, given.Name)
		named = named || describesUsage || len(f.usage.sources.kindsOf[given.Name]) > 0
	})
	return named
}

// checkPlaces refuses usage that adds up several regions, and reports whether the pool's zones narrowed it.
// Where that is not known it says no, which counts more of what is held and so errs low.
func (r usageRequest) checkPlaces(ctx context.Context) (isByZone bool, err error) {
	if r.choice.File == nil {
		return r.choice.Athena != nil || r.choice.CapacityManager != nil, nil
	}
	places, err := r.choice.File.Places(ctx, r.pool)
	if err != nil || len(places.Regions) < 2 {
		return places.HasZones, err
	}
	remedy := "--where " + shellescape.Quote(places.RegionColumn+"="+places.Regions[0])
	if advice.RegionOf(places.Regions[0]+"a") != "" {
		remedy = "--region " + places.Regions[0]
	}
	return false, fmt.Errorf(
		"the usage covers several regions (%s), and capacity is held in one: choose it, as with %s",
		words.OneLine(strings.Join(places.Regions, ", ")), words.OneLine(remedy))
}
