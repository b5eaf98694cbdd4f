package file

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// timeSuffix is what may follow "start" or "end" in a column's name.
const timeSuffix = `(time|date|at|timestamp|ts)?(utc)?$`

var (
	timeName = regexp.MustCompile(
		`^(time|timestamp|ts|datetime|date|hour|usagehour|period|epoch|unixtime)(utc|s|ms|seconds)?$`)
	startName = regexp.MustCompile(`^(job)?(start|started|begin)` + timeSuffix)
	endName   = regexp.MustCompile(`^(job)?(end|ended|finish|finished|stop|stopped|completed|completion)` + timeSuffix)
	// jobEventName is a time in a job's life, and so no time of a sample.
	jobEventName = regexp.MustCompile(`^(job)?(start|begin|submi|creat|arriv|queue|end|finish|complet)`)
	clockName    = regexp.MustCompile(`^(time|hour)(utc)?$`)
	clockCell    = regexp.MustCompile(`(?i)^\d{1,2}(:\d\d){0,2}( ?[ap]m)?$`)
)

// layout is the role of each column of a table, other than the amount. A role that no column has is none.
type layout struct {
	// A time series has time, and clock if the time of day is in a column of its own.
	time, clock int
	labels      []int
	// vagueLabels are those of the labels that might only tell one copy of a series from another.
	vagueLabels []int

	// Job records have two of start, end and duration, and perhaps the others.
	start, end, id, cluster, state int
	duration, suspended, elapsed   amount
	// isStep is true of a row that repeats what its job holds.
	isStep func(row []string) bool
	// fromSlurm is set for an export of Slurm, which has the start of any job that ran.
	fromSlurm bool

	gpuType int
}

func emptyLayout() layout {
	return layout{time: none, clock: none, start: none, end: none, id: none, cluster: none, state: none, gpuType: none}
}

func (l *layout) holdsJobs() bool { return l.start != none || l.end != none }

func (l *layout) timeColumns() []int {
	return except([]int{l.time, l.clock, l.start, l.end}, []int{none})
}

func isTimeName(name string) bool {
	return timeName.MatchString(bareName(name)) || startName.MatchString(bareName(name))
}

// findTimes decides whether a table is job records or a time series, and finds its columns of times.
func (s *sheet) findTimes(spec Spec) error {
	if spec.TimeColumn != "" {
		return s.findTimeColumns(spec.TimeColumn)
	}
	if spec.namesJobColumns() || s.headerSaysJobs() {
		return s.findJobColumns(spec)
	}
	err := s.findTimeColumns("")
	if err != nil {
		return err
	}
	return s.checkIsNotJobs()
}

func (t table) headerSaysJobs() bool {
	hasStart, hasEnd := len(t.named(startName)) > 0, len(t.named(endName)) > 0
	hasDuration := len(t.named(durationName)) > 0
	// Beside a sample's own time, a start and a duration only describe what was sampled.
	hasTime := len(t.named(timeName)) > 0
	return hasStart && hasEnd || (hasStart || hasEnd) && hasDuration && !hasTime
}

// checkIsNotJobs refuses job records that would be misread as samples, each at the instant that it was submitted.
func (s *sheet) checkIsNotJobs() error {
	timeColumn := s.header[s.time]
	isJobEvent := jobEventName.MatchString(s.bareName(s.time))
	for _, column := range s.named(durationName) {
		// A log may count its own elapsed time, or give the length of every interval.
		describesLog := strings.HasPrefix(s.bareName(column), "elapsed") || countDistinct(s.cells(column)) == 1
		if isJobEvent || !describesLog {
			return fmt.Errorf("beside %q, the rows could be jobs or samples: set start_column to %q if that is when "+
				"each job started to run, or else set time_column", s.header[column], timeColumn)
		}
	}
	isSubmission := strings.Contains(s.bareName(s.time), "submi")
	if isSubmission || isJobEvent && s.firstCalled(jobIDNames...) != none {
		return fmt.Errorf("the rows seem to be jobs with only one time, %q: they need a start, and an end_column or "+
			"a duration_column. If they are samples, set time_column", timeColumn)
	}
	return nil
}

func (s *sheet) findTimeColumns(name string) (err error) {
	dates := those(s.allColumns(), func(column int) bool { return s.mostly(column, looksLikeTime) })
	clocks := those(s.named(clockName), func(column int) bool { return s.mostly(column, clockCell.MatchString) })

	candidates := s.named(timeName)
	if len(dates) > 0 {
		// Beside a date, a column of "13:00" is only the time of day.
		candidates = except(candidates, clocks)
	}
	if len(candidates) == 0 {
		candidates = dates
		if len(dates) > 1 && name == "" {
			return fmt.Errorf("set time_column, or start_column and end_column for job records: there are times in %s",
				s.list(dates))
		}
	}
	setting := "time_column (or start_column and end_column, for job records)"
	if name != "" {
		setting = "time_column"
	}
	s.time, err = s.columnOrOnly(setting, name, candidates)
	if err != nil || len(clocks) != 1 {
		return err
	}

	namedTheClock := s.time == clocks[0] && len(dates) == 1
	if namedTheClock {
		s.time = dates[0]
	}
	hasOwnClock := s.mostly(s.time, func(cell string) bool { return strings.Contains(cell, ":") })
	if slices.Contains(dates, s.time) && !hasOwnClock {
		s.clock = clocks[0]
	}
	return nil
}
