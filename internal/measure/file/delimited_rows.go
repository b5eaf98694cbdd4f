package file

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
)

// blockBytes is small enough to stay in a core's cache, with its cells.
const blockBytes = 128 << 10

var (
	lineFeed = []byte{'\n'}
	quote    = []byte{'"'}
)

// scanDelimited cuts the text into blocks of whole rows, and has encoding/csv read each block on a core of its own.
func (t table) scanDelimited(from source, visit visitRow) error {
	return from.read(func(content *bufio.Reader) error {
		titleLines := t.headerLine - 1
		for range titleLines {
			_, err := content.ReadString('\n')
			if err != nil {
				return err
			}
		}
		return runInOrder(from.ctx, t.blockTasks(content, titleLines), tasksAhead(), visit)
	})
}

func (t table) blockTasks(content io.Reader, linesAbove int) iter.Seq[task] {
	return func(yield func(task) bool) {
		var rest []byte
		for {
			block := slices.Grow(slices.Clone(rest), blockBytes)
			read, err := io.ReadFull(content, block[len(rest):len(rest)+blockBytes])
			block = block[:len(rest)+read]
			atEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
			if err != nil && !atEnd {
				yield(func(func(*batch) error) error { return err })
				return
			}
			whole := wholeRows(block)
			// A row this long has a quote that never closes, and encoding/csv will say where.
			neverEnds := whole == 0 && len(block) > 2*MaxLineBytes
			if atEnd || neverEnds {
				whole = len(block)
			}
			if !yield(t.splitBlock(block[:whole], linesAbove)) || atEnd {
				return
			}
			linesAbove += bytes.Count(block[:whole], lineFeed)
			rest = block[whole:]
		}
	}
}

// wholeRows is the length up to the last line feed that is outside quotes. That is where the quotes so far are even.
func wholeRows(block []byte) int {
	end := len(block)
	quotes := bytes.Count(block, quote)
	for {
		feed := bytes.LastIndexByte(block[:end], '\n')
		quotes -= bytes.Count(block[feed+1:end], quote)
		if feed < 0 || quotes%2 == 0 {
			return feed + 1
		}
		end = feed
	}
}

func (t table) splitBlock(block []byte, linesAbove int) task {
	return func(give func(*batch) error) error {
		rows := newBatch()
		reader := newCSV(bytes.NewReader(block), t.separator)
		reader.ReuseRecord = true
		for {
			row, err := reader.Read()
			if err != nil {
				// The rows above a fault come first, since one of them may have an earlier fault.
				return errors.Join(give(rows), explainCSVError(err, linesAbove))
			}
			trim(row)
			if !t.isFiller(row) {
				line, _ := reader.FieldPos(0)
				rows.cells = append(rows.cells, row...)
				rows.endRow(linesAbove + line)
			}
		}
	}
}

func newCSV(from io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(from)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// explainCSVError is nil at the end of the text.
func explainCSVError(err error, linesAbove int) error {
	badQuotes, isParseError := errors.AsType[*csv.ParseError](err)
	if isParseError {
		return fmt.Errorf("line %d: %w: put the cell in quotes, and double each quote inside it",
			badQuotes.StartLine+linesAbove, badQuotes.Err)
	}
	return ignoring(io.EOF, err)
}
