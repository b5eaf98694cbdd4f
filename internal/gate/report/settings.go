package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/source"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// flow writes a value as JSON, which YAML reads too and which keeps text as text.
func flow[T string | float64 | []string | map[string]float64](value T) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// Settings writes a measurement as a dated floor for the reviewers' settings file.
func Settings(w io.Writer, m source.Measurement) error {
	if len(m.InstanceTypes) == 0 || m.Region == "" {
		return errors.New("a floor in the settings names its pool: give --instance-types, --region and --unit")
	}
	var out strings.Builder
	fmt.Fprintf(&out, "capacity:\n  floors:\n    # From %s: %s, %d missing, %d ignored.\n", inert(m.SourceName), usage.Count(m.Hours, "hour"), m.HoursMissing, m.HoursIgnored)
	for _, caveat := range m.Caveats {
		fmt.Fprintf(&out, "    # %s\n", inert(caveat))
	}
	fmt.Fprintf(&out, "    - instance_types: %s\n      region: %s\n", flow(m.InstanceTypes), flow(m.Region))
	if len(m.Zones) > 0 {
		fmt.Fprintf(&out, "      zones: %s\n", flow(m.Zones))
	}
	for _, instanceType := range m.InstanceTypes {
		if _, known := catalog.Lookup(instanceType); !known && m.Unit != catalog.Instance {
			fmt.Fprintf(&out, "      units_per_instance: %s\n", flow(m.UnitsPerInstance))
			break
		}
	}
	fmt.Fprintf(&out, "      unit: %s\n      floor: %s\n      measured_through: %q\n", m.Unit, flow(m.Floor), m.WindowEnd.Format(time.RFC3339))
	_, err := io.WriteString(w, out.String())
	return err
}
