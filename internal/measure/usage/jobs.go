package usage

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// StillRunning is the End of a job that had not ended when it was exported.
const StillRunning = math.MaxInt64

// Job holds Value units over [Start, End), in Unix seconds.
type Job struct {
	// ID is empty where the source has none.
	ID         string
	Start, End int64
	Value      float64
}

func (j Job) sharesIDWith(other Job) bool { return j.ID != "" && j.ID == other.ID }

// JobSum finds the concurrency of jobs. The zero value is empty.
type JobSum struct {
	jobs []Job
	// first and last are the source's earliest and latest times, once covered is set.
	first, last int64
	covered     bool
}

// Cover notes that the source has a job with this start or end, selected or not.
func (s *JobSum) Cover(at int64) {
	if at == StillRunning {
		return
	}
	if !s.covered {
		s.first, s.last, s.covered = at, at, true
	}
	s.first = min(s.first, at)
	s.last = max(s.last, at)
}

// Add takes one job.
func (s *JobSum) Add(job Job) error {
	if len(s.jobs) == MaxUnordered {
		return fmt.Errorf("the limit is %d jobs: export a shorter period", MaxUnordered)
	}
	s.Cover(job.Start)
	s.Cover(job.End)
	s.jobs = append(s.jobs, job)
	return nil
}

// Series ends the sum and returns the whole hours between the first start and the last event.
func (s *JobSum) Series() (Series, error) {
	if !s.covered {
		return Series{}, ErrNoData
	}
	firstWholeHour := (s.first + hourSeconds - 1) / hourSeconds
	series, err := newSeries(firstWholeHour, s.last/hourSeconds, Minimum)
	if err != nil {
		return Series{}, err
	}
	if len(series.Hours) == 0 {
		return Series{}, fmt.Errorf("%w: the jobs do not span one whole hour", ErrNoData)
	}
	changes, caveats := s.changes()
	series.Caveats = caveats
	demand := timeline{ahead: changes}
	for i := range series.Hours {
		series.Hours[i] = demand.hour((firstWholeHour + int64(i)) * hourSeconds)
	}
	return series, nil
}

// change is a job's start or end.
type change struct {
	at int64
	// Millionths add up exactly, so that concurrency returns to 0.
	millionths int64
}

// changes counts each ID once at any instant. A requeued job keeps its ID, so its separate runs all count.
func (s *JobSum) changes() (changes []change, caveats []string) {
	slices.SortFunc(s.jobs, func(a, b Job) int {
		return cmp.Or(
			cmp.Compare(a.ID, b.ID),
			cmp.Compare(a.Start, b.Start),
			cmp.Compare(a.End, b.End),
			cmp.Compare(a.Value, b.Value),
		)
	})
	overlaps, stillRunning := 0, 0
	var previous Job
	for i, job := range s.jobs {
		from := job.Start
		if job.sharesIDWith(previous) && job.Start < previous.End {
			overlaps++
			// Of two records of one run, the one that ends first counts, and then the smaller.
			sameRun := job.Start == previous.Start
			if sameRun || job.End <= previous.End {
				continue
			}
			from = previous.End
		}
		if job.End == StillRunning {
			restart, restarted := s.restartOf(i)
			if restarted {
				job.End = max(from, restart)
			} else {
				stillRunning++
			}
		}
		previous = job
		held := millionths(job.Value)
		changes = append(changes, change{at: from, millionths: held}, change{at: job.End, millionths: -held})
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })

	if overlaps > 0 {
		caveats = append(caveats,
			fmt.Sprintf("A job ID counts once at a time: %s overlapped another.", words.Count(overlaps, "record")))
	}
	if stillRunning > 0 {
		caveats = append(caveats,
			fmt.Sprintf("%s with no end counted as running until the data ends.", words.Count(stillRunning, "job")))
	}
	return changes, caveats
}

// restartOf finds when the job at an index of the sorted list ran again. It must have ended by then.
func (s *JobSum) restartOf(i int) (at int64, found bool) {
	if i+1 == len(s.jobs) {
		return 0, false
	}
	job, next := s.jobs[i], s.jobs[i+1]
	return next.Start, job.sharesIDWith(next) && next.Start > job.Start
}

// timeline walks through changes in order of time.
type timeline struct {
	ahead []change
	// level is the millionths in use.
	level int64
}

// hour must be asked for each hour in turn.
func (t *timeline) hour(start int64) Hour {
	end := start + hourSeconds
	least, area := int64(math.MaxInt64), 0.0
	for at := start; at < end; {
		// Changes at one instant happen together, so a job that takes over from another makes no dip.
		for len(t.ahead) > 0 && t.ahead[0].at <= at {
			t.level += t.ahead[0].millionths
			t.ahead = t.ahead[1:]
		}
		until := end
		if len(t.ahead) > 0 {
			until = min(end, t.ahead[0].at)
		}
		least = min(least, t.level)
		area += float64(t.level) * float64(until-at)
		at = until
	}
	return Hour{Min: float64(least) / 1e6, Mean: decimal.Round(area / hourSeconds / 1e6), Present: true}
}
