package usage

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// ErrUnordered means that a series repeats a time or changes direction. A SampleSorter takes such samples.
var ErrUnordered = errors.New("samples are out of order")

// ErrNoData means that the source has no sample or job at all.
var ErrNoData = errors.New("there is no usage data")

// A gap of more than this many steps means that a series was absent. Series on one grid miss exact steps; others jitter.
const (
	gridTolerance   = 1.5
	jitterTolerance = 2.5
)

// SampleSum adds up series of samples, in memory that grows with the span and not with the number of samples.
// Series may interleave, but each must run in one direction in time. Times are Unix seconds.
type SampleSum struct {
	runs    []run
	hours   map[int64]*hourSum
	covered map[int64]bool

	first, last            int64
	lastCovered, lastAdded int64
}

// hourSum holds an hour both ways: by instant, for series that align, and by series, for those that don't.
type hourSum struct {
	instants []instant
	cursor   int

	minimums, means float64
	// strays is the sum of samples whose series has no neighbour to tell its step by.
	strays                  float64
	finest, coarsestRegular float64
}

type instant struct {
	second int64
	total  float64
}

// run is one series' samples in the hour that it has reached.
type run struct {
	hour            *hourSum
	from, to        int64
	count           int
	sum, least      float64
	widest, gapInto int64
	// These two last from hour to hour. step is from the latest hour with enough samples to tell.
	direction int64
	step      float64
}

// NewSampleSum returns an empty sum.
func NewSampleSum() *SampleSum {
	return &SampleSum{hours: map[int64]*hourSum{}, covered: map[int64]bool{}, first: math.MaxInt64, lastCovered: -1, lastAdded: math.MinInt64}
}

// Cover notes that the source has a row at this time, selected or not.
func (s *SampleSum) Cover(at int64) {
	s.first, s.last = min(s.first, at), max(s.last, at)
	if hour := at / hourSeconds; hour != s.lastCovered {
		s.covered[hour], s.lastCovered = true, hour
	}
}

// Add takes one sample. Series are numbered from 0.
func (s *SampleSum) Add(series int, at int64, value float64) error {
	if at != s.lastAdded {
		s.Cover(at)
		s.lastAdded = at
	}
	for series >= len(s.runs) {
		s.runs = append(s.runs, run{})
	}
	r := &s.runs[series]
	var gap int64
	if r.hour != nil {
		if r.direction == 0 {
			r.direction = max(-1, min(1, at-r.to))
		}
		if gap = (at - r.to) * r.direction; gap <= 0 {
			return ErrUnordered
		}
	}
	if r.hour == nil || at/hourSeconds != r.to/hourSeconds {
		r.finish(gap)
		hour := s.hours[at/hourSeconds]
		if hour == nil {
			hour = &hourSum{finest: math.Inf(1)}
			s.hours[at/hourSeconds] = hour
		}
		*r = run{hour: hour, from: at, least: value, gapInto: gap, direction: r.direction, step: r.step}
	} else {
		r.widest = max(r.widest, gap)
	}
	if r.to, r.count, r.sum = at, r.count+1, r.sum+value; value < r.least {
		r.least = value
	}
	r.hour.add(at, value)
	return nil
}

func (h *hourSum) add(at int64, value float64) {
	if h.cursor >= len(h.instants) || h.instants[h.cursor].second != at {
		var found bool
		h.cursor, found = slices.BinarySearchFunc(h.instants, at, func(i instant, at int64) int { return int(i.second - at) })
		if !found {
			h.instants = slices.Insert(h.instants, h.cursor, instant{second: at})
		}
	}
	h.instants[h.cursor].total += value
}

