package words

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Width is how many columns of a terminal the text takes.
func Width(text string) int {
	columns := 0
	for _, r := range text {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	kind := width.LookupRune(r).Kind()
	if kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Clip shortens text to so many columns, and ends it with "..." if it did.
func Clip(text string, columns int) string {
	const mark = "..."
	if Width(text) <= columns {
		return text
	}
	head, _ := cutAt(text, columns-len(mark))
	return head + mark
}

// cutAt leaves at least one character in the head, so that a caller's loop ends.
func cutAt(text string, columns int) (head, rest string) {
	taken := 0
	for i, r := range text {
		taken += runeWidth(r)
		if taken > columns && i > 0 {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// Wrap breaks text into lines of at most so many columns. It breaks inside a word only if that fills a line.
func Wrap(text string, columns int) []string {
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(OneLine(text)) {
		fits := Width(line)+1+Width(word) <= columns
		if line != "" && fits {
			line += " " + word
			continue
		}
		if line != "" {
			lines = append(lines, line)
		}
		line, word = cutAt(word, columns)
		for word != "" {
			lines = append(lines, line)
			line, word = cutAt(word, columns)
		}
	}
	return append(lines, line)
}
