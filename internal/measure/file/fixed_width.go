package file

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// ruler is the line of dashes that sacct puts under its header, one run for each column.
	ruler    = regexp.MustCompile(`^ *-{2,}( +-+)+ *$`)
	dashes   = regexp.MustCompile(`-+`)
	errSlant = errors.New("the cells do not line up with the dashes under the header: " +
		"save the output as it was printed, or export it with sacct's -P")
)

// rulerLine is the number of the line of dashes under a fixed-width header, or 0.
func rulerLine(lines []string) int {
	index := slices.IndexFunc(lines, ruler.MatchString)
	if index < 1 {
		return 0
	}
	return index + 1
}

// fixedWidthTable reads columns that are lined up with spaces.
func fixedWidthTable(from source, lines []string) (table, error) {
	headerLine := rulerLine(lines) - 1
	var starts []int
	for _, span := range dashes.FindAllStringIndex(lines[headerLine], -1) {
		starts = append(starts, span[0])
	}
	starts[0] = 0
	header, err := cutAt(lines[headerLine-1], starts)
	if err != nil {
		return table{}, fmt.Errorf("line %d: %w", headerLine, err)
	}
	trim(header)
	t := table{header: header, headerLine: headerLine, placeName: "line", cutsCellsShort: true}
	t.scan = func(_ sieve, visit visitRow) error {
		return from.eachLine(headerLine, func(line string, number int) error {
			if ruler.MatchString(line) {
				return nil
			}
			row, err := cutAt(line, starts)
			if err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
			return t.visitUnlessFiller(visit, row, number)
		})
	}
	return t.withPreview()
}

func cutAt(line string, starts []int) ([]string, error) {
	cells := make([]string, len(starts))
	for i, start := range slices.Backward(starts) {
		if start >= len(line) {
			continue
		}
		cutsThroughAWord := start > 0 && line[start-1] != ' '
		if cutsThroughAWord {
			return nil, errSlant
		}
		cells[i], line = strings.TrimSpace(line[start:]), line[:start]
	}
	return cells, nil
}
