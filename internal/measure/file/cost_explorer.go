package file

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// hoursOfType is a column of Cost Explorer's download of usage by instance type, such as p5.48xlarge(Hrs).
var hoursOfType = regexp.MustCompile(`(?i)^(?:ml\.)?` + instanceTypePattern + ` ?\((?:hrs|hours)\)$`)

const instanceHoursCaveat = "The columns are taken for instance-hours, as Cost Explorer gives them. " +
	"Unless it was filtered, they include other regions, Spot and idle reservation hours, and the floor is too high."

func (t table) hasHoursOfTypes() bool { return slices.ContainsFunc(t.header, hoursOfType.MatchString) }

// instanceHours reads a column of instance-hours in a unit of which each instance has so many.
func (r *reading) instanceHours(t table, column int, size float64) amount {
	hours := r.columnAmount(t, column)
	hours.unit = cmp.Or(r.pool.Unit, catalog.Instance)
	return hours.adjusted(func(_ []string, value float64) (float64, error) { return value * size, nil })
}

// hoursOfPool adds up the columns of the pool's types.
func (r *reading) hoursOfPool(s *sheet) (amount, error) {
	var parts []amount
	var ofAnyType, ofPool []int
	for _, wide := range s.wideColumns() {
		size := r.pool.UnitsPerInstance[wide.pool.instanceType]
		ofAnyType = append(ofAnyType, wide.column)
		if size == 0 || !hoursOfType.MatchString(s.header[wide.column]) {
			continue
		}
		isOfSameType := func(column int) bool { return poolMentionedIn(s.header[column]) == wide.pool }
		if slices.ContainsFunc(ofPool, isOfSameType) {
			return amount{}, fmt.Errorf("two columns have the hours of %s, and may overlap: keep one",
				wide.pool.instanceType)
		}
		parts = append(parts, r.instanceHours(s.table, wide.column, size))
		ofPool = append(ofPool, wide.column)
	}
	if len(parts) == 0 {
		return amount{}, fmt.Errorf("no column has the hours of %s, and there are %s: correct the pool, "+
			"or set value_column", strings.Join(r.pool.InstanceTypes, " or "), s.list(ofAnyType))
	}
	s.caveats = append(s.caveats, instanceHoursCaveat)
	sum := amount{name: "the instance-hours in " + s.list(ofPool), columns: ofPool, unit: r.pool.Unit}
	sum.in = func(row []string) (total float64, foundAny bool, err error) {
		for _, part := range parts {
			value, found, err := part.in(row)
			if err != nil {
				return 0, false, err
			}
			total, foundAny = total+value, foundAny || found
		}
		return total, foundAny, nil
	}
	return sum, nil
}
