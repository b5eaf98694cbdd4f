package file

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// none is the place of a column that a table lacks.
const none = -1

// longestName is more than any real column, label or type has.
const longestName = 200

// bareName is a column's name without case, spaces or punctuation. The patterns for names match this.
func bareName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (t table) bareName(column int) string { return bareName(t.header[column]) }

func (t table) allColumns() []int {
	columns := make([]int, len(t.header))
	for i := range columns {
		columns[i] = i
	}
	return columns
}

// those keeps the columns that pass a test.
func those(columns []int, test func(column int) bool) []int {
	var kept []int
	for _, column := range columns {
		if test(column) {
			kept = append(kept, column)
		}
	}
	return kept
}

func except(columns, unwanted []int) []int {
	return those(columns, func(column int) bool { return !slices.Contains(unwanted, column) })
}

func (t table) named(pattern *regexp.Regexp) []int {
	return those(t.allColumns(), func(column int) bool { return pattern.MatchString(t.bareName(column)) })
}

// firstCalled is the first column with one of these bare names, or none.
func (t table) firstCalled(names ...string) int {
	return slices.IndexFunc(t.header, func(name string) bool { return slices.Contains(names, bareName(name)) })
}

// column finds the column that a setting names, exactly if it can, and otherwise whatever the case and punctuation.
func (t table) column(setting, name string) (int, error) {
	found := those(t.allColumns(), func(column int) bool { return t.header[column] == name })
	if len(found) == 0 && bareName(name) != "" {
		found = those(t.allColumns(), func(column int) bool { return t.bareName(column) == bareName(name) })
	}
	found = t.distinct(found)
	switch {
	case len(found) == 0:
		return none, fmt.Errorf("%s names %q, and the header on line %d has only %s",
			setting, name, t.headerLine, t.list(t.allColumns()))
	case len(found) > 1:
		return none, fmt.Errorf("%d columns are called %q: rename one, so that %s can tell them apart",
			len(found), name, setting)
	}
	return found[0], nil
}

// columnOrOnly resolves a setting that may be left out when there is one candidate.
func (t table) columnOrOnly(setting, name string, candidates []int) (int, error) {
	if name != "" {
		return t.column(setting, name)
	}
	candidates = t.distinct(candidates)
	switch {
	case len(candidates) == 0:
		return none, fmt.Errorf("set %s: the header on line %d has %s", setting, t.headerLine, t.list(t.allColumns()))
	case len(candidates) > 1:
		return none, fmt.Errorf("set %s: it could be any of %s", setting, t.list(candidates))
	}
	return candidates[0], nil
}

// distinct drops a column that repeats the one before it, as sacct's End does.
func (t table) distinct(columns []int) []int {
	return slices.CompactFunc(slices.Clone(columns), func(a, b int) bool {
		return t.header[a] == t.header[b] && slices.Equal(t.cells(a), t.cells(b))
	})
}

func (t table) list(columns []int) string {
	var names []string
	for _, column := range columns {
		names = append(names, t.header[column])
	}
	return listSome(names)
}

// listSome quotes names from a file for a message.
func listSome(names []string) string {
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, fmt.Sprintf("%.*q", longestName, name))
	}
	return words.Some(quoted)
}
