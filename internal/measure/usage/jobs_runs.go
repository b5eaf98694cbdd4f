package usage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// Jobs is the runs of a JobSum, with each ID once at any instant.
type Jobs struct {
	// Records counts the jobs that were added. EqualRecords counts those with no ID that are equal to another.
	Records, EqualRecords int

	// runs are in order of start. byEnd has their indexes in order of end.
	runs        []jobRun
	byEnd       []int32
	first, last int64
	overlaps    int
}

// compareRuns puts the records of one ID together, and of two records of one run the shorter and smaller first.
func compareRuns(a, b jobRun) int {
	if a.key != b.key {
		return cmp.Compare(a.key, b.key)
	}
	return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end), cmp.Compare(a.value, b.value))
}

// Jobs ends the sum.
func (s *JobSum) Jobs() (*Jobs, error) {
	if !s.covered {
		return nil, ErrNoData
	}
	s.mergeRepeats()
	jobs := &Jobs{first: s.first, last: s.last}
	jobs.keepEachIDOnce(s.runs)
	s.runs = nil

	total := 0.0
	for i, run := range jobs.runs {
		total += run.value * float64(run.copies)
		jobs.byEnd = append(jobs.byEnd, int32(i))
	}
	if total > mostUnitsInTicks {
		return nil, fmt.Errorf("the jobs' amounts add up to %.3g, which is no count of GPUs, instances or vCPUs: "+
			"check value_column", total)
	}
	slices.SortFunc(jobs.runs, func(a, b jobRun) int { return cmp.Compare(a.start, b.start) })
	slices.SortFunc(jobs.byEnd, func(a, b int32) int { return cmp.Compare(jobs.runs[a].end, jobs.runs[b].end) })
	return jobs, nil
}

// keepEachIDOnce takes sorted records, and reuses their memory. A requeued job keeps its ID, so its runs all count.
func (j *Jobs) keepEachIDOnce(records []jobRun) {
	j.runs = records[:0]
	var previous jobRun
	for i, run := range records {
		j.Records += int(run.copies)
		if !run.hasID() {
			if run.copies > 1 {
				j.EqualRecords += int(run.copies)
			}
			j.runs = append(j.runs, run)
			continue
		}
		j.overlaps += int(run.copies) - 1
		run.copies = 1
		restart, restarted := restartOf(records, i)
		if run.start == NoStart && restarted {
			// The job's other record knows when it started.
			continue
		}

		from := run.start
		if run.key == previous.key && run.start < previous.end {
			j.overlaps++
			sameRun := run.start == previous.start
			if sameRun || run.end <= previous.end {
				continue
			}
			from = previous.end
		}
		if run.end == StillRunning && restarted {
			run.end = max(from, restart)
		}
		previous = run
		run.start = from
		j.runs = append(j.runs, run)
	}
}

// restartOf finds when the job at an index of the sorted records ran again. It must have ended by then.
func restartOf(records []jobRun, i int) (at int64, found bool) {
	if i+1 == len(records) {
		return 0, false
	}
	run, next := records[i], records[i+1]
	return next.start, next.key == run.key && next.start > run.start
}

// JobChoice says what to make of the jobs that leave a doubt.
type JobChoice struct {
	// WithNoStart counts a job that has only an end as running from where the data begins.
	WithNoStart bool
	// OpenSince leaves out the jobs with no end that started before it.
	OpenSince int64
}

func (c JobChoice) counts(run jobRun) bool {
	if run.start == NoStart {
		return c.WithNoStart
	}
	return run.end != StillRunning || run.start >= c.OpenSince
}

// Series returns the whole hours between the first start and the last event.
func (j *Jobs) Series(choice JobChoice) (Series, error) {
	firstWholeHour := (j.first + hourSeconds - 1) / hourSeconds
	series, err := newSeries(firstWholeHour, j.last/hourSeconds, Minimum)
	if err != nil {
		return Series{}, err
	}
	if len(series.Hours) == 0 {
		return Series{}, fmt.Errorf("%w: the jobs do not span one whole hour", ErrNoData)
	}
	demand := timeline{Jobs: j, choice: choice}
	for i := range series.Hours {
		series.Hours[i] = demand.hour((firstWholeHour + int64(i)) * hourSeconds)
	}
	series.Caveats = j.caveats()
	return series, nil
}

// OverdueSince is the start before which a job with no end has run longer than any job that ended.
func (j *Jobs) OverdueSince() int64 {
	longest := int64(0)
	for _, run := range j.runs {
		if run.start != NoStart && run.end != StillRunning {
			longest = max(longest, run.end-run.start)
		}
	}
	return j.last - longest
}

// OpenBefore counts the jobs with no end that started before a time, and gives the earliest of their starts.
func (j *Jobs) OpenBefore(at int64) (count int, earliest int64) {
	for _, run := range slices.Backward(j.runs) {
		if run.end == StillRunning && run.start < at {
			count += int(run.copies)
			earliest = run.start
		}
	}
	return count, earliest
}

func (j *Jobs) caveats() []string {
	var caveats []string
	add := func(format string, count int, noun string) {
		if count > 0 {
			caveats = append(caveats, fmt.Sprintf(format, words.Count(count, noun)))
		}
	}
	suspended := 0
	for _, run := range j.runs {
		if run.suspended > 0 {
			suspended += int(run.copies)
		}
	}
	stillRunning, _ := j.OpenBefore(StillRunning)
	add("A job ID counts once at a time: %s overlapped another.", j.overlaps, "record")
	add("%s with no end counted as running until the data ends.", stillRunning, "job")
	add("The records do not say when a job was suspended, so one that was adds to the mean and not to the floor (%s).",
		suspended, "job")
	return caveats
}
