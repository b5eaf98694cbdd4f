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
)

// Settings writes a measurement as a dated floor for the reviewers' settings file.
func Settings(w io.Writer, m measure.Measurement) error {
	if len(m.InstanceTypes) == 0 || m.Region == "" {
		return errors.New("a floor in the settings names its pool: give --instance-types, --region and --unit")
	}
	var out strings.Builder
	out.WriteString("capacity:\n  floors:\n")
	fmt.Fprintf(&out, "    # From %s: %s.\n", words.OneLine(m.SourceName), hoursCounted(m))
	if m.ReadAs != "" {
		fmt.Fprintf(&out, "    # Read as: %s\n", words.OneLine(m.ReadAsInBrief()))
	}
	for _, caveat := range m.Caveats {
		fmt.Fprintf(&out, "    # %s\n", words.OneLine(caveat))
	}
	fmt.Fprintf(&out, "    - instance_types: %s\n", yamlValue(m.InstanceTypes))
	fmt.Fprintf(&out, "      region: %s\n", yamlValue(m.Region))
	if len(m.Zones) > 0 {
		fmt.Fprintf(&out, "      zones: %s\n", yamlValue(m.Zones))
	}
	// The gate makes no AWS call, so it has to be told the size of a type that is newer than the catalog.
	if m.Unit != catalog.Instance && slices.ContainsFunc(m.InstanceTypes, notInCatalog) {
		fmt.Fprintf(&out, "      units_per_instance: %s\n", yamlValue(m.UnitsPerInstance))
	}
	fmt.Fprintf(&out, "      unit: %s\n", m.Unit)
	fmt.Fprintf(&out, "      floor: %s\n", yamlValue(m.Floor))
	fmt.Fprintf(&out, "      measured_through: %q\n", m.WindowEnd.Format(time.RFC3339))
	_, err := io.WriteString(w, out.String())
	return err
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
