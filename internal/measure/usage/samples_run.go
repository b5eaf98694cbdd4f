package usage

import (
	"cmp"
	"math"
)

// A series was absent during a gap of more than this many of its steps.
const (
	// gridTolerance is for series on one grid, where a gap of two steps is a missed sample.
	gridTolerance = 1.5
	// jitterTolerance is for series whose timestamps wander.
	jitterTolerance = 2.5
)

// unknownStep is the step of a series that has shown only one sample.
var unknownStep = math.Inf(1)

// run is one series' samples within one hour. A step is the usual seconds between them, and a gap the actual seconds.
type run struct {
	hour *hourSum
	// from and to are the times of the first and the last sample read. from is the later in a newest-first file.
	from, to   int64
	count      int
	sum, least float64
	widestGap  int64
	// gapIn is from the series' sample before this run, or 0 if there is none.
	gapIn int64

	// These two last from run to run. direction is 1 for oldest first, and -1 for newest first.
	direction int64
	// knownStep is from the latest run with enough samples to tell, or 0.
	knownStep float64
}

// gapTo is positive if a time continues the series in its direction, which its first two samples set.
func (r *run) gapTo(at int64) int64 {
	if r.direction == 0 {
		r.direction = int64(cmp.Compare(at, r.to))
	}
	return (at - r.to) * r.direction
}

func (r *run) begin(hour *hourSum, at int64, value float64, gap int64) {
	*r = run{hour: hour, from: at, least: value, gapIn: gap, direction: r.direction, knownStep: r.knownStep}
	r.extend(at, value, 0)
}

func (r *run) extend(at int64, value float64, gap int64) {
	r.to = at
	r.count++
	r.sum += value
	r.widestGap = max(r.widestGap, gap)
	// The built-in min also handles NaN, which costs time on every row.
	if value < r.least {
		r.least = value
	}
	r.hour.add(at, value)
}

// finish adds the run to its hour's sums by series. gapOut is to the series' next sample, or 0 if there is none.
func (r *run) finish(gapOut int64) {
	if r.hour == nil {
		return
	}
	spacing := r.spacing(gapOut)
	if r.count > 2 {
		r.knownStep = spacing.step
	} else if r.knownStep > 0 {
		spacing.step = min(spacing.step, r.knownStep)
	}
	hour := r.hour
	if r.count == 1 {
		if !spacing.hasNeighbour() {
			hour.loneSamples += r.sum
			return
		}
		spacing.takeStepFromNeighbours()
	}

	hour.finestStep = min(hour.finestStep, spacing.step)
	if spacing.steady() {
		hour.coarsestSteadyStep = max(hour.coarsestSteadyStep, spacing.step)
	}
	if spacing.spansHour(jitterTolerance) {
		hour.minimums += r.least
		hour.means += r.sum / float64(r.count)
		return
	}
	// The series was absent for part of the hour. Its minimum is 0, and each sample stands for one step.
	hour.means += r.sum * min(spacing.step/hourSeconds, 1/float64(r.count))
}

// spacing is how a run lies in its hour, in seconds and in order of time.
type spacing struct {
	// earliest and latest are counted from the start of the hour.
	earliest, latest int64
	// gapBefore and gapAfter reach the series' samples in other hours. They are 0 where there is none.
	gapBefore, gapAfter int64
	widestGap           int64
	step                float64
}

func (r *run) spacing(gapOut int64) spacing {
	s := spacing{
		earliest:  r.from % hourSeconds,
		latest:    r.to % hourSeconds,
		gapBefore: r.gapIn,
		gapAfter:  gapOut,
		widestGap: r.widestGap,
		step:      unknownStep,
	}
	if r.direction < 0 {
		s.earliest, s.latest = s.latest, s.earliest
		s.gapBefore, s.gapAfter = s.gapAfter, s.gapBefore
	}
	if r.count > 1 {
		s.step = float64(s.latest-s.earliest) / float64(r.count-1)
	}
	return s
}

// bridges reports whether the series was there throughout a gap to another hour.
func (s spacing) bridges(gap int64, tolerance float64) bool {
	return gap > 0 && float64(gap) <= tolerance*min(s.step, hourSeconds)
}

func (s spacing) hasNeighbour() bool {
	return s.bridges(s.gapBefore, jitterTolerance) || s.bridges(s.gapAfter, jitterTolerance)
}

func (s *spacing) takeStepFromNeighbours() {
	for _, gap := range []int64{s.gapBefore, s.gapAfter} {
		if gap > 0 {
			s.step = min(s.step, hourSeconds, float64(gap))
		}
	}
}

// spansHour reports whether the series was there for the whole hour.
func (s spacing) spansHour(tolerance float64) bool {
	fromTheStart := s.bridges(s.gapBefore, tolerance) || float64(s.earliest) < s.step
	toTheEnd := s.bridges(s.gapAfter, tolerance) || float64(s.latest)+s.step >= hourSeconds
	neverPaused := float64(s.widestGap) <= tolerance*s.step
	return fromTheStart && toTheEnd && neverPaused
}

// steady reports whether the step is surely the series' own, and not that of a finer series that misses samples.
func (s spacing) steady() bool {
	keepsStep := func(gap int64) bool { return gap == 0 || math.Abs(float64(gap)-s.step) <= s.step/10 }
	seenInAnotherHour := s.gapBefore > 0 || s.gapAfter > 0
	return s.spansHour(gridTolerance) && seenInAnotherHour && keepsStep(s.gapBefore) && keepsStep(s.gapAfter)
}
