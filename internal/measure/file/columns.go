package file

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

const none = -1

var (
	timeName  = regexp.MustCompile(`^(time|timestamp|ts|datetime|date|hour|usagehour|period|epoch|unixtime)(utc|s|ms|seconds)?$`)
	startName = regexp.MustCompile(`^(job)?(start|started|begin)(time|date|at|timestamp|ts)?(utc)?$`)
	endName   = regexp.MustCompile(`^(job)?(end|ended|finish|finished|stop|stopped|completed|completion)(time|date|at|timestamp|ts)?(utc)?$`)
	stateName = regexp.MustCompile(`^(job|pod)?(state|status|phase)$`)
	clockName = regexp.MustCompile(`^(time|hour)(utc)?$`)
	clockCell = regexp.MustCompile(`(?i)^\d{1,2}(:\d\d){0,2}( ?[ap]m)?$`)
	// A name is not an ID: two jobs may share one.
	idNames = []string{"jobidraw", "jobid", "jobuid", "poduid", "podid", "runid", "taskid", "uid", "uuid", "id"}

	unitNames = map[catalog.Unit]*regexp.Regexp{
		catalog.GPU:      regexp.MustCompile(`^(n|num|allocated|used)?gpus?(count|used|allocated|inuse)?$`),
		catalog.Instance: regexp.MustCompile(`^(n|num|running)?(instance|node)(s|s?count)(running)?$`),
		catalog.VCPU:     regexp.MustCompile(`^(n|num|allocated|used)?v?cpus?(count|used|allocated|inuse)?$`),
	}
	amountName = regexp.MustCompile(`^(value|count|quantity|amount|demand|.*usage)$`)
	// These measure something else, so that a floor from them would be a silent misread.
	otherMeasure = regexp.MustCompile(`(?i)%|\$|percent|pct|util|cost|price|memory|bytes|milli|temp|power|watt|duration|elapsed`)
)

// plain is a column's name without case, spaces or punctuation.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func isTimeName(name string) bool {
	return timeName.MatchString(plain(name)) || startName.MatchString(plain(name))
}

func (t table) matching(test func(column int) bool) []int {
	var found []int
	for column := range t.header {
		if test(column) {
			found = append(found, column)
		}
	}
	return found
}

func (t table) named(pattern *regexp.Regexp) []int {
	return t.matching(func(column int) bool { return pattern.MatchString(plain(t.header[column])) })
}

func (t table) list(columns []int) string {
	names := make([]string, 0, len(columns))
	for _, column := range columns[:min(len(columns), 30)] {
		names = append(names, fmt.Sprintf("%q", t.header[column]))
	}
	if len(columns) > len(names) {
		names = append(names, fmt.Sprintf("and %d more", len(columns)-len(names)))
	}
	return strings.Join(names, ", ")
}

func (t table) listAll() string { return t.list(t.matching(func(int) bool { return true })) }

// column finds the column that a setting names, exactly if it can, and otherwise whatever the case and punctuation.
func (t table) column(setting, name string) (int, error) {
	found := t.matching(func(column int) bool { return t.header[column] == name })
	if len(found) == 0 && plain(name) != "" {
		found = t.matching(func(column int) bool { return plain(t.header[column]) == plain(name) })
	}
	if found = t.distinct(found); len(found) > 1 {
		return none, fmt.Errorf("%d columns are called %q: rename one, so that %s can tell them apart", len(found), name, setting)
	}
	if len(found) == 0 {
		return none, fmt.Errorf("%s names %q, and the header on line %d has only %s", setting, name, t.headerLine, t.listAll())
	}
	return found[0], nil
}

// distinct drops a column that repeats the one before it, as sacct's End does.
func (t table) distinct(columns []int) []int {
	return slices.CompactFunc(columns, func(a, b int) bool { return t.header[a] == t.header[b] && slices.Equal(t.cells(a), t.cells(b)) })
}

