package file

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	sampleRows   = 5000
	maxTitleRows = 100
)

// table is delimited text whose header has been found.
type table struct {
	separator  rune
	header     []string
	headerLine int
	// sample is the first rows, which the columns' roles are inferred from.
	sample [][]string
}

func newCSV(from io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(from)
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// findTable tries each separator, and keeps the one under which most rows fit a header.
func findTable(head []byte) (table, error) {
	if len(bytes.TrimSpace(head)) == 0 {
		return table{}, errors.New("the file is empty")
	}
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return table{}, errors.New("this is a workbook or a zip archive: save the sheet as CSV, or unpack it")
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return table{}, errors.New("this is not text in UTF-8, or in UTF-16 with a byte-order mark: save it as CSV in UTF-8")
	}
	if len(head) == headBytes {
		head = head[:bytes.LastIndexByte(head, '\n')+1]
	}
	var best table
	bestFit := 0
	for _, separator := range ";\t|," {
		if !bytes.ContainsRune(head, separator) {
			continue
		}
		candidate, fit := splitHead(head, separator), 0
		for _, row := range candidate.sample {
			if len(row) >= 2 && len(withoutPadding(row)) <= len(candidate.header) {
				fit += min(len(row), len(candidate.header))
			}
		}
		if fit > bestFit {
			best, bestFit = candidate, fit
		}
	}
	if bestFit == 0 {
		return table{}, errors.New("found no header with rows of times and numbers under it: the file needs a header such as time,gpus or start,end,gpus, " +
			"with commas, semicolons, tabs or bars between the columns")
	}
	return best, nil
}

// splitHead takes as the header the last row of names before the data begins, so that titles are passed over.
func splitHead(head []byte, separator rune) table {
	t := table{separator: separator}
	reader := newCSV(bytes.NewReader(head), separator)
	reader.LazyQuotes = true
	for read := 0; len(t.sample) < sampleRows && (len(t.sample) > 0 || read < maxTitleRows); read++ {
		row, err := reader.Read()
		if err != nil {
			break
		}
		trim(row)
		if t.isFiller(row) {
			continue
		}
		// A title can hold two dates, so one row of data does not settle it.
		if len(t.sample) <= 1 {
			names, times, numbers := kinds(row)
			if times == 0 && names > 0 && names+numbers >= 2 && (numbers == 0 || t.header == nil || slices.ContainsFunc(row, isTimeName)) {
				t.header, t.sample = withoutPadding(row), nil
				t.headerLine, _ = reader.FieldPos(0)
				continue
			}
			if t.header == nil || len(t.sample) == 0 && times+numbers == 0 {
				continue
			}
		}
		t.sample = append(t.sample, row)
	}
	return t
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
func (t table) isFiller(row []string) bool {
	row = withoutPadding(row)
	return len(row) == 0 || len(row) == 1 && strings.HasPrefix(row[0], "#") || slices.EqualFunc(row, t.header, strings.EqualFold)
}

// errStop ends eachRow early, without an error.
var errStop = errors.New("stop")

// eachRow streams the rows under the header. A row that is short is padded; the visitor is told how many cells it had.
func (t table) eachRow(from text, visit func(row []string, cells int) error) error {
	for range t.headerLine - 1 {
		if _, err := from.ReadString('\n'); err != nil {
			return err
		}
	}
	reader := newCSV(from, t.separator)
	reader.ReuseRecord = true
	for {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if parse, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w: put the cell in quotes, and double each quote inside it", parse.StartLine+t.headerLine-1, parse.Err)
		}
		if err != nil {
			return err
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
		if errors.Is(err, errStop) {
			return nil
		}
		if err != nil {
			line, _ := reader.FieldPos(0)
			return fmt.Errorf("line %d: %w", line+t.headerLine-1, err)
		}
	}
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
	if cell != "" && cell[0] >= '0' && cell[0] <= '9' {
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
