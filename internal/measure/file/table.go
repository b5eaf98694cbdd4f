package file

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	// previewRows is how many rows the columns' roles are inferred from.
	previewRows = 5000
	// testedCells is how many of those cells a slow test of a column looks at.
	testedCells = 200
)

// nextRow gives a row and its place in the file, such as its line. It ends with io.EOF.
type nextRow func() (row []string, place int, err error)

// table is rows of text under a header, from any format.
type table struct {
	separator  rune
	header     []string
	headerLine int
	// preview is the first rows. next gives them again.
	preview [][]string
	next    nextRow
	// placeName is what errors call a row's place: line, row or point.
	placeName string
	// measureColumn names a column whose values are different measures, which must not be added up unasked.
	measureColumn string
}

// errStop ends eachRow early, without an error.
var errStop = errors.New("stop")

// eachRow streams the rows under the header. A row that is short is padded; the visitor is told how many cells it had.
func (t *table) eachRow(visit func(row []string, cells int) error) error {
	for {
		row, place, err := t.next()
		if err != nil {
			return ignoring(io.EOF, err)
		}
		trim(row)
		if t.isFiller(row) {
			continue
		}
		cells := len(row)
		if cells != len(t.header) {
			row, err = t.fitToHeader(row)
		}
		if err == nil {
			err = visit(row, cells)
		}
		if err != nil {
			return ignoring(errStop, fmt.Errorf("%s %d: %w", t.placeName, place, err))
		}
	}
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

// withPreview fills in the preview of a table whose rows can be read only once. next must not reuse a row.
func (t table) withPreview() (table, error) {
	var places []int
	for len(t.preview) < previewRows {
		row, place, err := t.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return table{}, err
		}
		t.preview = append(t.preview, row)
		places = append(places, place)
	}
	preview, rest, given := t.preview, t.next, 0
	t.next = func() ([]string, int, error) {
		if given == len(preview) {
			return rest()
		}
		given++
		return preview[given-1], places[given-1], nil
	}
	return t, nil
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
