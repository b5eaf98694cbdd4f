package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/settings"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// readAdviceSettings gives the settings for the gate, and the outages that they approve.
// It reports no mistake in a file, since the gate reads each one afterwards and says it better.
func readAdviceSettings(paths []string) (inputs []gate.Input, approved []usage.Exclusion) {
	inputs = gate.Paths(paths...)
	for i, path := range paths {
		text, exists, err := readSettingsFile(path)
		if err != nil || !exists {
			continue
		}
		// A pipe can be read only once.
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			inputs[i].Content = bytes.NewReader(text)
		}
		decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
		outages, _ := settings.Prepare(decoded, "")
		approved = append(approved, outages...)
	}
	return inputs, approved
}

// measureWithout leaves out the approved outages too. Settings keep old ones, and only the measurement shows where the
// window lies, so those outside it are dropped afterwards.
func (a *advised) measureWithout(ctx context.Context, approved []usage.Exclusion) error {
	window := &a.usage.window
	typed := len(window.Exclude)
	for _, outage := range approved {
		isSame := func(e usage.Exclusion) bool { return e.Start.Equal(outage.Start) && e.End.Equal(outage.End) }
		if !slices.ContainsFunc(window.Exclude, isSame) {
			window.Exclude = append(window.Exclude, outage)
		}
	}
	var err error
	a.measured, err = a.usage.measure(ctx)
	if err != nil || len(window.Exclude) == typed {
		return err
	}
	kept := slices.Clone(window.Exclude[:typed])
	for i, outage := range window.Exclude[typed:] {
		if outage.Start.Before(a.measured.WindowEnd) && outage.End.After(a.measured.WindowStart) {
			kept = append(kept, outage)
			continue
		}
		a.measured.Caveats = slices.DeleteFunc(a.measured.Caveats, func(caveat string) bool {
			return strings.HasPrefix(caveat, fmt.Sprintf("Exclusion %d is outside", typed+i+1))
		})
	}
	window.Exclude = kept
	a.measured.Exclusions = kept
	return nil
}

// howToApprove is the remedy for an --exclude that no settings approve. It is empty if no hour was excluded.
func howToApprove(measured measure.Measurement) []string {
	if measured.HoursExcluded == 0 {
		return nil
	}
	var periods []string
	for _, e := range measured.Exclusions {
		periods = append(periods, fmt.Sprintf("{start: %q, end: %q, reason: %q}",
			e.Start.UTC().Format(time.RFC3339), e.End.UTC().Format(time.RFC3339), e.Reason))
	}
	return []string{"To approve them, a reviewer adds to capacity.evidence.exclusions: " +
		strings.Join(periods, " and ") + ". Then give that file with --settings, in place of --exclude."}
}
