package usage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// MaxUnordered is how many samples or jobs can be held for sorting.
const MaxUnordered = 50_000_000

// SampleSorter is a SampleSum that takes samples in any order, by holding them all.
// A repeated sample counts once, at its lowest.
type SampleSorter struct {
	*SampleSum
	held []sample
}

type sample struct {
	at     int64
	value  float64
	series int
}

// NewSampleSorter returns an empty sorter.
func NewSampleSorter() *SampleSorter { return &SampleSorter{SampleSum: NewSampleSum()} }

// Add takes one sample.
func (s *SampleSorter) Add(series int, at int64, value float64) error {
	if len(s.held) == MaxUnordered {
		return fmt.Errorf("rows are repeated or out of order, and the limit for such data is %d rows: "+
			"sort it by time and remove the repeats", MaxUnordered)
	}
	s.held = append(s.held, sample{at: at, value: value, series: series})
	return nil
}

// Empty reports whether no sample was added.
func (s *SampleSorter) Empty() bool { return len(s.held) == 0 }

// Series ends the sum and returns its hours.
func (s *SampleSorter) Series() (Series, error) {
	slices.SortFunc(s.held, func(a, b sample) int {
		return cmp.Or(cmp.Compare(a.series, b.series), cmp.Compare(a.at, b.at), cmp.Compare(a.value, b.value))
	})
	var kept sample
	repeats, conflicts := 0, 0
	for i, next := range s.held {
		sameSeriesAndTime := i > 0 && next.series == kept.series && next.at == kept.at
		switch {
		case sameSeriesAndTime && next.value == kept.value:
			repeats++
		case sameSeriesAndTime:
			conflicts++
		default:
			kept = next
			err := s.SampleSum.Add(next.series, next.at, next.value)
			if err != nil {
				return Series{}, err
			}
		}
	}
	series, err := s.SampleSum.Series()
	if err != nil {
		return Series{}, err
	}
	if repeats > 0 {
		series.Caveats = append(series.Caveats,
			fmt.Sprintf("Repeats count once: %s left out.", words.Count(repeats, "row")))
	}
	if conflicts > 0 {
		series.Caveats = append(series.Caveats, fmt.Sprintf(
			"Where rows share a time and labels but differ in value, only the lowest counts: %s left out. "+
				"If they should add up, give each series a label.", words.Count(conflicts, "row")))
	}
	return series, nil
}
