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

// jobRowsSum adds up the rows of job records.
type jobRowsSum struct {
	sum usage.JobSum
	// copies counts equal rows among those with no ID.
	copies map[uint64]int
	seed   maphash.Seed

	added, neverRan, noAmount, steps, endless int
}

func newJobRowsSum() *jobRowsSum {
	return &jobRowsSum{copies: map[uint64]int{}, seed: maphash.MakeSeed()}
}

func (j *jobRowsSum) add(s *sheet, row []string) error {
	selected := selects(s.filters, row)
	if isGap(row[s.start]) {
		if selected {
			j.neverRan++
		}
		return nil
	}
	job, err := s.interval(row)
	if err != nil {
		return err
	}
	j.sum.Cover(job.Start)
	j.sum.Cover(job.End)
	if !selected {
		return nil
	}
	if s.id != none && isStep(s.header[s.id], row[s.id]) {
		j.steps++
		return nil
	}
	if job.End == usage.StillRunning && s.state != none && !runningState.MatchString(row[s.state]) {
		j.endless++
		return nil
	}
	var found bool
	if job.Value, found, err = s.value.evaluate(&s.table, row, s.numbers); err != nil {
		return err
	}
	if !found {
		j.noAmount++
		return nil
	}
	switch {
	case s.id == none || isGap(row[s.id]):
		j.copies[j.hash(s, row)]++
	case s.cluster != none:
		job.ID = strings.ToLower(row[s.cluster] + "\x00" + row[s.id])
	default:
		job.ID = strings.Clone(strings.ToLower(row[s.id]))
	}
	j.added++
	return j.sum.Add(job)
}

// isStep is true of a Slurm job step, such as 42.batch, which repeats what its job holds.
func isStep(column, id string) bool {
	job, _, dotted := strings.Cut(id, ".")
	return dotted && job != "" && strings.Trim(job, "0123456789_+") == "" && strings.HasPrefix(plain(column), "jobid")
}

func (j *jobRowsSum) hash(s *sheet, row []string) uint64 {
	var h maphash.Hash
	h.SetSeed(j.seed)
	for column, name := range s.header {
		if name != "" {
			h.WriteString(row[column])
			h.WriteByte(0)
		}
	}
	return h.Sum64()
}

// interval takes the shortest reading of a local time that happens twice.
func (s *sheet) interval(row []string) (job usage.Job, err error) {
	early, late, err := s.timeIn(row, s.start)
	job.Start, job.End = late, usage.StillRunning
	if err != nil || isGap(row[s.end]) {
		return job, err
	}
	var lateEnd int64
	if job.End, lateEnd, err = s.timeIn(row, s.end); err != nil {
		return job, err
	}
	if lateEnd < early {
		return job, fmt.Errorf("the job ends (%s) before it starts (%s): correct the row, or check start_column and end_column", row[s.end], row[s.start])
	}
	job.Start = min(job.Start, job.End)
	return job, nil
}

func (j *jobRowsSum) series() (usage.Series, error) {
	if j.added == 0 {
		return usage.Series{}, errors.New("no selected row is a job that started and has a value: check the columns and where; Slurm records GPUs only if AccountingStorageTRES has gres/gpu")
	}
	repeated := 0
	for _, copies := range j.copies {
		if copies > 1 {
			repeated += copies
		}
	}
	if repeated*2 > j.added {
		return usage.Series{}, fmt.Errorf("%d of %d rows repeat another, as in an export pasted twice: remove the copies, or export a job ID and name it in id_column", repeated, j.added)
	}
	series, err := j.sum.Series()
	for _, doubt := range []struct {
		rows   int
		format string
	}{
		{repeated, "With no job ID to tell, equal rows count as separate jobs (%s)."},
		{j.neverRan, "Jobs with no start never ran, and are left out (%s)."},
		{j.noAmount, "Jobs with no amount are left out (%s)."},
		{j.endless, "Jobs with no end that are not running are left out (%s)."},
		{j.steps, "Job steps repeat their job, and are left out (%s)."},
	} {
		if doubt.rows > 0 {
			series.Caveats = append(series.Caveats, fmt.Sprintf(doubt.format, words.Count(doubt.rows, "row")))
		}
	}
	return series, err
}
