package catalog

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"text/template"
)

//go:generate go run ./twin ../../policies/capacity_gate/lib/catalog_data.rego

//go:embed catalog_data.rego.tmpl
var twinTemplate string

type twin struct {
	Future       FutureLimits
	Block        BlockLimits
	CalendarMode CalendarLimits
	Term         TermLimits
	LongSeries   []string
	Sources      []string
	Regions      map[string][]string
	VCPUs        map[string]int
	GPUs         map[string]float64
}

// Rego returns the catalog as the gate reads it.
func Rego() ([]byte, error) {
	tables := twin{
		Future: Future, Block: Block, CalendarMode: CalendarMode, Term: Term, LongSeries: LongSeries, Sources: Sources,
		Regions: Regions, VCPUs: map[string]int{}, GPUs: map[string]float64{},
	}
	for instanceType, shape := range shapes() {
		tables.VCPUs[instanceType] = shape.VCPUs
		tables.GPUs[instanceType] = shape.GPUs
	}
	parsed, err := template.New("twin").Funcs(template.FuncMap{"json": asJSON}).Parse(twinTemplate)
	if err != nil {
		return nil, err
	}
	var source bytes.Buffer
	err = parsed.Execute(&source, tables)
	return source.Bytes(), err
}

func asJSON(table any) (string, error) {
	encoded, err := json.Marshal(table)
	return string(encoded), err
}