// only resolves a setting that may be left out when there is one candidate.
func (t table) only(setting, name string, candidates []int) (int, error) {
	candidates = t.distinct(candidates)
	switch {
	case name != "":
		return t.column(setting, name)
	case len(candidates) == 1:
		return candidates[0], nil
	case len(candidates) > 1:
		return none, fmt.Errorf("set %s: it could be any of %s", setting, t.list(candidates))
	}
	return none, fmt.Errorf("set %s: the header on line %d has %s", setting, t.headerLine, t.listAll())
}

// layout is the role of each column of a table.
type layout struct {
	// A time series has time, and clock if the time of day is in a column of its own. Job records have start and end.
	time, clock, start, end int
	id, cluster, state      int
	value                   formula
	labels                  []int
}

func (l layout) jobs() bool { return l.start != none }

func (l layout) timeColumns() []int {
	return slices.DeleteFunc([]int{l.time, l.clock, l.start, l.end}, func(column int) bool { return column == none })
}

func findLayout(t table, spec Spec, unit catalog.Unit, filtered []int) (l layout, err error) {
	l = layout{time: none, clock: none, start: none, end: none, id: none, cluster: none, state: none}
	starts, ends := t.named(startName), t.named(endName)
	if spec.StartColumn != "" || spec.EndColumn != "" || spec.TimeColumn == "" && len(starts) > 0 && len(ends) > 0 {
		err = l.findJobColumns(t, spec, starts, ends)
	} else {
		err = l.findTimeColumns(t, spec.TimeColumn)
	}
	if err != nil {
		return l, err
	}
	if l.value, err = findFormula(t, spec.ValueColumn, unit, slices.Concat(l.timeColumns(), filtered, []int{l.id})); err != nil || l.jobs() {
		return l, err
	}
	if spec.LabelColumns == nil {
		l.labels = inferLabels(t, l, filtered)
	}
	for _, name := range spec.LabelColumns {
		column, err := t.column("label_columns", name)
		if err != nil {
			return l, err
		}
		l.labels = append(l.labels, column)
	}
	return l, nil
}

func (l *layout) findJobColumns(t table, spec Spec, starts, ends []int) (err error) {
	if l.start, err = t.only("start_column", spec.StartColumn, starts); err != nil {
		return err
	}
	if l.end, err = t.only("end_column", spec.EndColumn, ends); err != nil {
		return err
	}
	if l.start == l.end {
		return fmt.Errorf("start_column and end_column are both %q", t.header[l.start])
	}
	called := func(name string) int {
		return slices.IndexFunc(t.header, func(cell string) bool { return plain(cell) == name })
	}
	l.cluster = called("cluster")
	if states := t.named(stateName); len(states) == 1 {
		l.state = states[0]
	}
	if spec.IDColumn != "" {
		l.id, err = t.column("id_column", spec.IDColumn)
		return err
	}
	for _, name := range idNames {
		if l.id == none {
			l.id = called(name)
		}
	}
	return nil
}

func (l *layout) findTimeColumns(t table, name string) (err error) {
	dated := t.matching(func(column int) bool { return t.mostly(column, looksLikeTime) })
	clocks := slices.DeleteFunc(t.named(clockName), func(column int) bool { return !t.mostly(column, clockCell.MatchString) })
	candidates := slices.DeleteFunc(t.named(timeName), func(column int) bool { return len(dated) > 0 && slices.Contains(clocks, column) })
	if len(candidates) == 0 {
		if len(dated) > 1 {
			return fmt.Errorf("set time_column, or start_column and end_column for job records: there are times in %s", t.list(dated))
		}
		candidates = dated
	}
	if l.time, err = t.only("time_column (or start_column and end_column, for job records)", name, candidates); err != nil {
		return err
	}
	if len(clocks) == 1 && len(dated) == 1 && l.time == clocks[0] {
		l.time = dated[0]
	}
	if len(clocks) == 1 && slices.Contains(dated, l.time) && !t.mostly(l.time, func(cell string) bool { return strings.Contains(cell, ":") }) {
		l.clock = clocks[0]
	}
	return nil
}
