package file

import (
	"cmp"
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
	switch {
	case r.spec.ValueColumn != "":
		s.amount, err = r.namedAmount(t)
	case r.pool.CountsSpend():
		s.amount, err = r.inferredDollars(s)
	case s.split.isWide():
		s.amount, err = r.wideAmount(s)
	case r.pools == nil && len(r.pool.UnitsPerInstance) > 0 && t.hasHoursOfTypes():
		s.amount, err = r.hoursOfPool(s)
	default:
		s.amount, err = r.inferredAmount(s)
	}
	if err != nil {
		return nil, err
	}
	if s.gpuType != none && countsGPUs(r.pool.Unit) {
		s.amount = s.amount.inSharesOfAGPU(s.gpuTypes, s.gpuType)
	}
	if s.holdsJobs() && s.hasOnlyDates() {
		s.caveats = append(s.caveats, "The times are dates alone. If the rows are averages of days or months "+
			"and not jobs, they hide the dips that set a floor, and this one is too high.")
	}
	err = r.findLabels(s)
	s.caveats = append(s.caveats, s.blankLabelCaveats()...)
	return s, cmp.Or(err, r.checkRows(s))
}

func (s *sheet) hasOnlyDates() bool {
	hasTimeOfDay := func(cell string) bool { return !isDateAlone(cell) }
	return !slices.ContainsFunc(s.timeColumns(), func(column int) bool {
		return slices.ContainsFunc(s.cells(column), hasTimeOfDay)
	})
}

// checkRows leaves it to a user who has said which rows add up.
func (r *reading) checkRows(s *sheet) error {
	if r.spec.LabelColumns != nil {
		return nil
	}
	return s.checkRowsAreAlike()
}

// countsGPUs is true with no unit too, since that is what most users count.
func countsGPUs(unit catalog.Unit) bool { return unit == catalog.GPU || unit == "" }

// freeColumns are those that have no role yet, so that they could be the amount.
func (s *sheet) freeColumns() []int {
	taken := slices.Concat(s.timeColumns(), s.duration.columns, s.choosingColumns(), []int{s.id})
	return except(s.allColumns(), taken)
}
