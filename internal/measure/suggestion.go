package measure

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// ReasonPlaceholder stands where the user writes why a period says nothing about demand.
const ReasonPlaceholder = "Say why"

// Suggestion is how to leave out the outages that set a floor, and what the floor would then be.
type Suggestion struct {
	Floor          float64          `json:"floor"`
	FloorInstances map[string]int64 `json:"floor_instances"`
	Hours          int              `json:"hours"`
	Periods        []Period         `json:"periods"`

	// These are ready to paste. Each has the exclusions that are already set too, so it can take their place.
	HCL      string `json:"hcl"`
	Flags    string `json:"flags"`
	Settings string `json:"settings"`
}

// Period runs up to its End.
type Period struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
}

// suggest returns nil unless outages set the floor.
func suggest(floor usage.Floor, history usage.History, alreadySet []usage.Exclusion) *Suggestion {
	outages, found := usage.FindOutages(floor)
	if !found {
		return nil
	}
	var periods []Period
	exclusions := slices.Clone(alreadySet)
	for _, outage := range outages.Periods {
		periods = append(periods, Period{Start: outage.Start, End: outage.End})
		outage.Reason = ReasonPlaceholder
		exclusions = append(exclusions, outage)
	}
	return &Suggestion{
		Floor:          outages.Floor,
		FloorInstances: history.Instances(outages.Floor),
		Hours:          outages.Hours,
		Periods:        periods,
		HCL:            asHCL(exclusions),
		Flags:          asFlags(exclusions),
		Settings:       asSettings(exclusions, floor.SkippedOutside(exclusions)),
	}
}

func asHCL(exclusions []usage.Exclusion) string {
	lines := []string{"exclude = ["}
	for _, e := range exclusions {
		reason := hclwrite.TokensForValue(cty.StringVal(e.Reason)).Bytes()
		lines = append(lines,
			fmt.Sprintf("  { start = %q, end = %q, reason = %s },", exact(e.Start), exact(e.End), reason))
	}
	return strings.Join(append(lines, "]"), "\n")
}

// asFlags quotes for a POSIX shell.
func asFlags(exclusions []usage.Exclusion) string {
	var flags []string
	for _, e := range exclusions {
		period := fmt.Sprintf("%s,%s,%s", exact(e.Start), exact(e.End), words.OneLine(e.Reason))
		flags = append(flags, "--exclude "+shellescape.Quote(period))
	}
	return strings.Join(flags, " ")
}

func asSettings(exclusions []usage.Exclusion, hoursSkipped int) string {
	lines := []string{"capacity:", "  evidence:"}
	// An approval covers only excluded hours, so the gate would still deny the skipped ones.
	if hoursSkipped > 0 {
		lines = append(lines, fmt.Sprintf("    max_ignored_hours: %d # skipped for lack of data", hoursSkipped))
	}
	lines = append(lines, "    exclusions:")
	for _, e := range exclusions {
		// YAML reads every escape that Go writes.
		reason := strconv.Quote(e.Reason)
		lines = append(lines,
			fmt.Sprintf("      - {start: %q, end: %q, reason: %s}", exact(e.Start), exact(e.End), reason))
	}
	return strings.Join(lines, "\n")
}

func exact(at time.Time) string { return at.UTC().Format(time.RFC3339Nano) }
