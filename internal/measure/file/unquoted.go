package file

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// blockBytes is small enough to stay in a core's cache, with its cells.
const blockBytes = 128 << 10

type nextRow func() (row []string, line int, err error)

// unquoted gives the rows that encoding/csv would, for as long as the text has no quote, and then hands over to it.
// It makes one string of many lines, and reads and splits the next block on another core.
type unquoted struct {
	from      text
	separator byte

	current *block
	coming  chan *block
	taken   int
	line    int
	rest    nextRow
}

// block is whole lines. A line's cells end in cells where ends says.
type block struct {
	cells []string
	ends  []int
}

func readUnquoted(from text, separator byte, above int) nextRow {
	u := &unquoted{from: from, separator: separator, line: above, current: &block{ends: []int{0}}, coming: make(chan *block, 1)}
	u.prepare(&block{})
	return u.next
}

func (u *unquoted) prepare(spare *block) { u.from.ahead.Go(func() { u.coming <- u.read(spare) }) }

// read returns nil at the end, and where encoding/csv must take over.
func (u *unquoted) read(into *block) *block {
	lines, err := u.from.Peek(blockBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		u.rest = func() ([]string, int, error) { return nil, 0, err }
		return nil
	}
	if lines = lines[:bytes.LastIndexByte(lines, '\n')+1]; len(lines) == 0 || bytes.IndexByte(lines, '"') >= 0 {
		return nil
	}
	into.split(string(lines), u.separator)
	_, _ = u.from.Discard(len(lines))
	return into
}

func (u *unquoted) next() ([]string, int, error) {
	for u.current != nil {
		if b := u.current; u.taken+1 < len(b.ends) {
			from, to := b.ends[u.taken], b.ends[u.taken+1]
			if u.taken, u.line = u.taken+1, u.line+1; to > from {
				return b.cells[from:to:to], u.line, nil
			}
			continue
		}
		spare := u.current
		if u.current, u.taken = <-u.coming, 0; u.current != nil {
			u.prepare(spare)
		}
	}
	if u.rest == nil {
		u.rest = readQuoted(u.from, rune(u.separator), u.line)
	}
	return u.rest()
}

func (b *block) split(text string, separator byte) {
	cells, ends := b.cells[:0], append(b.ends[:0], 0)
	for text != "" {
		end := strings.IndexByte(text, '\n')
		line := strings.TrimSuffix(text[:end], "\r")
		text = text[end+1:]
		for more := line != ""; more; {
			cell := line
			at := strings.IndexByte(line, separator)
			if more = at >= 0; more {
				cell, line = line[:at], line[at+1:]
			}
			if cell != "" && (cell[0] <= ' ' || cell[0] >= utf8.RuneSelf) && separator != '\t' {
				cell = strings.TrimLeftFunc(cell, unicode.IsSpace)
			}
			cells = append(cells, cell)
		}
		ends = append(ends, len(cells))
	}
	b.cells, b.ends = cells, ends
}
