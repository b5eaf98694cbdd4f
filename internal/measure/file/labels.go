package file

import (
	"regexp"
	"slices"
	"strings"
)

var (
	rowNumberName = regexp.MustCompile(`^(|row|rowid|rownumber|line|unnamed0)$`)
	remarkName    = regexp.MustCompile(`^(note|notes|comment|comments|remark|remarks|file|filename|sourcefile|export|exportid|replica|prometheusreplica)$`)
	labelName     = regexp.MustCompile(`(id|index|idx|region|regionnum|zone|account|rack|node|host|cluster|shard)$`)
)

// inferLabels picks the columns that tell one series from another. Rows add up only across these, so in doubt a column is not one.
func inferLabels(t table, l layout, filtered []int) []int {
	var labels, numeric []int
	for column, name := range t.header {
		switch {
		case slices.Contains(l.timeColumns(), column), slices.Contains(l.value.columns(), column):
		case slices.Contains(filtered, column):
			labels = append(labels, column)
		case remarkName.MatchString(plain(name)), t.mostly(column, looksLikeTime), t.holdsOnlyGaps(column) && !labelName.MatchString(plain(name)):
		case !t.mostly(column, looksLikeNumber):
			labels = append(labels, column)
		case !rowNumberName.MatchString(plain(name)) && !isMeasureName(name):
			numeric = append(numeric, column)
		}
	}
	key := slices.Concat(l.timeColumns(), labels)
	var constant []int
	wide := false
	for _, column := range numeric {
		switch {
		case t.isNumericLabel(column, l.time, key):
			labels = append(labels, column)
		case countDistinct(t.cells(column)) == 1:
			constant = append(constant, column)
		default:
			wide = true
		}
	}
	// A number that has not changed yet is a label of a file sorted by it, unless its neighbours are measures.
	if wide {
		return labels
	}
	return append(labels, constant...)
}

func isMeasureName(name string) bool {
	name = plain(name)
	if name == "gpu" || name == "cpu" {
		// Exporters use these for the number of a device.
		return false
	}
	for _, pattern := range unitNames {
		if pattern.MatchString(name) {
			return true
		}
	}
	return amountName.MatchString(name) || otherMeasure.MatchString(name) || isTotal(name)
}

func (t table) holdsOnlyGaps(column int) bool {
	return len(t.sample) < sampleRows && len(t.cells(column)) == 0
}

// isNumericLabel tells a number that names a series from one that measures it or counts the rows.
func (t table) isNumericLabel(column, timeColumn int, key []int) bool {
	cells := t.cells(column)
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.ContainsAny(cell, ".,") }) && !labelName.MatchString(plain(t.header[column])) {
		return false
	}
	values := countDistinct(cells)
	if values == len(cells) && countDistinct(t.cells(timeColumn)) > 1 {
		return false
	}
	if labelName.MatchString(plain(t.header[column])) {
		return true
	}
	seen := map[string]string{}
	for _, row := range t.sample {
		if len(row) < len(t.header) {
			continue
		}
		rowKey := string(appendKey(nil, row, key))
		if other, found := seen[rowKey]; found && other != row[column] {
			return true
		}
		seen[rowKey] = row[column]
	}
	return false
}

func countDistinct(cells []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(cells))))
}

func appendKey(key []byte, row []string, columns []int) []byte {
	for _, column := range columns {
		key = append(append(key, row[column]...), 0)
	}
	return key
}
