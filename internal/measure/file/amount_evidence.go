package file

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

var (
	// measuredCell is a number with a unit, such as "80 %" or "12 MiB".
	measuredCell    = regexp.MustCompile(`^[\d.,]+( ?%| [A-Za-z]{1,3})$`)
	deviceName      = regexp.MustCompile(`^(gpu(id|idx|index|number)?|minornumber)$`)
	averageName     = regexp.MustCompile(`\b(avg|average|mean|max|peak)\b`)
	fleetName       = regexp.MustCompile(`^(gpus?|nodes|instances|v?cpus?)$`)
	partOfFleetName = regexp.MustCompile(
		`^(gpus?|nodes|instances|v?cpus?)?(used|inuse|alloc|allocated|busy|free|idle)$`)
	deviceUUID = regexp.MustCompile(`^(GPU|MIG)-`)
)

// inferredAmount finds the amount of a plain table, and refuses to where there is evidence against it.
func (r *reading) inferredAmount(s *sheet) (amount, error) {
	unit := r.pool.Unit
	column, err := s.columnOrOnly("value_column", "", s.amountCandidates(unit))
	if err != nil {
		return amount{}, err
	}
	objection := s.objectionTo(column, unit)
	if objection != "" {
		return amount{}, errNotACount(fmt.Sprintf("the column %q", s.header[column]), objection, unit)
	}
	s.doubtBounds(s.header[column])
	found := r.columnAmount(s.table, column)
	device := s.deviceColumn(column)
	if device != none && !s.holdsJobs() {
		found = found.ofOneGPU(s.header[device])
	}
	return found, nil
}

func errNotACount(subject, objection string, unit catalog.Unit) error {
	return fmt.Errorf("%s does not seem to count %s, since %s. If it is that count after all, name it in value_column",
		subject, pluralOf(unit), objection)
}

// amountCandidates is the one numeric column that is named as the amount, or else all that are numeric.
func (s *sheet) amountCandidates(unit catalog.Unit) []int {
	free := except(s.freeColumns(), s.named(rowNumberName))
	// If only one column is left it is the amount, and an error about its first bad cell says the most.
	if len(free) == 1 {
		return free
	}
	numeric := those(free, func(column int) bool { return s.mostly(column, looksLikeNumber) })
	if len(numeric) == 0 {
		return those(free, func(column int) bool { return namesOnlyUnit(s.bareName(column)) })
	}
	possible := those(numeric, func(column int) bool { return objectionToName(s.header[column], unit) == "" })
	namedAsAmount := those(possible, func(column int) bool {
		return namesOnlyUnit(s.bareName(column)) || amountName.MatchString(s.bareName(column))
	})
	mentionUnit := those(possible, func(column int) bool { return unitOf(s.bareName(column)) != "" })
	if len(namedAsAmount) == 0 {
		endsInNum := func(column int) bool { return strings.HasSuffix(s.bareName(column), "num") }
		namedAsAmount = those(mentionUnit, endsInNum)
	}
	// The objection to a column of instances, where GPUs are wanted, says more than a choice between it and an ID.
	namedForOtherUnit := those(numeric, func(column int) bool { return namesOnlyUnit(s.bareName(column)) })
	if len(namedAsAmount) == 0 && len(mentionUnit) == 0 && len(namedForOtherUnit) == 1 {
		return namedForOtherUnit
	}
	if len(namedAsAmount) != 1 {
		return numeric
	}
	// Beside gpu_milli, a count of GPUs is only half of the amount.
	sharesGPUs := slices.ContainsFunc(numeric, func(column int) bool { return s.bareName(column) == "gpumilli" })
	// Beside h100_gpus, a column that is only called count may count anything.
	hasRival := len(mentionUnit) > 0 && !slices.Contains(mentionUnit, namedAsAmount[0])
	// Beside used or free, a column that is only called gpus may be the whole fleet.
	mayBeFleet := fleetName.MatchString(s.bareName(namedAsAmount[0])) &&
		slices.ContainsFunc(numeric, func(column int) bool { return partOfFleetName.MatchString(s.bareName(column)) })
	if sharesGPUs || hasRival || mayBeFleet {
		return numeric
	}
	return namedAsAmount
}

// objectionTo is the evidence that a column is not the amount: its name, its cells or its neighbours. It may be empty.
func (s *sheet) objectionTo(column int, unit catalog.Unit) string {
	name := s.bareName(column)
	objection := cmp.Or(objectionToName(s.header[column], unit), objectionToStatistic(s.fullLabels))
	switch {
	case objection != "":
		return objection
	case s.holdsJobs() && hoursName.MatchString(name):
		return "its name says that it is a job's total over time: export what each job held"
	case s.holdsJobs() && averageName.MatchString(wordsOf(s.header[column])) && s.hasOnlyDates():
		return "it is an average of whole days, which hides the dips: export a step of an hour or less"
	case s.objectionToBound(s.header[column]) != "":
		return s.objectionToBound(s.header[column])
	}
	// A name such as gpus or value is believed. A neutral one is weaker than the cells, and gpu may be a number.
	saysAmount := unitOf(name) != "" || amountName.MatchString(name)
	if saysAmount && name != "gpu" && name != "cpu" {
		return ""
	}
	if countsUpInRounds(s.cells(column)) {
		return "its values number the rows or the devices: export a count"
	}
	for _, other := range except(s.freeColumns(), []int{column}) {
		namedForUnit := !saysAmount && namesOnlyUnit(s.bareName(other)) && objectionToName(s.header[other], unit) == ""
		measuresDevices := s.mostly(other, measuredCell.MatchString) || percentName.MatchString(s.header[other])
		if namedForUnit || measuresDevices && !s.holdsJobs() {
			return fmt.Sprintf("it may only say what %q is about: export a plain count", s.header[other])
		}
	}
	return ""
}

// countsUpInRounds is true of cells such as 0, 1, 2, 3, 0, 1, 2, 3, and of one long round.
func countsUpInRounds(cells []string) bool {
	const fewestToTell = 8
	if len(cells) < fewestToTell {
		return false
	}
	first, err := strconv.Atoi(cells[0])
	if err != nil || cells[1] == cells[0] {
		return false
	}
	expected := first
	for _, cell := range cells {
		if cell != strconv.Itoa(expected) {
			if cell != cells[0] || expected == first+1 {
				return false
			}
			expected = first
		}
		expected++
	}
	return true
}

// deviceColumn is a column other than the amount's which shows that each row is one GPU, or none.
func (t table) deviceColumn(amountColumn int) int {
	for _, column := range except(t.allColumns(), []int{amountColumn}) {
		name := t.bareName(column)
		hasUUIDs := strings.HasSuffix(name, "uuid") && t.mostly(column, deviceUUID.MatchString)
		numbersGPUs := deviceName.MatchString(name) && slices.Contains(t.cells(column), "0")
		if hasUUIDs || numbersGPUs {
			return column
		}
	}
	return none
}
