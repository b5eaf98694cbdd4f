package file

import (
	"bufio"
	"bytes"
	"errors"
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

// scanDelimited cuts the text into blocks of whole rows, and splits each block on a core of its own.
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
		var block []byte
		for {
			block = slices.Grow(block, blockBytes)
			read, err := io.ReadFull(content, block[len(block):len(block)+blockBytes])
			block = block[:len(block)+read]
			atEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
			if err != nil && !atEnd {
				yield(func(func(*batch) error) error { return err })
				return
			}
			whole := wholeRows(block)
			// A row this long has a quote that never closes, and the splitter will say where.
			neverEnds := whole == 0 && len(block) > 2*MaxLineBytes
			if atEnd || neverEnds {
				whole = len(block)
			}
			if !yield(t.splitBlock(string(block[:whole]), linesAbove)) || atEnd {
				return
			}
			linesAbove += bytes.Count(block[:whole], lineFeed)
			block = append(block[:0], block[whole:]...)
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

func (t table) splitBlock(block string, linesAbove int) task {
	return func(give func(*batch) error) error {
		rows := newBatch()
		text := splitter{text: block, line: linesAbove + 1, separator: byte(t.separator)}
		for text.text != "" {
			line, rowStart := text.line, len(rows.cells)
			cells, err := text.appendRow(rows.cells)
			if err != nil {
				// The rows above a fault come first, since one of them may have an earlier fault.
				return errors.Join(give(rows), err)
			}
			trim(cells[rowStart:])
			if !t.isFiller(cells[rowStart:]) {
				rows.cells = cells
				rows.endRow(line)
			}
		}
		return give(rows)
	}
}
