package file

import (
	"regexp"
	"slices"
	"strings"
)

// owners are what hold or use capacity, so that two of them are never one series.
const owners = `region|zone|az|account|rack|node|host|hostname|machine|vm|cluster|shard|gpu|device|uuid|serial|` +
	`team|tenant|project|user|group|org|department|namespace|queue|partition|pool|flavor|type|vc|worker|slot|rank`

var (
	rowNumberName = regexp.MustCompile(`^(|row|rowid|rownumber|line|unnamed0)$`)
	// remarkName tells one copy of a series from another, and never one series from another.
	remarkName = regexp.MustCompile(`^(note|notes|comment|comments|remark|remarks|` +
		`file|filename|sourcefile|export|exportid)$|replica(role|id|name)?$`)
	ownerName = regexp.MustCompile(
		`(` + owners + `)(id|index|idx|num|number|name)?$|(job|pod|task|instance|bus)u?id$|^pid$`)
	idName = regexp.MustCompile(`(id|index|idx)$`)
)

// findLabels resolves label_columns, which are inferred if they are nil.
func (r *reading) findLabels(s *sheet) error {
	if s.holdsJobs() {
		return nil
	}
	return r.useLabels(s, s.inferLabels)
}

// useLabels takes the columns of label_columns, or else a reader's own choice.
func (r *reading) useLabels(s *sheet, choose func() []int) error {
	if r.spec.LabelColumns == nil {
		s.labels = choose()
		s.vagueLabels = those(s.labels, func(column int) bool { return !ownerName.MatchString(s.bareName(column)) })
		return nil
	}
	for _, name := range r.spec.LabelColumns {
		column, err := s.column("label_columns", name)
		if err != nil {
			return err
		}
		s.labels = append(s.labels, column)
	}
	return nil
}

// inferLabels picks the columns that tell one series from another.
// Rows add up only across these, so to miss one lowers the floor, and to take one too many can raise it.
func (s *sheet) inferLabels() []int {
	var labels, numeric []int
	for _, column := range except(s.allColumns(), slices.Concat(s.timeColumns(), s.amount.columns)) {
		switch {
		case s.filtersBy(column):
			labels = append(labels, column)
		case s.isNeverLabel(column):
		case !s.mostly(column, looksLikeNumber):
			labels = append(labels, column)
		case !rowNumberName.MatchString(s.bareName(column)) && !isMeasureName(s.header[column]):
			numeric = append(numeric, column)
		}
	}

	key := slices.Concat(s.timeColumns(), labels)
	var unchanging []int
	hasOtherMeasures := false
	for _, column := range numeric {
		switch {
		case s.isNumericLabel(column, key):
			labels = append(labels, column)
		case countDistinct(s.cells(column)) == 1:
			unchanging = append(unchanging, column)
		default:
			hasOtherMeasures = true
		}
	}
	// A number that has not changed yet is a label of a file sorted by it, unless its neighbours are measures.
	if hasOtherMeasures || s.previewIsWhole {
		return labels
	}
	return append(labels, unchanging...)
}

// isNeverLabel is true of remarks, of further times and measures, and of a column with nothing in it.
func (t table) isNeverLabel(column int) bool {
	name := t.bareName(column)
	isEmpty := t.previewIsWhole && len(t.cells(column)) == 0 && !ownerName.MatchString(name)
	isMeasure := t.mostly(column, measuredCell.MatchString) && !ownerName.MatchString(name)
	return isEmpty || isMeasure || remarkName.MatchString(name) || t.mostly(column, looksLikeTime)
}

func isMeasureName(header string) bool {
	name := bareName(header)
	// Exporters use gpu and cpu for the number of a device.
	if name == "gpu" || name == "cpu" || idName.MatchString(name) {
		return false
	}
	isAmount := unitOf(name) != "" || amountName.MatchString(name) || otherThings.MatchString(name) || isTotal(name)
	return isAmount || objectionToName(header, "") != "" && !ownerName.MatchString(name)
}

// isNumericLabel tells a number that names a series from one that measures it, counts the rows or marks a copy.
func (s *sheet) isNumericLabel(column int, key []int) bool {
	cells, name := s.cells(column), s.bareName(column)
	values := countDistinct(cells)
	hasFractions := slices.ContainsFunc(cells, func(cell string) bool { return strings.ContainsAny(cell, ".,") })
	switch {
	case values == len(cells) && countDistinct(s.cells(s.time)) > 1:
		return false
	case ownerName.MatchString(name):
		return true
	case hasFractions && !idName.MatchString(name):
		return false
	}
	found := s.compareRows(column, key)
	// The same few series come at every time, where a measure takes ever new values.
	recurs := values <= 2*found.mostAlike
	// Full nodes have equal amounts, so an ID needs no difference to show for itself where nothing ever changes.
	namesFullNodes := idName.MatchString(name) && found.mostAlike > 1 && len(found.amounts) == 1
	return recurs && !found.twoAmountsForOneValue && (found.tellsAmountsApart || namesFullNodes)
}

// rowComparison is what a column does among the rows that are alike in a key's columns.
type rowComparison struct {
	mostAlike int
	// amounts has the hashes of all the amounts.
	amounts map[uint64]bool
	// tellsAmountsApart is set if two of them differ both in the column and in their amounts.
	tellsAmountsApart bool
	// twoAmountsForOneValue is set if two of them agree in the column and differ in their amounts.
	twoAmountsForOneValue bool
}

func (s *sheet) compareRows(column int, key []int) rowComparison {
	found := rowComparison{amounts: map[uint64]bool{}}
	alike := map[uint64]int{}
	firstAmount, amountByValue := map[uint64]uint64{}, map[uint64]uint64{}
	for _, row := range s.preview {
		if len(row) < len(s.header) {
			continue
		}
		rowKey, amount := hashOf(row, key), hashOf(row, s.amount.columns)
		found.amounts[amount] = true
		alike[rowKey]++
		found.mostAlike = max(found.mostAlike, alike[rowKey])
		if alike[rowKey] == 1 {
			firstAmount[rowKey] = amount
		}
		withValue := combine(rowKey, hashOf(row, []int{column}))
		earlier, seen := amountByValue[withValue]
		amountByValue[withValue] = amount
		if seen && earlier != amount {
			found.twoAmountsForOneValue = true
		}
		if !seen && firstAmount[rowKey] != amount {
			found.tellsAmountsApart = true
		}
	}
	return found
}

func distinctCells(cells []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(cells)))
}

func countDistinct(cells []string) int { return len(distinctCells(cells)) }
