package file

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

const (
	maxTitleRows = 100
	// separators are in order of preference, since a comma also appears inside numbers and titles.
	separators = ";\t|,"
	// statusBytes is how far down the CloudWatch console's title rows reach.
	statusBytes = 4096
)

// The CloudWatch console says in a title row when it gave only part of the data.
var incompleteExport = regexp.MustCompile(`(?m)^"?StatusCode"?,.*(PartialData|InternalError|Forbidden)`)

// consoleLabels is the title row in which it names each metric's statistic.
var consoleLabels = regexp.MustCompile(`(?m)^"?Full label"?[,;].*`)

func delimitedTable(from source, head []byte) (table, error) {
	t, err := findTable(head)
	if err != nil {
		return table{}, err
	}
	if t.unitsLine > 0 {
		return table{}, fmt.Errorf("lines %d and %d both look like a header, as with a row of units: "+
			"keep one row of names, and put any unit in its column's name", t.headerLine, t.unitsLine)
	}
	t.fullLabels = string(consoleLabels.Find(head[:min(len(head), statusBytes)]))
	t.placeName = "line"
	t.previewIsWhole = len(head) < headBytes && len(t.preview) < previewRows
	t.scan = func(_ sieve, visit visitRow) error { return t.scanDelimited(from, visit) }
	return t, nil
}

func checkIsText(head []byte) error {
	status := incompleteExport.FindSubmatch(head[:min(len(head), statusBytes)])
	switch {
	case status != nil:
		return fmt.Errorf("CloudWatch marked this export %s: export it again", status[1])
	case len(bytes.TrimSpace(head)) == 0:
		return errors.New("the file is empty")
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return errors.New("this is a workbook or a zip archive: save the sheet as CSV, or unpack it")
	case bytes.IndexByte(head, 0) >= 0:
		return errors.New("this is not text in UTF-8, or in UTF-16 with a byte-order mark: save it as CSV in UTF-8")
	}
	return nil
}

// findTable tries each separator, and keeps the one under which most cells fit a header.
func findTable(head []byte) (table, error) {
	endsMidLine := len(head) == headBytes
	if endsMidLine {
		head = head[:bytes.LastIndexByte(head, '\n')+1]
	}
	var best table
	// Quotes are the cause only if they are wrong under every separator.
	var badQuotes error
	quotesFit := false
	for _, separator := range separators {
		if !bytes.ContainsRune(head, separator) {
			continue
		}
		candidate, err := splitHead(string(head), separator)
		badQuotes, quotesFit = err, quotesFit || err == nil
		if candidate.cellsThatFit() > best.cellsThatFit() {
			best = candidate
		}
	}
	if best.header == nil && badQuotes != nil && !quotesFit {
		return table{}, badQuotes
	}
	if best.header == nil {
		return table{}, errors.New("found no header with rows of times and numbers under it: " +
			"the file needs a header such as time,gpus or start,end,gpus, " +
			"with commas, semicolons, tabs or bars between the columns")
	}
	return best, nil
}

func (t table) cellsThatFit() int {
	cells := 0
	for _, row := range t.preview {
		if len(row) >= 2 && len(withoutPadding(row)) <= len(t.header) {
			cells += min(len(row), len(t.header))
		}
	}
	return cells
}

// splitHead takes as the header the last row of names before the data begins, so that titles are passed over.
// A title may have a stray quote, so a line with bad quotes is passed over too, and the first is reported.
func splitHead(head string, separator rune) (t table, badQuotes error) {
	t.separator = separator
	text := splitter{text: head, line: 1, separator: byte(separator)}
	for titles := 0; text.text != "" && len(t.preview) < previewRows && titles < maxTitleRows; {
		line := text.line
		row, err := text.appendRow(nil)
		trim(row)
		if err != nil || len(t.preview) == 0 && len(withoutPadding(row)) > 0 {
			titles++
		}
		if err != nil {
			badQuotes = cmp.Or(badQuotes, err)
			continue
		}
		// A title can hold two dates, so one row of data does not settle the header.
		headerSettled := len(t.preview) > 1
		switch {
		case t.isFiller(row):
		case headerSettled:
			t.preview = append(t.preview, row)
		case t.hasUnitsIn(row):
			t.unitsLine = line
		case t.couldBeHeader(row):
			t.unitsLine = 0
			t.header = withoutPadding(row)
			t.headerLine = line
			t.preview = nil
		case t.couldBeData(row):
			t.preview = append(t.preview, row)
		}
	}
	return t, badQuotes
}

func (t table) couldBeHeader(row []string) bool {
	kinds := countKinds(row)
	if kinds.times > 0 || kinds.names == 0 || kinds.names+kinds.numbers < 2 {
		return false
	}
	// Columns can be named by number. Such a row replaces another header only if it names a time.
	return kinds.numbers == 0 || t.header == nil || slices.ContainsFunc(row, isTimeName)
}

// hasUnitsIn is true of a second row of names, such as "UTC,count", under a header that has named its times.
func (t table) hasUnitsIn(row []string) bool {
	kinds := countKinds(row)
	fitsUnderHeader := len(t.preview) == 0 && len(row) == len(t.header) && kinds.times+kinds.numbers == 0
	return fitsUnderHeader && slices.ContainsFunc(t.header, isTimeName) && !slices.ContainsFunc(row, isTimeName)
}

func (t table) couldBeData(row []string) bool {
	if t.header == nil {
		return false
	}
	kinds := countKinds(row)
	return len(t.preview) > 0 || kinds.times+kinds.numbers > 0
}
