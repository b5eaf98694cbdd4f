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

// JobSum finds the concurrency of jobs. The zero value is empty.
type JobSum struct {
	jobs        []Job
	first, last int64
	covered     bool
}

// Cover notes that the source has a job with this start or end, selected or not.
func (s *JobSum) Cover(at int64) {
	switch {
	case at == StillRunning:
	case s.covered:
		s.first, s.last = min(s.first, at), max(s.last, at)
	default:
		s.first, s.last, s.covered = at, at, true
	}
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

type change struct {
	at int64
	// Millionths add up exactly, so that concurrency returns to 0.
	micros int64
}

// Series ends the sum and returns the whole hours between the first start and the last event.
func (s *JobSum) Series() (Series, error) {
	if !s.covered {
		return Series{}, ErrNoData
	}
	first := (s.first + hourSeconds - 1) / hourSeconds
	series, err := newSeries(first, s.last/hourSeconds, Minimum)
	if err != nil {
		return Series{}, err
	}
	if len(series.Hours) == 0 {
		return Series{}, fmt.Errorf("%w: the jobs do not span one whole hour", ErrNoData)
	}
	changes, caveats := s.changes()
	series.Caveats = caveats
	var level int64
	for i := range series.Hours {
		at := (first + int64(i)) * hourSeconds
		end := at + hourSeconds
		least, area := int64(math.MaxInt64), 0.0
		for at < end {
			for len(changes) > 0 && changes[0].at <= at {
				level, changes = level+changes[0].micros, changes[1:]
			}
			next := end
			if len(changes) > 0 {
				next = min(end, changes[0].at)
			}
			least, area, at = min(least, level), area+float64(level)*float64(next-at), next
		}
		series.Hours[i] = Hour{Min: float64(least) / 1e6, Mean: decimal.Round(area / hourSeconds / 1e6), Present: true}
	}
	return series, nil
}

// changes counts each ID once at any instant. A requeued job keeps its ID, so its separate runs all count.
func (s *JobSum) changes() (changes []change, caveats []string) {
	slices.SortFunc(s.jobs, func(a, b Job) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Value, b.Value))
	})
	repeats, running := 0, 0
	var previous Job
	for i, job := range s.jobs {
		from := job.Start
		if job.ID != "" && job.ID == previous.ID && job.Start < previous.End {
			repeats++
			if job.Start == previous.Start || job.End <= previous.End {
				continue
			}
			from = previous.End
		}
		if job.End == StillRunning {
			if next := i + 1; job.ID != "" && next < len(s.jobs) && s.jobs[next].ID == job.ID && s.jobs[next].Start > job.Start {
				job.End = max(from, s.jobs[next].Start)
			} else {
				running++
			}
		}
		previous = job
		changes = append(changes, change{from, micros(job.Value)}, change{job.End, -micros(job.Value)})
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	if repeats > 0 {
		caveats = append(caveats, fmt.Sprintf("A job ID counts once at a time: %s overlapped another.", words.Count(repeats, "record")))
	}
	if running > 0 {
		caveats = append(caveats, fmt.Sprintf("%s with no end counted as running until the data ends.", words.Count(running, "job")))
	}
	return changes, caveats
}
