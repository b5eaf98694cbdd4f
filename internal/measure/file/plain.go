package file

import (
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// plainSheet reads a table that is no known export, so that each column's role has to be inferred or named.
func (r *reading) plainSheet(t table) (*sheet, error) {
	s, err := r.newSheet(t, "a time series")
	if err != nil {
		return nil, err
	}
	err = s.findTimes(r.spec)
	if err != nil {
		return nil, err
	}
	if s.holdsJobs() {
		s.kind = "job records"
	}
	if r.spec.ValueColumn != "" {
		s.amount, err = r.namedAmount(t)
	} else {
		s.amount, err = r.inferredAmount(s)
	}
	if err != nil {
		return nil, err
	}
	if s.gpuType != none && countsGPUs(r.pool.Unit) {
		s.amount = s.amount.inSharesOfAGPU(s.gpuTypes, s.gpuType)
	}
	return s, r.findLabels(s)
}

// countsGPUs is true with no unit too, since that is what most users count.
func countsGPUs(unit catalog.Unit) bool { return unit == catalog.GPU || unit == "" }

// freeColumns are those that have no role yet, so that they could be the amount.
func (s *sheet) freeColumns() []int {
	taken := slices.Concat(s.timeColumns(), s.duration.columns, columnsOf(s.filters), []int{s.id})
	return except(s.allColumns(), taken)
}