// finish adds the run to its hour. gapOut is the distance to the series' next sample, or 0.
func (r *run) finish(gapOut int64) {
	if r.hour == nil {
		return
	}
	early, late, before, after := r.from%hourSeconds, r.to%hourSeconds, r.gapInto, gapOut
	if r.direction < 0 {
		early, late, before, after = late, early, after, before
	}
	step := math.Inf(1)
	if r.count > 1 {
		step = float64(late-early) / float64(r.count-1)
	}
	if r.count > 2 {
		r.step = step
	} else if r.step > 0 {
		step = min(step, r.step)
	}
	near := func(gap int64, tolerance float64) bool {
		return gap > 0 && float64(gap) <= tolerance*min(step, hourSeconds)
	}
	if r.count == 1 {
		if !near(before, jitterTolerance) && !near(after, jitterTolerance) {
			r.hour.strays += r.sum
			return
		}
		for _, gap := range []int64{before, after} {
			if gap > 0 {
				step = min(step, hourSeconds, float64(gap))
			}
		}
	}
	spans := func(tolerance float64) bool {
		return float64(r.widest) <= tolerance*step &&
			(near(before, tolerance) || float64(early) < step) && (near(after, tolerance) || float64(late)+step >= hourSeconds)
	}
	h := r.hour
	h.finest = min(h.finest, step)
	inStep := func(gap int64) bool { return gap == 0 || math.Abs(float64(gap)-step) <= step/10 }
	if spans(gridTolerance) && inStep(before) && inStep(after) && before+after > 0 {
		h.coarsestRegular = max(h.coarsestRegular, step)
	}
	if spans(jitterTolerance) {
		h.minimums += r.least
		h.means += r.sum / float64(r.count)
	} else {
		// It was absent for part of the hour, so its minimum is 0.
		h.means += r.sum * min(step/hourSeconds, 1/float64(r.count))
	}
}

func (h *hourSum) aligned() bool {
	if math.IsInf(h.finest, 1) {
		return true
	}
	oneGrid := float64(len(h.instants)) <= math.Ceil(hourSeconds/h.finest)
	return oneGrid && h.coarsestRegular <= gridTolerance*h.finest
}

func (h *hourSum) result() Hour {
	least, sum := math.Inf(1), 0.0
	for _, i := range h.instants {
		least, sum = min(least, i.total), sum+i.total
	}
	mean := sum / float64(len(h.instants))
	if !h.aligned() {
		least = max(least, h.minimums)
		mean = max(mean, least, h.means+h.strays*h.finest/hourSeconds)
	}
	return Hour{Min: decimal.Round(least), Mean: decimal.Round(mean), Present: true}
}

// Empty reports whether no sample was added.
func (s *SampleSum) Empty() bool { return len(s.hours) == 0 }

// Series ends the sum and returns its hours.
func (s *SampleSum) Series() (Series, error) {
	if len(s.covered) == 0 {
		return Series{}, ErrNoData
	}
	if err := checkHourly(slices.Sorted(maps.Keys(s.covered))); err != nil {
		return Series{}, err
	}
	for i := range s.runs {
		s.runs[i].finish(0)
	}
	s.runs = nil
	first, end := s.wholeHours()
	series, err := newSeries(first, end, HourlyMeans)
	unaligned := 0
	for i := range series.Hours {
		if hour := s.hours[first+int64(i)]; hour != nil {
			series.Hours[i] = hour.result()
			if !hour.aligned() {
				unaligned++
			}
			if hour.finest < hourSeconds/gridTolerance || len(hour.instants) > 1 && hour.aligned() {
				series.Resolution = Samples
			}
		}
	}
	if unaligned > 0 {
		series.Caveats = append(series.Caveats, fmt.Sprintf(
			"In %s the series' timestamps do not align, so the minimum is the sum of each series' own.", words.Count(unaligned, "hour")))
	}
	return series, err
}

// wholeHours leaves out an hour at either end that cuts through unaligned series, where the cut would look like a dip.
func (s *SampleSum) wholeHours() (first, end int64) {
	first, end = s.first/hourSeconds, s.last/hourSeconds+1
	cut := func(edge, inner, uncovered int64) bool {
		hour := s.hours[inner]
		return end-first > 2 && s.hours[edge] != nil && hour != nil && !hour.aligned() && float64(uncovered) > hour.finest
	}
	if cut(first, first+1, s.first%hourSeconds) {
		first++
	}
	if cut(end-1, end-2, hourSeconds-s.last%hourSeconds) {
		end--
	}
	return first, end
}

func checkHourly(hours []int64) error {
	var gaps []int64
	for i := 1; i < len(hours); i++ {
		gaps = append(gaps, hours[i]-hours[i-1])
	}
	slices.Sort(gaps)
	if len(gaps) > 0 && gaps[(len(gaps)-1)/2] > 1 {
		return fmt.Errorf("the data is coarser than hourly (its rows are mostly %.0f hours apart), so it would hide the dips that set a floor: export it with a step of an hour or less",
			(time.Duration(gaps[(len(gaps)-1)/2]) * time.Hour).Hours())
	}
	return nil
}
