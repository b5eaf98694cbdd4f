package catalog

import (
	"encoding/json"
	"errors"
	"fmt"
)

//go:generate go run ./twin ../../policies/capacity_gate/catalog_data.rego

// Rego returns the catalog as the gate reads it. The shapes are one string, which OPA parses only when it needs them.
func Rego() ([]byte, error) {
	sizes := map[string][2]float64{}
	for instanceType, shape := range shapes() {
		sizes[instanceType] = [2]float64{float64(shape.VCPUs), shape.GPUs}
	}
	sizesJSON, sizesErr := json.Marshal(sizes)
	future, futureErr := json.Marshal(Future)
	block, blockErr := json.Marshal(Block)
	calendar, calendarErr := json.Marshal(CalendarMode)
	series, seriesErr := json.Marshal(LongSeries)
	return fmt.Appendf(nil, "# Code generated from internal/catalog. DO NOT EDIT.\npackage capacity_gate.catalog\n\n"+
		"future := json.unmarshal(`%s`)\n\nblock := json.unmarshal(`%s`)\n\ncalendar_mode := json.unmarshal(`%s`)\n\nlong_series := json.unmarshal(`%s`)\n\n"+
		"# Instance type: [vCPUs, GPUs]\nshapes := json.unmarshal(`%s`)\n", future, block, calendar, series, sizesJSON), errors.Join(sizesErr, futureErr, blockErr, calendarErr, seriesErr)
}
