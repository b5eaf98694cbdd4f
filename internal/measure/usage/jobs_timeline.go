package usage

import (
	"math"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

const (
	// Whole ticks add up exactly, so that concurrency returns to 0 and seven MIG slices make one GPU.
	ticksPerUnit = 7e6
	// mostUnitsInTicks fit in an int64.
	mostUnitsInTicks = 1e12
)

// timeline walks through the jobs' starts and ends in order of time.
type timeline struct {
	*Jobs
	choice JobChoice
	// started and ended count the runs that have been passed.
	started, ended int
	// sure is the ticks that are in use. average adds those of suspended jobs, for the share that they ran.
	sure, average int64
}

// hour must be asked for each hour in turn.
func (t *timeline) hour(start int64) Hour {
	end := start + hourSeconds
	least, area := int64(math.MaxInt64), 0.0
	for at := start; at < end; {
		until := min(end, t.advanceTo(at))
		least = min(least, t.sure)
		area += float64(t.average) * float64(until-at)
		at = until
	}
	return Hour{
		Min:     decimal.Round(float64(least) / ticksPerUnit),
		Mean:    decimal.Round(area / hourSeconds / ticksPerUnit),
		Present: true,
	}
}

// advanceTo makes the changes of one instant together, so that a job that takes over from another makes no dip.
func (t *timeline) advanceTo(at int64) (nextChange int64) {
	nextChange = math.MaxInt64
	for ; t.started < len(t.runs); t.started++ {
		run := t.runs[t.started]
		if run.start > at {
			nextChange = run.start
			break
		}
		t.change(run, +1)
	}
	for ; t.ended < len(t.byEnd); t.ended++ {
		run := t.runs[t.byEnd[t.ended]]
		if run.end > at {
			return min(nextChange, run.end)
		}
		t.change(run, -1)
	}
	return nextChange
}

func (t *timeline) change(run jobRun, sign int64) {
	if !t.choice.counts(run) {
		return
	}
	ticks := int64(math.Round(run.value*ticksPerUnit)) * int64(run.copies)
	if run.suspended == 0 {
		t.sure += sign * ticks
		t.average += sign * ticks
		return
	}
	seconds := float64(min(run.end, t.last) - max(run.start, t.first))
	shareRunning := max(0, 1-float64(run.suspended)/max(1, seconds))
	t.average += sign * int64(float64(ticks)*shareRunning)
}
