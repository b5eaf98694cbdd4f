package file

import (
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var runningState = regexp.MustCompile(`(?i)^(r|run|running|active|started|completing|in.?progress)$`)

// jobRows adds up the rows of job records.
type jobRows struct {
	sum   usage.JobSum
	added int
	// copies counts equal rows among those with no ID, by their hash.
	copies map[uint64]int
	seed   maphash.Seed

	// These count the selected rows that were left out.
	noStart, noAmount, steps, stoppedWithNoEnd int
}

func newJobRows() *jobRows {
	return &jobRows{copies: map[uint64]int{}, seed: maphash.MakeSeed()}
}

func (r *jobRows) add(s *sheet, row []string) error {
	selected := s.selects(row)
	if isGap(row[s.start]) {
		if selected {
			r.noStart++
		}
		return nil
	}
	job, err := s.jobTimes(row)
	if err != nil {
		return err
	}
	r.sum.Cover(job.Start)
	r.sum.Cover(job.End)
	switch {
	case !selected:
		return nil
	case s.isSlurmStep(row):
		r.steps++
		return nil
	case job.End == usage.StillRunning && !s.mayBeRunning(row):
		r.stoppedWithNoEnd++
		return nil
	}

	amount, found, err := s.amountIn(row)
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
		r.copies[r.hash(s, row)]++
	}
	r.added++
	return r.sum.Add(job)
}

// jobTimes takes the shortest reading of a local time that happens twice.
func (s *sheet) jobTimes(row []string) (usage.Job, error) {
	start, err := s.timeIn(row, s.start)
	if err != nil {
		return usage.Job{}, err
	}
	if isGap(row[s.end]) {
		return usage.Job{Start: start.later, End: usage.StillRunning}, nil
	}
	end, err := s.timeIn(row, s.end)
	if err != nil {
		return usage.Job{}, err
	}
	if end.later < start.earlier {
		return usage.Job{}, fmt.Errorf(
			"the job ends (%s) before it starts (%s): correct the row, or check start_column and end_column",
			row[s.end], row[s.start])
	}
	return usage.Job{Start: min(start.later, end.earlier), End: end.earlier}, nil
}

// isSlurmStep is true of a row such as 42.batch, which repeats what its job holds.
func (s *sheet) isSlurmStep(row []string) bool {
	if s.id == none {
		return false
	}
	job, _, dotted := strings.Cut(row[s.id], ".")
	if !dotted || job == "" {
		return false
	}
	// Arrays and heterogeneous jobs are numbered like 42_1 and 42+1.
	isJobNumber := strings.Trim(job, "0123456789_+") == ""
	return isJobNumber && strings.HasPrefix(s.bareName(s.id), "jobid")
}

func (s *sheet) mayBeRunning(row []string) bool {
	return s.state == none || runningState.MatchString(row[s.state])
}

// jobID is empty for a job that has none. Each cluster numbers its own jobs.
func (s *sheet) jobID(row []string) string {
	id := cellIn(row, s.id)
	if id != "" && s.cluster != none {
		id = row[s.cluster] + "\x00" + id
	}
	// A cell would keep a whole block of the file in memory.
	return strings.Clone(strings.ToLower(id))
}

// hash leaves out a column with no name, which only numbers the rows.
func (r *jobRows) hash(s *sheet, row []string) uint64 {
	var h maphash.Hash
	h.SetSeed(r.seed)
	for column, name := range s.header {
		if name != "" {
			h.WriteString(row[column])
			h.WriteByte(0)
		}
	}
	return h.Sum64()
}

func (r *jobRows) series() (usage.Series, error) {
	if r.added == 0 {
		return usage.Series{}, errors.New("no selected row is a job that started and has a value: " +
			"check the columns and where; Slurm records GPUs only if AccountingStorageTRES has gres/gpu")
	}
	repeated := 0
	for _, copies := range r.copies {
		if copies > 1 {
			repeated += copies
		}
	}
	mostRepeat := repeated*2 > r.added
	if mostRepeat {
		return usage.Series{}, fmt.Errorf("%d of %d rows repeat another, as in an export pasted twice: "+
			"remove the copies, or export a job ID and name it in id_column", repeated, r.added)
	}
	series, err := r.sum.Series()
	note := func(rows int, format string) {
		if rows > 0 {
			series.Caveats = append(series.Caveats, fmt.Sprintf(format, words.Count(rows, "row")))
		}
	}
	note(repeated, "With no job ID to tell, equal rows count as separate jobs (%s).")
	note(r.noStart, "Jobs with no start never ran, and are left out (%s).")
	note(r.noAmount, "Jobs with no amount are left out (%s).")
	note(r.stoppedWithNoEnd, "Jobs with no end that are not running are left out (%s).")
	note(r.steps, "Job steps repeat their job, and are left out (%s).")
	return series, err
}
