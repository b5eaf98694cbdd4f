package file

import (
	"regexp"
	"slices"
	"strings"
)

var (
	rowNumberName = regexp.MustCompile(`^(|row|rowid|rownumber|line|unnamed0)$`)
	// remarkName tells one copy of a series from another, and never one series from another.
	remarkName = regexp.MustCompile(`^(note|notes|comment|comments|remark|remarks|` +
		`file|filename|sourcefile|export|exportid|replica|prometheusreplica)$`)
	labelName = regexp.MustCompile(`(id|index|idx|region|regionnum|zone|account|rack|node|host|cluster|shard)$`)
)

// findLabels resolves label_columns, which are inferred if they are nil.
func findLabels(t table, names []string, l layout, filtered []int) ([]int, error) {
	if names == nil {
		return inferLabels(t, l, filtered), nil
	}
	var labels []int
	for _, name := range names {
		column, err := t.column("label_columns", name)
		if err != nil {
			return nil, err
		}
		labels = append(labels, column)
	}
	return labels, nil
}

// inferLabels picks the columns that tell one series from another.
// Rows add up only across these, so to miss one lowers the floor, and to take one too many can raise it.
func inferLabels(t table, l layout, filtered []int) []int {
	var labels, numeric []int
	for _, column := range except(t.allColumns(), slices.Concat(l.timeColumns(), l.value.columns())) {
		switch {
		case slices.Contains(filtered, column):
			labels = append(labels, column)
		case t.isNeverLabel(column):
		case !t.mostly(column, looksLikeNumber):
			labels = append(labels, column)
		case !rowNumberName.MatchString(t.bareName(column)) && !isMeasureName(t.bareName(column)):
			numeric = append(numeric, column)
		}
	}

	key := slices.Concat(l.timeColumns(), labels)
	var unchanging []int
	hasOtherMeasures := false
	for _, column := range numeric {
		switch {
		case t.isNumericLabel(column, l.time, key):
			labels = append(labels, column)
		case countDistinct(t.cells(column)) == 1:
			unchanging = append(unchanging, column)
		default:
			hasOtherMeasures = true
		}
	}
	// A number that has not changed yet is a label of a file sorted by it, unless its neighbours are measures.
	if hasOtherMeasures {
		return labels
	}
	return append(labels, unchanging...)
}

// isNeverLabel is true of remarks, of further times such as that of the export, and of a column with nothing in it.
func (t table) isNeverLabel(column int) bool {
	name := t.bareName(column)
	previewIsWholeFile := len(t.preview) < previewRows
	isEmpty := previewIsWholeFile && len(t.cells(column)) == 0 && !labelName.MatchString(name)
	return isEmpty || remarkName.MatchString(name) || t.mostly(column, looksLikeTime)
}

func isMeasureName(name string) bool {
	if name == "gpu" || name == "cpu" {
		// Exporters use these for the number of a device.
		return false
	}
	return unitOf(name) != "" || amountName.MatchString(name) || otherMeasure.MatchString(name) || isTotal(name)
}

// isNumericLabel tells a number that names a series from one that measures it or counts the rows.
func (t table) isNumericLabel(column, timeColumn int, key []int) bool {
	cells := t.cells(column)
	countsRows := countDistinct(cells) == len(cells) && countDistinct(t.cells(timeColumn)) > 1
	hasFractions := slices.ContainsFunc(cells, func(cell string) bool { return strings.ContainsAny(cell, ".,") })
	switch {
	case countsRows:
		return false
	case labelName.MatchString(t.bareName(column)):
		return true
	case hasFractions:
		return false
	}
	return t.tellsApart(column, key)
}

// tellsApart reports whether two rows that agree in the key's columns differ in another.
func (t table) tellsApart(column int, key []int) bool {
	seen := map[string]string{}
	for _, row := range t.preview {
		if len(row) < len(t.header) {
			continue
		}
		rowKey := string(appendKey(nil, row, key))
		earlier, found := seen[rowKey]
		if found && earlier != row[column] {
			return true
		}
		seen[rowKey] = row[column]
	}
	return false
}

func countDistinct(cells []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(cells))))
}
