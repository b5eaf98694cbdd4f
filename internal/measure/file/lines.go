package file

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// titleLinesOf is the lines of a file's head among which its header must be.
func titleLinesOf(head []byte) []string {
	var lines []string
	for line := range bytes.Lines(head) {
		lines = append(lines, strings.TrimRight(string(line), "\r\n"))
		if len(lines) > maxTitleRows {
			break
		}
	}
	return lines
}

// eachLine visits the lines below one line that are not blank.
func (s source) eachLine(below int, visit func(line string, number int) error) error {
	return s.read(func(content *bufio.Reader) error {
		for number := 1; ; number++ {
			line, readErr := content.ReadString('\n')
			if readErr != nil && !errors.Is(readErr, io.EOF) {
				return readErr
			}
			if number > below && strings.TrimSpace(line) != "" {
				err := visit(strings.TrimRight(line, "\r\n"), number)
				if err != nil {
					return err
				}
			}
			if errors.Is(readErr, io.EOF) {
				return nil
			}
		}
	})
}

// visitUnlessFiller hands on a row of text as scan promises it.
func (t table) visitUnlessFiller(visit visitRow, row []string, line int) error {
	trim(row)
	if t.isFiller(row) {
		return nil
	}
	return visit(row, line)
}
