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

// stepsByID recognises a row such as 42.batch or 42.0, unless every ID is a whole number that was saved as a float.
func (s *sheet) stepsByID() func(row []string) bool {
	isNoFloat := func(id string) bool { return startsWithDigit(id) && !wholeFloat.MatchString(id) }
	mayHaveSteps := s.id != none && strings.HasPrefix(s.bareName(s.id), "jobid") &&
		slices.ContainsFunc(s.cells(s.id), isNoFloat)
	return func(row []string) bool {
		if !mayHaveSteps {
			return false
		}
		job, _, dotted := strings.Cut(row[s.id], ".")
		// Arrays and heterogeneous jobs are numbered like 42_1 and 42+1.
		return dotted && job != "" && strings.Trim(job, "0123456789_+") == ""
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
