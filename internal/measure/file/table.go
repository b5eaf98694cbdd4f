package file

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const sampleRows = 5000

// table is rows of text under a header, from any format.
type table struct {
	separator  rune
	header     []string
	headerLine int
	// sample is the first rows, which the columns' roles are inferred from.
	sample [][]string
	// next gives a row and its place, which is called placeName. It ends with io.EOF.
	next      func() (row []string, place int, err error)
	placeName string
	// oneOf names a column whose values are different measures, which must not be added up unasked.
	oneOf string
}

func kinds(row []string) (names, times, numbers int) {
	for _, cell := range row {
		switch {
		case cell == "":
		case looksLikeTime(cell):
			times++
		case looksLikeNumber(cell):
			numbers++
		default:
			names++
		}
	}
	return names, times, numbers
}

func trim(row []string) {
	for i, cell := range row {
		if n := len(cell); n > 0 && (cell[0] <= ' ' || cell[0] > '~' || cell[n-1] <= ' ' || cell[n-1] > '~') {
			row[i] = strings.Trim(cell, " \t\r\n\u00a0\u200b\ufeff\x1a")
		}
	}
}

func withoutPadding(row []string) []string {
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}

// isFiller is true of an empty row, a comment, and the header again where exports were pasted together.
func (t *table) isFiller(row []string) bool {
	row = withoutPadding(row)
	if len(row) > 1 && len(t.header) > 0 && startsWithDigit(row[0]) != startsWithDigit(t.header[0]) {
		return false
	}
	return len(row) == 0 || len(row) == 1 && strings.HasPrefix(row[0], "#") || slices.EqualFunc(row, t.header, strings.EqualFold)
}

// errStop ends eachRow early, without an error.
var errStop = errors.New("stop")

// eachRow streams the rows under the header. A row that is short is padded; the visitor is told how many cells it had.
func (t table) eachRow(visit func(row []string, cells int) error) error {
	for {
		row, place, err := t.next()
		if err != nil {
			return unless(io.EOF, err)
		}
		trim(row)
		if t.isFiller(row) {
			continue
		}
		cells := len(row)
		if filled := len(withoutPadding(row)); filled > len(t.header) {
			err = fmt.Errorf("the row has %d cells and the header %d: put quotes around any cell that holds a %q", filled, len(t.header), t.separator)
		} else {
			for len(row) < len(t.header) {
				row = append(row, "")
			}
			err = visit(row, cells)
		}
		if err != nil {
			return unless(errStop, fmt.Errorf("%s %d: %w", t.placeName, place, err))
		}
	}
}

func unless(expected, err error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}

func startsWithDigit(cell string) bool { return cell != "" && cell[0] >= '0' && cell[0] <= '9' }

// sampled fills in the sample of a table whose rows can be read only once. next must not reuse a row.
func (t table) sampled() (table, error) {
	var places []int
	for len(t.sample) < sampleRows {
		row, place, err := t.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return t, err
		}
		t.sample, places = append(t.sample, row), append(places, place)
	}
	rest, ahead := t.next, t.sample
	t.next = func() ([]string, int, error) {
		if len(ahead) == 0 {
			return rest()
		}
		row, place := ahead[0], places[0]
		ahead, places = ahead[1:], places[1:]
		return row, place, nil
	}
	return t, nil
}

// cells returns what the sample has in a column, gaps left out.
func (t table) cells(column int) []string {
	var cells []string
	for _, row := range t.sample {
		if column < len(row) && !isGap(row[column]) {
			cells = append(cells, row[column])
		}
	}
	return cells
}

// mostly reports whether a column has cells in the sample, and most of them pass the test.
func (t table) mostly(column int, test func(string) bool) bool {
	cells, passed := t.cells(column), 0
	cells = cells[:min(len(cells), 200)]
	for _, cell := range cells {
		if test(cell) {
			passed++
		}
	}
	return passed > 0 && passed*2 >= len(cells)
}

// isGap is true of the ways that exports write "no value".
func isGap(cell string) bool {
	if startsWithDigit(cell) {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "-", "–", "—", "null", "(null)", `\n`, "nil", "none", "unknown", "undefined", "n/a", "#n/a", "na", "nat":
		return true
	}
	return false
}

func isTotal(cell string) bool {
	cell = strings.TrimRight(strings.ToLower(cell), ": ")
	return slices.Contains([]string{"all", "sum", "total", "totals", "subtotal", "overall"}, cell) ||
		strings.HasSuffix(cell, " total") || strings.HasPrefix(cell, "total ") || strings.HasPrefix(cell, "total_") || strings.HasSuffix(cell, "_total")
}
