package file

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	stateName = regexp.MustCompile(`^(job|pod)?(state|status|phase)$`)
	// wholeFloat is how pandas writes the whole numbers of a column that has a gap.
	wholeFloat = regexp.MustCompile(`^\d+\.0+$`)

	// addedSteps are those that Slurm gives a job by itself.
	addedSteps = []string{"batch", "extern", "interactive"}

	// These are in order of preference. A job's name is not among them, since two jobs may share one.
	jobIDNames = []string{"jobidraw", "jobid", "jobuid", "poduid", "podid", "runid", "taskid"}
	idNames    = slices.Concat(jobIDNames, []string{"uid", "uuid", "id"})
)

// findJobColumns needs two of a job's start, end and duration.
func (s *sheet) findJobColumns(spec Spec) (err error) {
	fromDuration := s.timeFromDuration(spec)
	if fromDuration != "start" {
		s.start, err = s.columnOrOnly("start_column", spec.StartColumn, s.named(startName))
		if err != nil {
			return err
		}
	}
	if fromDuration != "end" {
		s.end, err = s.columnOrOnly("end_column", spec.EndColumn, s.named(endName))
		if err != nil {
			return err
		}
	}
	if s.start == s.end {
		return fmt.Errorf("start_column and end_column are both %q", s.header[s.start])
	}
	if fromDuration != "" {
		err = s.findDuration(spec)
		if err != nil {
			return err
		}
	}
	s.cluster = s.firstCalled("cluster")
	states := s.named(stateName)
	if len(states) == 1 {
		s.state = states[0]
	}
	s.id, err = findID(s.table, spec.IDColumn)
	s.isStep = s.stepsByID()
	return err
}

// timeFromDuration is "start" or "end" if a duration stands in for that, and is otherwise empty.
// Columns that the settings name come before those that the header suggests.
func (t table) timeFromDuration(spec Spec) string {
	namesDuration := spec.DurationColumn != ""
	hasStart := spec.StartColumn != "" || len(t.named(startName)) > 0
	hasEnd := spec.EndColumn != "" || len(t.named(endName)) > 0
	switch {
	case !namesDuration && len(t.named(durationName)) == 0:
		return ""
	case namesDuration && spec.EndColumn != "", hasEnd && !hasStart:
		return "start"
	case namesDuration, !hasEnd:
		return "end"
	}
	return ""
}

func findID(t table, name string) (int, error) {
	if name != "" {
		return t.column("id_column", name)
	}
	for _, usual := range idNames {
		column := t.firstCalled(usual)
		// In Slurm, UID is the user.
		isUser := column != none && t.header[column] == "UID" && isSlurm(t)
		if column != none && !isUser {
			return column, nil
		}
	}
	return none, nil
}

// stepsByID recognises Slurm's steps. 42.0 may also be a float, and 42.1 another scheduler's array task.
// So a number after the point marks a step only beside other IDs, in Slurm's own export or beside its job.
func (s *sheet) stepsByID() func(row []string) bool {
	if s.id == none || !strings.HasPrefix(s.bareName(s.id), "jobid") {
		return func([]string) bool { return false }
	}
	ids := map[string]bool{}
	for _, id := range s.cells(s.id) {
		ids[id] = true
	}
	numbersSteps := false
	for id := range ids {
		job, _, dotted := strings.Cut(id, ".")
		isNoFloat := startsWithDigit(id) && !wholeFloat.MatchString(id)
		numbersSteps = numbersSteps || s.fromSlurm && isNoFloat || dotted && ids[job]
	}
	return func(row []string) bool {
		job, step, dotted := strings.Cut(row[s.id], ".")
		// Arrays and heterogeneous jobs are numbered like 42_1 and 42+1.
		if !dotted || job == "" || strings.Trim(job, "0123456789_+") != "" {
			return false
		}
		return numbersSteps || slices.Contains(addedSteps, strings.ToLower(step))
	}
}

// jobID is empty for a job that has none. Each cluster numbers its own jobs.
func (s *sheet) jobID(row []string) string {
	id := cellIn(row, s.id)
	if strings.HasSuffix(id, ".0") && wholeFloat.MatchString(id) {
		id = strings.TrimSuffix(id, ".0")
	}
	if id != "" && s.cluster != none {
		id = row[s.cluster] + "\x00" + id
	}
	return strings.ToLower(id)
}
