package usage

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// ErrUnordered means that a series repeats a time or changes direction. A SampleSorter takes such samples.
var ErrUnordered = errors.New("samples are out of order")

// MaxTimes is how many different times the samples may have. It is six months of every second.
const MaxTimes = 16_000_000

// SampleSum adds up series of samples, in memory that grows with the span and not with the number of samples.
// Series may interleave, but each must run in one direction in time. Times are Unix seconds.
type SampleSum struct {
	// runs has the latest run of each series.
	runs []run
	// hours and covered are by the hour's number, from the Unix epoch.
	hours   map[int64]*hourSum
	covered map[int64]bool

	// times counts the instants of all the hours.
	times int

	// first and last are the source's earliest and latest times.
	first, last int64
	// latest is the time last covered. Most rows share the time of the row before.
	latest int64
}

// NewSampleSum returns an empty sum.
func NewSampleSum() *SampleSum {
	return &SampleSum{
		hours:   map[int64]*hourSum{},
		covered: map[int64]bool{},
		first:   math.MaxInt64,
		latest:  math.MinInt64,
	}
}

// Cover notes that the source has a row at this time, selected or not.
func (s *SampleSum) Cover(at int64) {
	s.first = min(s.first, at)
	s.last = max(s.last, at)
	if at/hourSeconds != s.latest/hourSeconds {
		s.covered[at/hourSeconds] = true
	}
	s.latest = at
}

// CoverAs notes every time that another sum has covered, so that one pool's hours are those of the whole source.
func (s *SampleSum) CoverAs(whole *SampleSum) {
	s.first = min(s.first, whole.first)
	s.last = max(s.last, whole.last)
	maps.Copy(s.covered, whole.covered)
}

// Bytes is about how much memory the sum holds.
func (s *SampleSum) Bytes() int {
	const bytesInRun, bytesInHour, bytesInInstant = 80, 160, 24
	return cap(s.runs)*bytesInRun + len(s.hours)*bytesInHour + s.times*bytesInInstant
}

// Add takes one sample. Series are numbered from 0.
func (s *SampleSum) Add(series int, at int64, value float64) error {
	if at != s.latest {
		s.Cover(at)
	}
	for series >= len(s.runs) {
		s.runs = append(s.runs, run{})
	}
	if s.times > MaxTimes {
		return fmt.Errorf("the rows have over %d different times, which is the limit: "+
			"export a shorter period or a longer step", MaxTimes)
	}
	r := &s.runs[series]
	if r.hour == nil {
		r.begin(s.hourAt(at), at, value, 0)
		return nil
	}
	gap := r.gapTo(at)
	switch {
	case gap <= 0:
		return ErrUnordered
	case at/hourSeconds == r.to/hourSeconds:
		r.extend(at, value, gap)
	default:
		r.finish(gap)
		r.begin(s.hourAt(at), at, value, gap)
	}
	return nil
}

func (s *SampleSum) hourAt(at int64) *hourSum {
	hour := s.hours[at/hourSeconds]
	if hour == nil {
		hour = &hourSum{finestStep: unknownStep, allTimes: &s.times}
		s.hours[at/hourSeconds] = hour
	}
	return hour
}

// EndPass never asks for the samples again, as a SampleSorter may.
func (s *SampleSum) EndPass() (again bool, err error) { return false, nil }

// Series ends the sum and returns its hours.
func (s *SampleSum) Series() (Series, error) {
	if len(s.covered) == 0 {
		return Series{}, ErrNoData
	}
	err := checkHourly(slices.Sorted(maps.Keys(s.covered)))
	if err != nil {
		return Series{}, err
	}
	for i := range s.runs {
		s.runs[i].finish(0)
	}
	s.runs = nil

	first, end := s.wholeHours()
	series, err := newSeries(first, end, HourlyMeans)
	if err != nil {
		return Series{}, err
	}
	unaligned := 0
	for i := range series.Hours {
		hour := s.hours[first+int64(i)]
		if hour == nil {
			continue
		}
		series.Hours[i] = hour.result()
		if !hour.aligned() {
			unaligned++
		}
		if hour.sampledSeveralTimes() {
			series.Resolution = Samples
		}
	}
	if unaligned > 0 {
		series.Caveats = append(series.Caveats, fmt.Sprintf(
			"In %s the series' timestamps do not align, so the minimum is the sum of each series' own.",
			words.Count(unaligned, "hour")))
	}
	series.Caveats = append(series.Caveats, s.pauseCaveats(first, end)...)
	return series, nil
}

// wholeHours leaves out an hour at either end that cuts through unaligned series, where the cut would look like a dip.
func (s *SampleSum) wholeHours() (first, end int64) {
	const fewestKept = 2
	first, end = s.first/hourSeconds, s.last/hourSeconds+1
	if end-first > fewestKept && s.isCut(first, first+1, s.first%hourSeconds) {
		first++
	}
	if end-first > fewestKept && s.isCut(end-1, end-2, hourSeconds-s.last%hourSeconds) {
		end--
	}
	return first, end
}

// isCut reports whether the data misses more than a step of an edge hour. The whole hour beside it tells the step.
func (s *SampleSum) isCut(edge, beside, secondsMissed int64) bool {
	whole := s.hours[beside]
	if s.hours[edge] == nil || whole == nil {
		return false
	}
	return !whole.aligned() && float64(secondsMissed) > whole.finestStep
}

// checkHourly goes by the median gap between the hours that have rows, so that an outage does not make data coarse.
func checkHourly(hours []int64) error {
	var gaps []int64
	for i := 1; i < len(hours); i++ {
		gaps = append(gaps, hours[i]-hours[i-1])
	}
	if len(gaps) == 0 {
		return nil
	}
	slices.Sort(gaps)
	median := gaps[(len(gaps)-1)/2]
	if median > 1 {
		return fmt.Errorf("the data is coarser than hourly (its rows are mostly %d hours apart), "+
			"so it would hide the dips that set a floor: export it with a step of an hour or less", median)
	}
	return nil
}
