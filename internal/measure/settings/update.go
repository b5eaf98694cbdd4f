// Package settings writes measured floors into the reviewers' settings file, and changes no other byte of it.
//
// A YAML library would keep the comments, but not the spacing, quoting or blank lines. So the library only finds the
// places, the edits are made in the text, and the library then reads the result to prove that they meant no more.
package settings

import (
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Outcome is what became of one floor.
type Outcome string

// The outcomes.
const (
	Lowered Outcome = "lowered"
	Raised  Outcome = "raised"
	// Unchanged has the same floor, and the date of the new measurement.
	Unchanged Outcome = "unchanged"
	Added     Outcome = "added"
	// NotMeasured is in the file and not in the source. It keeps its date, so it goes stale.
	NotMeasured Outcome = "not_measured"
	// NotAdded is in the source, and the gate could not use it.
	NotAdded Outcome = "not_added"
)

// Change is one floor of the file or of the source.
type Change struct {
	InstanceTypes []string     `json:"instance_types"`
	Region        string       `json:"region"`
	Zones         []string     `json:"zones"`
	Unit          catalog.Unit `json:"unit"`
	Outcome       Outcome      `json:"outcome"`
	// Before is null for a floor that was not in the file, and After for one that was not measured.
	Before *float64 `json:"before"`
	After  *float64 `json:"after"`
	Note   string   `json:"note"`
	// Weakness says why the gate will not trust the floor that was written.
	Weakness string `json:"weakness"`
}

const onDemandBasis = "on_demand"

// Prepare finds what would keep a file from being updated from a kind of source, before a long measurement is spent
// on it. It returns the periods that the reviewers have approved, for the measurement to leave out.
func Prepare(text []byte, source string) ([]usage.Exclusion, error) {
	file, err := parse(text)
	if err != nil {
		return nil, err
	}
	return file.evidence.approved(), file.evidence.checkSource(source)
}

// Update returns the text with these floors in it. The text is empty for a file that is not there yet.
func Update(text []byte, measured []measure.Measurement) ([]byte, []Change, error) {
	file, err := parse(text)
	if err != nil {
		return nil, nil, err
	}
	var changes []Change
	covered := make([]bool, len(measured))
	for i, written := range file.floors {
		floor, members := written.measuredBy(measured, file.evidence)
		for _, member := range members {
			covered[member] = true
		}
		change := written.change(floor)
		if change.Outcome != NotMeasured {
			file.setIn[i] = file.fieldsOf(floor, written)
			change.Weakness = file.evidence.weakness(floor.window)
		}
		changes = append(changes, change)
	}

	for i, m := range measured {
		if covered[i] {
			continue
		}
		change := addition(m)
		if change.Outcome == Added {
			floor := floorOf(m, file.evidence)
			file.added = append(file.added, slices.Concat(poolFields(m), file.fieldsOf(floor, entry{})))
			change.Weakness = file.evidence.weakness(floor.window)
		}
		changes = append(changes, change)
	}

	updated, err := file.edited()
	return updated, changes, err
}

func (e entry) change(floor measuredFloor) Change {
	change := Change{
		InstanceTypes: append([]string{}, e.InstanceTypes...),
		Region:        e.Region,
		Zones:         append([]string{}, e.Zones...),
		Unit:          e.Unit,
		Before:        e.Floor,
		After:         &floor.value,
		Note:          floor.note,
	}
	switch {
	case floor.through.IsZero():
		change.Outcome = NotMeasured
		change.After = nil
		return change
	case e.Floor == nil || floor.value > *e.Floor:
		change.Outcome = Raised
	case floor.value < *e.Floor:
		change.Outcome = Lowered
	default:
		change.Outcome = Unchanged
	}
	if e.Unit == catalog.HourlySpend && e.Basis != onDemandBasis {
		change.Note = joinNotes(change.Note, "It was in committed dollars, and is now in on-demand dollars.")
	}
	// Dates in these two layouts sort as text.
	if e.MeasuredThrough > floor.through.Format(time.RFC3339) {
		change.Note = joinNotes(change.Note, "The source is older than the floor of "+e.MeasuredThrough+".")
	}
	return change
}

func addition(m measure.Measurement) Change {
	change := Change{
		InstanceTypes: m.InstanceTypes,
		Region:        m.Region,
		Zones:         m.Zones,
		Unit:          m.Unit,
		Outcome:       Added,
		After:         &m.Floor,
		Note:          whyUnusable(m),
	}
	if change.Note != "" {
		change.Outcome = NotAdded
	}
	return change
}

// fieldsOf gives what a measurement sets. A weak one says so in the file, where the gate then finds it.
func (f *file) fieldsOf(floor measuredFloor, written entry) []field {
	fields := []field{newField("floor", floor.value), newField("measured_through", floor.through.Format(time.RFC3339))}
	if floor.unit == catalog.HourlySpend {
		// Without this the gate would take on-demand dollars for the smaller ones that a Savings Plan commits.
		fields = append(fields, newField("basis", onDemandBasis))
	}
	wasWeak := written.Hours != nil || written.HoursIgnored != nil
	if wasWeak || f.evidence.weakness(floor.window) != "" {
		fields = append(fields, newField("hours", floor.window.hours), newField("hours_ignored", floor.window.ignored))
	}
	return fields
}

func poolFields(m measure.Measurement) []field {
	var fields []field
	if len(m.InstanceTypes) > 0 {
		fields = append(fields, newField("instance_types", m.InstanceTypes))
	}
	if m.Region != "" {
		fields = append(fields, newField("region", m.Region))
	}
	if len(m.Zones) > 0 {
		fields = append(fields, newField("zones", m.Zones))
	}
	fields = append(fields, newField("unit", string(m.Unit)))

	// The gate makes no AWS call, so it has to be told the size of a type that is newer than the catalog.
	needsSizes := slices.ContainsFunc(m.InstanceTypes, func(instanceType string) bool {
		return m.UnitsPerInstance[instanceType] > 0 && usage.SizeOf(instanceType, m.Unit) == 0
	})
	if needsSizes {
		fields = append(fields, newField("units_per_instance", m.UnitsPerInstance))
	}
	return fields
}

func joinNotes(first, second string) string {
	if first == "" {
		return second
	}
	return first + " " + second
}
