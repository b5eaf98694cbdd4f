package file

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// poolColumns are those in which an export says which pool a row belongs to.
var poolColumns = []struct {
	name, cell *regexp.Regexp
	wanted     func(usage.Pool) []string
}{
	{regexp.MustCompile(`(instance|node|machine)type$|^type$`), regexp.MustCompile(`(?i)^[a-z][a-z0-9-]*\.[a-z0-9-]*(large|metal|medium|small|micro|nano)[a-z0-9-]*$`),
		func(p usage.Pool) []string { return p.InstanceTypes }},
	{regexp.MustCompile(`region(code|id|name)?$`), regexp.MustCompile(`(?i)^[a-z]{2,4}(-[a-z]+)+-\d+$`),
		func(p usage.Pool) []string { return strings.Fields(p.Region) }},
	{regexp.MustCompile(`zone$|^az$`), regexp.MustCompile(`(?i)^[a-z]{2,4}(-[a-z]+)+-\d+[a-z]$`),
		func(p usage.Pool) []string { return p.Zones }},
}

// filter keeps the rows that have a wanted value in one column.
type filter struct {
	name   string
	wanted []string
	// implied filters come from the pool and not from where.
	implied bool

	matched []bool
	others  []string
}

// selection is the filters of a reading, which last across its files.
type selection struct {
	filters map[string]*filter
}

// boundFilter is a filter with its place in one file.
type boundFilter struct {
	*filter
	column int
}

// bind finds the filters' columns. Rows of another instance type, region or zone are no evidence for the pool, so they are dropped unasked.
func (s *selection) bind(t table, where map[string][]string, pool usage.Pool) ([]boundFilter, error) {
	if findBill(t) != nil {
		// A bill's rows are matched to the pool as they are read.
		pool = usage.Pool{}
	}
	var bound []boundFilter
	add := func(column int, wanted []string, implied bool) {
		key := plain(t.header[column])
		if s.filters[key] == nil {
			s.filters[key] = &filter{name: t.header[column], wanted: wanted, implied: implied, matched: make([]bool, len(wanted))}
		}
		bound = append(bound, boundFilter{s.filters[key], column})
	}
	isBound := func(column int) bool {
		return slices.ContainsFunc(bound, func(b boundFilter) bool { return b.column == column })
	}
	for _, name := range slices.Sorted(maps.Keys(where)) {
		column, err := t.column("where", name)
		switch {
		case err != nil:
			return nil, err
		case len(where[name]) == 0:
			return nil, fmt.Errorf("where gives no value for %q: list the values to keep, or leave it out", name)
		case isBound(column):
			return nil, fmt.Errorf("where names the column %q twice: put its values in one list", t.header[column])
		}
		add(column, where[name], false)
	}
	for _, kind := range poolColumns {
		for _, column := range t.named(kind.name) {
			if wanted := kind.wanted(pool); len(wanted) > 0 && !isBound(column) && t.mostly(column, kind.cell.MatchString) {
				add(column, wanted, true)
			}
		}
	}
	return bound, nil
}

func selects(filters []boundFilter, row []string) bool {
	selected := true
	for _, f := range filters {
		selected = f.keeps(row[f.column]) && selected
	}
	return selected
}

func (f *filter) keeps(cell string) bool {
	for i, wanted := range f.wanted {
		if strings.EqualFold(cell, wanted) {
			f.matched[i] = true
			return true
		}
	}
	if len(f.others) < 8 && !slices.Contains(f.others, cell) {
		f.others = append(f.others, strings.Clone(cell))
	}
	return false
}

// review refuses a filter that matched nothing, which is more often a typing mistake than an idle fleet.
func (s *selection) review() (caveats []string, err error) {
	for _, key := range slices.Sorted(maps.Keys(s.filters)) {
		f := s.filters[key]
		if !slices.Contains(f.matched, true) {
			remedy := "correct where"
			if f.implied {
				remedy = "correct the pool, or name the rows that stand for it in where"
			}
			return nil, fmt.Errorf("no row has %q in the column %q, whose values include %q: %s", f.wanted, f.name, f.others, remedy)
		}
		if f.implied && len(f.others) > 0 {
			caveats = append(caveats, fmt.Sprintf("Only rows whose %s is %s count, since the others belong to another pool.", f.name, strings.Join(f.wanted, " or ")))
		}
		for i, wanted := range f.wanted {
			if !f.matched[i] && !f.implied {
				caveats = append(caveats, fmt.Sprintf("No row has %q in the column %s.", wanted, f.name))
			}
		}
	}
	return caveats, nil
}
