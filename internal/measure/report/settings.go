package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Settings writes a measurement as a dated floor for the reviewers' settings file.
func Settings(w io.Writer, m measure.Measurement) error {
	isSpend := m.Unit == catalog.HourlySpend
	if !isSpend && (len(m.InstanceTypes) == 0 || m.Region == "") {
		return errors.New("a floor in the settings names its pool: give --instance-types, --region and --unit")
	}
	var out strings.Builder
	out.WriteString("capacity:\n  floors:\n")
	for _, warning := range SettingsWarnings(m) {
		fmt.Fprintf(&out, "    # Warning: %s\n", warning)
	}
	fmt.Fprintf(&out, "    # From %s: %s.\n", words.OneLine(m.SourceName), hoursCounted(m))
	if m.ReadAs != "" {
		fmt.Fprintf(&out, "    # Read as: %s\n", words.OneLine(m.ReadAsInBrief()))
	}
	for _, caveat := range m.Caveats {
		fmt.Fprintf(&out, "    # %s\n", words.OneLine(caveat))
	}
	if isSpend {
		out.WriteString("    # These are On-Demand dollars. Set savings_plan_discount to what the plans get.\n")
	}
	fmt.Fprintf(&out, "    - %s\n", strings.Join(settingsKeys(m), "\n      "))
	_, err := io.WriteString(w, out.String())
	return err
}

// settingsKeys are the lines of one floor. A floor of spend may have no types and no region.
func settingsKeys(m measure.Measurement) []string {
	var keys []string
	if len(m.InstanceTypes) > 0 {
		keys = append(keys, "instance_types: "+yamlValue(m.InstanceTypes))
	}
	if m.Region != "" {
		keys = append(keys, "region: "+yamlValue(m.Region))
	}
	if len(m.Zones) > 0 {
		keys = append(keys, "zones: "+yamlValue(m.Zones))
	}
	// The gate makes no AWS call, so it has to be told the size of a type that is newer than the catalog.
	hasSizes := m.Unit != catalog.Instance && m.Unit != catalog.HourlySpend
	if hasSizes && slices.ContainsFunc(m.InstanceTypes, notInCatalog) {
		keys = append(keys, "units_per_instance: "+yamlValue(m.UnitsPerInstance))
	}
	keys = append(keys, "unit: "+string(m.Unit))
	if m.Unit == catalog.HourlySpend {
		// Without it the gate would take the floor for discounted dollars, and allow too much.
		keys = append(keys, "basis: on_demand")
	}
	return append(keys, "floor: "+yamlValue(m.Floor), "measured_through: "+yamlValue(m.WindowEnd.Format(time.RFC3339)))
}

// SettingsWarnings are the weaknesses that the gate would deny in a plan's floor, and cannot see in the settings.
func SettingsWarnings(m measure.Measurement) []string {
	const unchecked = "The floor may be too high, and the gate does not check this for a floor in the settings."
	var warnings []string
	windowHours := m.Hours + m.HoursIgnored
	if windowHours < usage.DefaultWindowDays*24 {
		warnings = append(warnings, fmt.Sprintf("The window is only %s, short of %d days. %s",
			words.Count(windowHours, "hour"), usage.DefaultWindowDays, unchecked))
	}
	if m.HoursIgnored > 0 {
		warnings = append(warnings, fmt.Sprintf("It ignores %s. %s", words.Count(m.HoursIgnored, "hour"), unchecked))
	}
	return warnings
}

func notInCatalog(instanceType string) bool {
	_, known := catalog.Lookup(instanceType)
	return !known
}

// yamlValue writes a value as JSON, which YAML reads too and which keeps text as text.
func yamlValue[T string | float64 | []string | map[string]float64](value T) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
