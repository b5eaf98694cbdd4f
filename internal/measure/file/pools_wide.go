package file

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

var (
	mentionedType = regexp.MustCompile(`(?:ml\.)?` + instanceTypePattern)
	// mentionedRegion finds one in a zone's name too.
	mentionedRegion = regexp.MustCompile(`(?:^|[^a-z0-9-])(` + regionPattern + `)[a-f]?(?:$|[^a-z0-9-])`)
)

// wideColumn holds one pool's amounts, under a name such as "p5.48xlarge" or "us-east-1 p5.48xlarge GPUs".
type wideColumn struct {
	column int
	pool   poolName
	amount amount
	// unit is set where it is not the one that was asked for.
	unit catalog.Unit
}

// poolMentionedIn has no type unless the text mentions exactly one.
func poolMentionedIn(text string) poolName {
	text = strings.ToLower(catalog.Spelling(text))
	var name poolName
	if types := mentionedType.FindAllString(text, 2); len(types) == 1 {
		name.instanceType = types[0]
	}
	if region := mentionedRegion.FindStringSubmatch(text); region != nil {
		name.region = region[1]
	}
	return name
}

func mentionsType(text string) bool { return poolMentionedIn(text).instanceType != "" }

func (t table) wideColumns() []wideColumn {
	var columns []wideColumn
	for column, name := range t.header {
		if mentionsType(name) {
			columns = append(columns, wideColumn{column: column, pool: poolMentionedIn(name)})
		}
	}
	return columns
}

// wideAmount gives each of a wide table's columns its amount. Its own only stands for them all.
func (r *reading) wideAmount(s *sheet) (amount, error) {
	all := amount{name: "each type's own column"}
	columnOf := map[poolName]int{}
	for i, wide := range s.split.wide {
		name := s.header[wide.column]
		if other, taken := columnOf[wide.pool]; taken {
			return amount{}, fmt.Errorf("the columns %q and %q are of one pool, and may overlap: "+
				"keep one, or measure that pool alone with value_column", s.header[other], name)
		}
		columnOf[wide.pool] = wide.column
		objection := cmp.Or(
			objectionToName(name, r.pool.Unit), objectionToStatistic(s.fullLabels), s.objectionToBound(name))
		if objection != "" {
			return amount{}, errNotACount(fmt.Sprintf("the column %q", name), objection, r.pool.Unit)
		}
		s.doubtBounds(name)
		own := r.columnAmount(s.table, wide.column)
		if hoursOfType.MatchString(name) {
			// As in a bill, a type with no known size in the unit is counted in instances.
			size := r.pools.sizeOf(wide.pool.instanceType, r.pool.Unit)
			if size == 0 {
				size, s.split.wide[i].unit = 1, catalog.Instance
			}
			own = r.instanceHours(s.table, wide.column, size)
			s.caveats = appendNew(s.caveats, instanceHoursCaveat)
		}
		if s.gpuType != none && countsGPUs(r.pool.Unit) {
			own = own.inSharesOfAGPU(s.gpuTypes, s.gpuType)
		}
		s.split.wide[i].amount = own
		all.columns = append(all.columns, wide.column)
		all.unit = cmp.Or(all.unit, own.unit)
	}
	others := those(except(s.freeColumns(), all.columns), func(column int) bool {
		return s.mostly(column, looksLikeNumber) && !rowNumberName.MatchString(s.bareName(column))
	})
	if len(others) > 0 {
		s.caveats = append(s.caveats, "Columns that name no instance type count for no pool: "+s.list(others)+".")
	}
	return all, nil
}
