package file

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode"
)

// blockBytes is small enough to stay in a core's cache, with its cells.
const blockBytes = 128 << 10

// unquoted gives the rows that encoding/csv would, for as long as the text has no quote, and then hands over to it.
// It is quicker because it makes one string of many lines, and splits the next block on another core.
type unquoted struct {
	from      text
	separator byte

	// current is nil once the blocks have ended, and rest then gives the rows.
	current *block
	coming  chan *block
	rest    nextRow
	// line is that of the row last given.
	line int
}

// block is whole lines, split into cells.
type block struct {
	cells []string
	// starts has the index of each line's first cell, and then the number of cells.
	starts []int
	// given is how many of the lines have been handed out.
	given int
}

func readUnquoted(from text, separator byte, linesAbove int) nextRow {
	u := &unquoted{
		from:      from,
		separator: separator,
		current:   &block{},
		coming:    make(chan *block, 1),
		line:      linesAbove,
	}
	u.readAhead(&block{})
	return u.next
}

func (u *unquoted) next() ([]string, int, error) {
	for u.current != nil {
		b := u.current
		if b.given+1 >= len(b.starts) {
			u.nextBlock()
			continue
		}
		from, to := b.starts[b.given], b.starts[b.given+1]
		b.given++
		u.line++
		if to > from {
			// The capacity ends with the row, so that padding it cannot overwrite the next.
			return b.cells[from:to:to], u.line, nil
		}
	}
	if u.rest == nil {
		u.rest = readQuoted(u.from, rune(u.separator), u.line)
	}
	return u.rest()
}

// nextBlock waits for the block that was read ahead, and reuses the spent one for the block after that.
func (u *unquoted) nextBlock() {
	spent := u.current
	u.current = <-u.coming
	if u.current != nil {
		u.readAhead(spent)
	}
}

func (u *unquoted) readAhead(into *block) { u.from.ahead.Go(func() { u.coming <- u.read(into) }) }

// read returns nil at the end, and where encoding/csv must take over.
func (u *unquoted) read(into *block) *block {
	lines, err := u.from.Peek(blockBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		u.rest = func() ([]string, int, error) { return nil, 0, err }
		return nil
	}
	lines = lines[:bytes.LastIndexByte(lines, '\n')+1]
	if len(lines) == 0 || bytes.IndexByte(lines, '"') >= 0 {
		return nil
	}
	into.split(string(lines), u.separator)
	// These bytes are in the buffer, so to skip them cannot fail.
	_, _ = u.from.Discard(len(lines))
	return into
}

// split takes text that ends with a line feed.
func (b *block) split(text string, separator byte) {
	cells := b.cells[:0]
	starts := append(b.starts[:0], 0)
	for text != "" {
		end := strings.IndexByte(text, '\n')
		line := strings.TrimSuffix(text[:end], "\r")
		text = text[end+1:]
		for more := line != ""; more; {
			cell := line
			at := strings.IndexByte(line, separator)
			more = at >= 0
			if more {
				cell, line = line[:at], line[at+1:]
			}
			mayStartWithSpace := cell != "" && !isVisibleASCII(cell[0])
			if mayStartWithSpace && separator != '\t' {
				cell = strings.TrimLeftFunc(cell, unicode.IsSpace)
			}
			cells = append(cells, cell)
		}
		starts = append(starts, len(cells))
	}
	*b = block{cells: cells, starts: starts}
}
