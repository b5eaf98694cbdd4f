package file

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// timeSuffix is what may follow "start" or "end" in a column's name.
const timeSuffix = `(time|date|at|timestamp|ts)?(utc)?$`

var (
	timeName = regexp.MustCompile(
		`^(time|timestamp|ts|datetime|date|hour|usagehour|period|epoch|unixtime)(utc|s|ms|seconds)?$`)
	startName = regexp.MustCompile(`^(job)?(start|started|begin)` + timeSuffix)
	endName   = regexp.MustCompile(`^(job)?(end|ended|finish|finished|stop|stopped|completed|completion)` + timeSuffix)
	stateName = regexp.MustCompile(`^(job|pod)?(state|status|phase)$`)
	clockName = regexp.MustCompile(`^(time|hour)(utc)?$`)
	clockCell = regexp.MustCompile(`(?i)^\d{1,2}(:\d\d){0,2}( ?[ap]m)?$`)

	// idNames are in order of preference. A job's name is not among them, since two jobs may share one.
	idNames = []string{"jobidraw", "jobid", "jobuid", "poduid", "podid", "runid", "taskid", "uid", "uuid", "id"}
)

// layout is the role of each column of a table. A role that no column has is none.
type layout struct {
	// A time series has time, and clock if the time of day is in a column of its own.
	time, clock int
	labels      []int
	// Job records have start and end, and perhaps the others.
	start, end, id, cluster, state int

	value formula
}

func emptyLayout() layout {
	return layout{time: none, clock: none, start: none, end: none, id: none, cluster: none, state: none}
}

func (l *layout) holdsJobs() bool { return l.start != none }

func (l *layout) timeColumns() []int {
	return except([]int{l.time, l.clock, l.start, l.end}, []int{none})
}

func isTimeName(name string) bool {
	return timeName.MatchString(bareName(name)) || startName.MatchString(bareName(name))
}

// findLayout is told the columns that rows are selected by, which cannot be the amount.
func findLayout(t table, spec Spec, unit catalog.Unit, filtered []int) (layout, error) {
	l := emptyLayout()
	headerSaysJobs := spec.TimeColumn == "" && len(t.named(startName)) > 0 && len(t.named(endName)) > 0
	var err error
	if spec.namesJobColumns() || headerSaysJobs {
		err = l.findJobColumns(t, spec)
	} else {
		err = l.findTimeColumns(t, spec.TimeColumn)
	}
	if err != nil {
		return layout{}, err
	}
	taken := slices.Concat(l.timeColumns(), filtered, []int{l.id})
	l.value, err = findAmount(t, spec.ValueColumn, unit, taken)
	if err != nil {
		return layout{}, err
	}
	if !l.holdsJobs() {
		l.labels, err = findLabels(t, spec.LabelColumns, l, filtered)
	}
	return l, err
}

func (l *layout) findJobColumns(t table, spec Spec) (err error) {
	l.start, err = t.columnOrOnly("start_column", spec.StartColumn, t.named(startName))
	if err != nil {
		return err
	}
	l.end, err = t.columnOrOnly("end_column", spec.EndColumn, t.named(endName))
	if err != nil {
		return err
	}
	if l.start == l.end {
		return fmt.Errorf("start_column and end_column are both %q", t.header[l.start])
	}
	l.cluster = t.firstCalled("cluster")
	states := t.named(stateName)
	if len(states) == 1 {
		l.state = states[0]
	}
	l.id, err = findID(t, spec.IDColumn)
	return err
}

func findID(t table, name string) (int, error) {
	if name != "" {
		return t.column("id_column", name)
	}
	for _, usual := range idNames {
		column := t.firstCalled(usual)
		if column != none {
			return column, nil
		}
	}
	return none, nil
}

func (l *layout) findTimeColumns(t table, name string) (err error) {
	dates := those(t.allColumns(), func(column int) bool { return t.mostly(column, looksLikeTime) })
	clocks := those(t.named(clockName), func(column int) bool { return t.mostly(column, clockCell.MatchString) })

	candidates := t.named(timeName)
	if len(dates) > 0 {
		// Beside a date, a column of "13:00" is only the time of day.
		candidates = except(candidates, clocks)
	}
	if len(candidates) == 0 {
		if len(dates) > 1 {
			return fmt.Errorf("set time_column, or start_column and end_column for job records: there are times in %s",
				t.list(dates))
		}
		candidates = dates
	}
	l.time, err = t.columnOrOnly("time_column (or start_column and end_column, for job records)", name, candidates)
	if err != nil || len(clocks) != 1 {
		return err
	}

	namedTheClock := l.time == clocks[0] && len(dates) == 1
	if namedTheClock {
		l.time = dates[0]
	}
	hasOwnClock := t.mostly(l.time, func(cell string) bool { return strings.Contains(cell, ":") })
	if slices.Contains(dates, l.time) && !hasOwnClock {
		l.clock = clocks[0]
	}
	return nil
}
