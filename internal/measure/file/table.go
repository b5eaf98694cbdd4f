package file

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// previewRows is how many rows the columns' roles are inferred from.
	previewRows = 5000
	// testedCells is how many of those cells a slow test of a column looks at.
	testedCells = 200
)

// visitRow takes a row and its place in the file, such as its line. The row's memory is reused afterwards.
type visitRow func(row []string, place int) error

// table is rows of text under a header, from any format.
type table struct {
	separator  rune
	header     []string
	headerLine int
	// unitsLine is that of a second header under the first, or 0.
	unitsLine int
	// fullLabels is the title row of that name in a download from the CloudWatch console.
	fullLabels string
	// placeName is what errors call a row's place: line, row or point.
	placeName string
	// cutsCellsShort says that a cell which ends in + has lost its end.
	cutsCellsShort bool

	// preview is the first rows.
	preview        [][]string
	previewIsWhole bool
	// scan reads the rows from the start. It trims their cells, and leaves out empty rows and repeated headers.
	scan func(needed sieve, visit visitRow) error
}

// sieve says what a reader needs of a table, so that a format that is stored by column can skip the rest.
// Other formats ignore it. The zero value needs everything.
type sieve struct {
	// columns are those that the reader looks at. The cells of the others may be left empty.
	columns []int
	// tests turn away rows that cannot count. They may run on several cores at once.
	tests []cellTest
	// Of the rows that are turned away, the reader needs only the span columns, and each set of their cells once.
	span []int
}

type cellTest struct {
	column int
	passes func(cell string) bool
}

// errStop ends a scan early, without an error.
var errStop = errors.New("stop")

// eachRow streams the rows under the header. A row that is short is padded; the visitor is told how many cells it had.
func (t *table) eachRow(needed sieve, visit func(row []string, cells int) error) error {
	var padded []string
	return ignoring(errStop, t.scan(needed, func(row []string, place int) (err error) {
		cells := len(row)
		if cells != len(t.header) {
			padded, err = t.fitToHeader(append(padded[:0], row...))
			row = padded
		}
		if err == nil {
			err = visit(row, cells)
		}
		if err != nil {
			return fmt.Errorf("%s %d: %w", t.placeName, place, err)
		}
		return nil
	}))
}

func ignoring(expected, err error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}

func (t *table) fitToHeader(row []string) ([]string, error) {
	filled := len(withoutPadding(row))
	if filled > len(t.header) {
		return nil, fmt.Errorf("the row has %d cells and the header %d: put quotes around any cell that holds a %q",
			filled, len(t.header), t.separator)
	}
	for len(row) < len(t.header) {
		row = append(row, "")
	}
	return row, nil
}

// isFiller is true of an empty row, a comment, and the header again where exports were pasted together.
func (t *table) isFiller(row []string) bool {
	row = withoutPadding(row)
	if len(row) == 0 {
		return true
	}
	if len(row) == 1 && strings.HasPrefix(row[0], "#") {
		return true
	}
	// The first byte spares nearly every row the whole comparison.
	couldBeHeader := len(row) == len(t.header) && startsWithDigit(row[0]) == startsWithDigit(t.header[0])
	return couldBeHeader && slices.EqualFunc(row, t.header, strings.EqualFold)
}

// withPreview reads the first rows.
func (t table) withPreview() (table, error) {
	size := 0
	err := t.scan(sieve{}, func(row []string, _ int) error {
		t.preview = append(t.preview, slices.Clone(row))
		for _, cell := range row {
			size += len(cell) + 1
		}
		if len(t.preview) == previewRows || size > headBytes {
			return errStop
		}
		return nil
	})
	t.previewIsWhole = err == nil
	return t, ignoring(errStop, err)
}

// cells returns what the preview has in a column, gaps left out.
func (t table) cells(column int) []string {
	var cells []string
	for _, row := range t.preview {
		if column < len(row) && !isGap(row[column]) {
			cells = append(cells, row[column])
		}
	}
	return cells
}

// mostly reports whether a column has cells in the preview, and at least half of them pass the test.
func (t table) mostly(column int, test func(string) bool) bool {
	cells := t.cells(column)
	cells = cells[:min(len(cells), testedCells)]
	passed := 0
	for _, cell := range cells {
		if test(cell) {
			passed++
		}
	}
	return passed > 0 && passed*2 >= len(cells)
}
