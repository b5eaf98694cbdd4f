package file

import (
	"errors"
	"fmt"
	"strings"
)

var (
	errStrayQuote = errors.New("a cell has a quote in its middle")
	errOpenQuote  = errors.New("a quote is never closed")
)

// splitter is the one reader of CSV. It follows RFC 4180, and a test holds it to what encoding/csv gives.
// That package copies every row, and so takes longer than all the rest of a reading. These cells are parts of the text.
type splitter struct {
	// text is what is left to read, and line is the number of its first line.
	text      string
	line      int
	separator byte
}

// appendRow leaves the cells untrimmed. After a fault, it goes on from the line below the row's first.
func (s *splitter) appendRow(cells []string) ([]string, error) {
	text, lines := s.text, 1
	for {
		end := s.plainLength(text)
		cell, rest := text[:end], text[end:]
		if startsWithQuote(rest) {
			var feeds int
			var err error
			cell, rest, feeds, err = s.quotedCell(cell, rest[1:])
			if err != nil {
				return cells, s.fault(err)
			}
			lines += feeds
		}
		cells = append(cells, cell)
		if rest == "" || rest[0] == '\n' {
			s.text = strings.TrimPrefix(rest, "\n")
			s.line += lines
			return cells, nil
		}
		text = rest[1:]
	}
}

// plainLength is how much of a text comes before a separator, a line feed or a quote.
func (s *splitter) plainLength(text string) int {
	separator := s.separator
	for i := range len(text) {
		if text[i] == separator || text[i] == '\n' || text[i] == '"' {
			return i
		}
	}
	return len(text)
}

// quotedCell is given what stands before and after an opening quote. It counts the line feeds inside the quotes.
func (s *splitter) quotedCell(before, text string) (cell, rest string, feeds int, err error) {
	if !isBlank(before) {
		return "", "", 0, errStrayQuote
	}
	end, hasQuotes := 0, false
	for ; ; end++ {
		end += s.plainLength(text[end:])
		if end == len(text) {
			return "", "", 0, errOpenQuote
		}
		if text[end] == '\n' {
			feeds++
		}
		if text[end] != '"' {
			continue
		}
		if !startsWithQuote(text[end+1:]) {
			break
		}
		hasQuotes = true
		end++
	}
	cell, rest = text[:end], text[end+1:]
	if hasQuotes {
		cell = strings.ReplaceAll(cell, `""`, `"`)
	}
	afterLength := s.plainLength(rest)
	after, rest := rest[:afterLength], rest[afterLength:]
	if !isBlank(after) || startsWithQuote(rest) {
		return "", "", 0, errStrayQuote
	}
	return cell, rest, feeds, nil
}

func startsWithQuote(text string) bool { return text != "" && text[0] == '"' }

func isBlank(text string) bool { return text == "" || strings.Trim(text, blanks) == "" }

func (s *splitter) fault(cause error) error {
	err := fmt.Errorf("line %d: %w: put the cell in quotes, and double each quote inside it", s.line, cause)
	_, s.text, _ = strings.Cut(s.text, "\n")
	s.line++
	return err
}
