package file

import (
	"errors"
	"fmt"
	"math"
	"regexp"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var (
	runningState  = regexp.MustCompile(`(?i)^(r|run|running|active|started|completing|in.?progress)$`)
	waitingState  = regexp.MustCompile(`(?i)^(pd|pending|queued|waiting|held)$`)
	neverRanState = regexp.MustCompile(`(?i)^(cancel|rejected)`)
)

// jobRows adds up the rows of job records.
type jobRows struct {
	window usage.Window
	// withNoStart counts a job that has only an end as running from where the data begins.
	withNoStart bool

	sum   usage.JobSum
	added int
	// named are the columns of the latest sheet that have a name. One with none only numbers the rows.
	named   []int
	namedIn *sheet

	// These count the selected rows that leave a doubt, or were left out.
	onlyEnd, neverRan, noAmount, steps, stoppedWithNoEnd int
	excluded                                             excludedRows
}

func newJobRows(window usage.Window, withNoStart bool) *jobRows {
	return &jobRows{window: window, withNoStart: withNoStart, excluded: excludedRows{}}
}

func (r *jobRows) add(s *sheet, row []string) error {
	job, err := r.cover(s, row)
	if err != nil || !s.selects(row) {
		return err
	}
	return r.count(s, row, job)
}

// cover notes the times of a row, selected or not.
func (r *jobRows) cover(s *sheet, row []string) (usage.Job, error) {
	job, err := s.jobTimes(row)
	if err != nil {
		return usage.Job{}, err
	}
	if job.Start != usage.NoStart || r.withNoStart {
		r.sum.Cover(job.Start)
		r.sum.Cover(job.End)
	}
	return job, nil
}

// count adds a row that is selected.
func (r *jobRows) count(s *sheet, row []string, job usage.Job) error {
	hasStart := job.Start != usage.NoStart
	switch {
	case r.excluded.takes(s, row):
		return nil
	case s.isStep(row):
		r.steps++
		return nil
	case s.state != none && waitingState.MatchString(row[s.state]), !hasStart && !s.mayHaveRun(row, job):
		r.neverRan++
		return nil
	case job.End == usage.StillRunning && !s.mayBeRunning(row):
		r.stoppedWithNoEnd++
		return nil
	}

	amount, found, err := s.amount.in(row)
	if err != nil {
		return err
	}
	if !found {
		r.noAmount++
		return nil
	}
	job.Value = amount
	job.ID = s.jobID(row)
	if job.ID == "" {
		job.Record = hashOf(row, r.namedColumns(s))
	}
	job.Suspended, err = s.secondsSuspended(row, job)
	if err != nil {
		return err
	}
	if hasStart {
		r.added++
	} else {
		r.onlyEnd++
	}
	return r.sum.Add(job)
}

func (r *jobRows) namedColumns(s *sheet) []int {
	if r.namedIn != s {
		r.namedIn = s
		r.named = those(s.allColumns(), func(column int) bool { return s.header[column] != "" })
	}
	return r.named
}

// jobTimes takes the shortest reading of a local time that happens twice.
func (s *sheet) jobTimes(row []string) (job usage.Job, err error) {
	start := moment{earlier: usage.NoStart, later: usage.NoStart}
	end := moment{earlier: usage.StillRunning, later: usage.StillRunning}
	hasStart, hasEnd := cellIn(row, s.start) != "", cellIn(row, s.end) != ""
	if hasStart {
		start, err = s.timeIn(row, s.start)
	}
	if hasEnd && err == nil {
		end, err = s.timeIn(row, s.end)
	}
	if err != nil {
		return usage.Job{}, err
	}
	if end.later < start.earlier {
		return usage.Job{}, fmt.Errorf(
			"the job ends (%s) before it starts (%s): correct the row, or check start_column and end_column",
			row[s.end], row[s.start])
	}
	job = usage.Job{Start: min(start.later, end.earlier), End: end.earlier}

	seconds, hasDuration, err := secondsOf(s.duration, row)
	switch {
	case hasDuration && hasStart:
		job.End = max(job.Start, start.earlier+seconds)
	case hasDuration && hasEnd:
		job.Start = min(job.End, end.later-seconds)
	}
	return job, err
}

// secondsOf finds nothing in a sheet that lacks the duration.
func secondsOf(duration amount, row []string) (seconds int64, found bool, err error) {
	if duration.in == nil {
		return 0, false, nil
	}
	exact, found, err := duration.in(row)
	return int64(math.Round(exact)), found, err
}

// secondsSuspended takes Slurm's own figure, or else the time between start and end that did not elapse.
func (s *sheet) secondsSuspended(row []string, job usage.Job) (int64, error) {
	suspended, found, err := secondsOf(s.suspended, row)
	if found || err != nil || job.End == usage.StillRunning {
		return suspended, err
	}
	// sacct may print INVALID there, which is only no evidence.
	elapsed, found, _ := secondsOf(s.elapsed, row)
	suspended = job.End - job.Start - elapsed
	// Up to an hour may be only the clocks going forward, in times that were read without their zone.
	if !found || suspended <= hourSeconds+60 {
		return 0, nil
	}
	return suspended, nil
}

// mayBeRunning is for a job with no end. A duration that is missing says less than an end that is.
func (s *sheet) mayBeRunning(row []string) bool {
	if s.state == none {
		return s.end != none
	}
	return runningState.MatchString(row[s.state])
}

// mayHaveRun is true of a job with no start that may have been running when the records began.
func (s *sheet) mayHaveRun(row []string, job usage.Job) bool {
	saysNeverRan := s.fromSlurm || neverRanState.MatchString(cellIn(row, s.state))
	return job.End != usage.StillRunning && !saysNeverRan
}

func (r *jobRows) coverAs(whole *reading) { r.sum.CoverAs(&whole.jobs.sum) }

func (r *jobRows) isEmpty() bool { return r.added == 0 }

func (r *jobRows) bytes() int { return r.sum.Bytes() }

func (r *jobRows) series() (usage.Series, error) {
	if r.isEmpty() {
		return usage.Series{}, r.errNoJobs()
	}
	jobs, err := r.sum.Jobs()
	if err != nil {
		return usage.Series{}, err
	}
	mostRepeat := jobs.EqualRecords*2 > jobs.Records
	if mostRepeat {
		return usage.Series{}, fmt.Errorf("%d of %d rows repeat another, as in an export pasted twice: "+
			"remove the copies, or export a job ID and name it in id_column", jobs.EqualRecords, jobs.Records)
	}
	series, err := jobs.Series(usage.JobChoice{WithNoStart: r.withNoStart})
	if err != nil {
		return usage.Series{}, err
	}
	series.Caveats = append(series.Caveats, r.doubts(jobs, series)...)
	series.Caveats = append(series.Caveats, r.excluded.caveats()...)
	note := func(rows int, format string) {
		if rows > 0 {
			series.Caveats = append(series.Caveats, fmt.Sprintf(format, words.Count(rows, "row")))
		}
	}
	note(jobs.EqualRecords, "With no job ID to tell, equal rows count as separate jobs (%s).")
	note(r.neverRan, "Jobs that never started are left out (%s).")
	note(r.noAmount, "Jobs with no amount are left out (%s).")
	note(r.stoppedWithNoEnd, "Jobs with no end that are not known to be running are left out (%s).")
	note(r.steps, "Job steps repeat their job, and are left out (%s).")
	return series, nil
}

// errNoJobs names what became of the rows.
func (r *jobRows) errNoJobs() error {
	switch {
	case len(r.excluded) > 0:
		return r.excluded.errNothingElse()
	case r.noAmount > 0:
		return errors.New("no job that ran has an amount: check value_column and the unit. " +
			"Slurm records GPUs only if AccountingStorageTRES has gres/gpu")
	case r.steps > 0:
		return errors.New("the rows are Slurm's steps, such as 42.batch, and none is a job: export with sacct's -X")
	case r.stoppedWithNoEnd > 0:
		return errors.New("no job has an end, and none is running by its state: check end_column")
	case r.neverRan+r.onlyEnd > 0:
		return errors.New("no job has started, by its start or its state: check start_column")
	}
	return errors.New("there is no job, or none passes every filter together: check the period, where and the pool")
}
