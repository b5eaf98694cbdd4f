package settings

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// entry is one floor as the file has it.
type entry struct {
	InstanceTypes    []string           `yaml:"instance_types"`
	Region           string             `yaml:"region"`
	Zones            []string           `yaml:"zones"`
	Unit             catalog.Unit       `yaml:"unit"`
	UnitsPerInstance map[string]float64 `yaml:"units_per_instance"`
	Basis            string             `yaml:"basis"`
	Floor            *float64           `yaml:"floor"`
	MeasuredThrough  string             `yaml:"measured_through"`
	Hours            *float64           `yaml:"hours"`
	HoursIgnored     *float64           `yaml:"hours_ignored"`
}

// measuredFloor is what the source says of an entry. It has no date if the source says nothing.
type measuredFloor struct {
	value   float64
	unit    catalog.Unit
	through time.Time
	window  window
	note    string
}

func floorOf(m measure.Measurement, asked evidence) measuredFloor {
	return measuredFloor{value: m.Floor, unit: m.Unit, through: m.WindowEnd.UTC(), window: asked.windowOf(m)}
}

// measuredBy finds the entry's floor in its own unit, and the indexes of the measurements that are part of its pool.
func (e entry) measuredBy(measured []measure.Measurement, asked evidence) (measuredFloor, []int) {
	var members []int
	var histories []usage.History
	floor := measuredFloor{unit: e.Unit}
	absent := lowered(e.InstanceTypes)
	for i, m := range measured {
		if !e.includes(m) {
			continue
		}
		members = append(members, i)
		factor := e.unitsInOne(m)
		if factor == 0 {
			floor.note = fmt.Sprintf("The source counts in the unit %s, and the size of %s is not known.",
				m.Unit, strings.Join(m.InstanceTypes, " and "))
			continue
		}
		histories = append(histories, scaled(m.History, factor))
		present := lowered(m.InstanceTypes)
		absent = slices.DeleteFunc(absent, func(name string) bool { return slices.Contains(present, name) })
		floor.through = m.WindowEnd.UTC()
		if own := asked.windowOf(m); own.ignored >= floor.window.ignored {
			floor.window = own
		}
	}
	if len(histories) == 0 {
		return measuredFloor{note: cmp.Or(floor.note, e.whyNotMeasured())}, members
	}
	floor.value = floorTogether(histories)
	if len(absent) > 0 {
		floor.note = joinNotes(floor.note, fmt.Sprintf("It counts nothing for %s.", words.Some(absent)))
	}
	return floor, members
}

// includes reports whether a measurement is of the entry's pool, or of some of its types.
func (e entry) includes(m measure.Measurement) bool {
	samePlace := strings.EqualFold(e.Region, m.Region) && slices.Equal(lowered(e.Zones), lowered(m.Zones))
	if !countsInstances(e.Unit) || !countsInstances(m.Unit) {
		// Spend is measured for all of its types at once, or for none of them.
		return e.Unit == m.Unit && samePlace && slices.Equal(lowered(e.InstanceTypes), lowered(m.InstanceTypes))
	}
	own := lowered(e.InstanceTypes)
	hasOtherType := slices.ContainsFunc(lowered(m.InstanceTypes), func(name string) bool {
		return !slices.Contains(own, name)
	})
	return samePlace && len(m.InstanceTypes) > 0 && !hasOtherType
}

func countsInstances(unit catalog.Unit) bool {
	return unit == catalog.Instance || unit == catalog.GPU || unit == catalog.VCPU
}

// unitsInOne is how many of the entry's units there are in one of the measurement's. It is 0 if that is not known.
func (e entry) unitsInOne(m measure.Measurement) float64 {
	if e.Unit == m.Unit {
		return 1
	}
	// Types that were measured together may differ in size, and the least errs low.
	factor := math.Inf(1)
	for _, instanceType := range m.InstanceTypes {
		measuredSize := m.UnitsPerInstance[instanceType]
		if measuredSize == 0 {
			return 0
		}
		writtenSize := cmp.Or(usage.SizeOf(instanceType, e.Unit), e.UnitsPerInstance[instanceType])
		factor = min(factor, writtenSize/measuredSize)
	}
	return factor
}

func (e entry) whyNotMeasured() string {
	switch {
	case !countsInstances(e.Unit):
		return fmt.Sprintf("It needs a measurement of its own, in the unit %s, for its types and region.", e.Unit)
	case len(e.Zones) > 0:
		return "It is for some zones only: measure it with --zones."
	}
	return "This measurement does not have the pool."
}

func scaled(history usage.History, factor float64) usage.History {
	history.Hours = slices.Clone(history.Hours)
	for i := range history.Hours {
		history.Hours[i].Min *= factor
	}
	return history
}

// floorTogether adds up each hour's minimums, as if every type dipped at once, which errs low.
func floorTogether(histories []usage.History) float64 {
	sums := map[int64]float64{}
	for _, history := range histories {
		for i, hour := range history.Hours {
			if hour.Present {
				sums[history.Start.Add(time.Duration(i)*time.Hour).Unix()] += hour.Min
			}
		}
	}
	floor := math.Inf(1)
	for _, sum := range sums {
		floor = min(floor, sum)
	}
	return decimal.Round(floor)
}

// Every cloud's types have a digit, and a dot, a dash or an underscore. The labels of an anonymous trace do not.
var (
	typeName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*[._-][A-Za-z0-9._-]+$`)
	digit    = regexp.MustCompile(`\d`)
)

// whyUnusable is empty for a floor that the gate can use. One that names no real pool would deny additions.
func whyUnusable(m measure.Measurement) string {
	if !countsInstances(m.Unit) && m.Unit != "" {
		return ""
	}
	switch {
	case len(m.InstanceTypes) == 0 || m.Unit == "":
		return "A floor in the settings names its pool: give --instance-types and --unit."
	case m.Region == "":
		return "The source does not tell its region: give --region."
	case !isRegion(m.Region):
		return "That is not a region's name."
	}
	for _, instanceType := range m.InstanceTypes {
		if !typeName.MatchString(instanceType) || !digit.MatchString(instanceType) {
			return "That is not an instance type."
		}
		if m.UnitsPerInstance[instanceType] == 0 {
			return "The type's size is not known: name it with --instance-types, and AWS is asked."
		}
	}
	return ""
}

// A region that is newer than the catalog still has the form of one.
var awsRegion = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)

func isRegion(name string) bool {
	for _, regions := range catalog.Regions {
		if slices.Contains(regions, name) {
			return true
		}
	}
	return awsRegion.MatchString(name)
}

// lowered gives names as a sorted set in lower case.
func lowered(names []string) []string {
	var set []string
	for _, name := range names {
		set = append(set, strings.ToLower(name))
	}
	slices.Sort(set)
	return slices.Compact(set)
}
