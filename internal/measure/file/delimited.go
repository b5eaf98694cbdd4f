package file

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
)

const maxTitleRows = 100

// The CloudWatch console says in a title row when it gave only part of the data.
var incompleteExport = regexp.MustCompile(`(?m)^"?StatusCode"?,.*(PartialData|InternalError|Forbidden)`)

func delimitedTable(content text, head []byte) (table, error) {
	if status := incompleteExport.FindSubmatch(head[:min(len(head), 4096)]); status != nil {
		return table{}, fmt.Errorf("CloudWatch marked this export %s: export it again", status[1])
	}
	t, err := findTable(head)
	for i := 1; i < t.headerLine && err == nil; i++ {
		_, err = content.ReadString('\n')
	}
	if err != nil {
		return t, err
	}
	t.placeName = "line"
	t.next = readUnquoted(content, byte(t.separator), t.headerLine-1)
	return t, nil
}

func readQuoted(from io.Reader, separator rune, above int) nextRow {
	reader := newCSV(from, separator)
	reader.ReuseRecord = true
	return func() ([]string, int, error) {
		row, err := reader.Read()
		if err == nil {
			line, _ := reader.FieldPos(0)
			return row, line + above, nil
		}
		if parse, ok := errors.AsType[*csv.ParseError](err); ok {
			err = fmt.Errorf("line %d: %w: put the cell in quotes, and double each quote inside it", parse.StartLine+above, parse.Err)
		}
		return nil, 0, err
	}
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
