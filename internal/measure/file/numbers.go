package file

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	// Spaces and apostrophes group thousands in some locales, and never mark decimals.
	groupSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "'", " ", "’", " ")
	// Such as 1234.5, 1,234.5, 1 234.5 and India's 1,23,456.5.
	pointNumber = regexp.MustCompile(
		`^[-+]?(\d+|[1-9]\d{0,2}([, ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})?(\.\d*)?([eE][-+]?\d+)?$`)
	// Such as 1234,5, 1.234,5 and 1 234,5.
	commaNumber = regexp.MustCompile(`^[-+]?(\d+|[1-9]\d{0,2}([. ]\d{3})+)?(,\d*)?([eE][-+]?\d+)?$`)
)

// spelling says with which decimal separators a cell is a number. 1,234 is one with either.
type spelling struct{ point, comma bool }

func spellingOf(cell string) spelling {
	// Every part of the patterns is optional, so they match a lone sign, or an exponent of nothing.
	if !strings.ContainsAny(cell, "0123456789") || cell[0] == 'e' || cell[0] == 'E' {
		return spelling{}
	}
	cell = groupSpaces.Replace(cell)
	return spelling{point: pointNumber.MatchString(cell), comma: commaNumber.MatchString(cell)}
}

func (s spelling) isNumber() bool { return s.point || s.comma }

// separator is empty unless only one fits.
func (s spelling) separator() string {
	switch {
	case s.point && !s.comma:
		return "."
	case s.comma && !s.point:
		return ","
	}
	return ""
}

func looksLikeNumber(cell string) bool { return spellingOf(cell).isNumber() }

// numbers reads the numbers of one file, which has one decimal separator.
type numbers struct {
	// separator is empty until a cell settles it.
	separator string
	// semicolons between columns suggest a decimal comma, so 1.234 is then in doubt.
	semicolons bool
}

func newNumbers(t table, separator string, columns []int) numbers {
	for _, column := range columns {
		for _, cell := range t.cells(column) {
			if separator == "" && strings.ContainsAny(cell, ".,") {
				separator = spellingOf(cell).separator()
			}
		}
	}
	return numbers{separator: separator, semicolons: t.separator == ';'}
}

func (n *numbers) pointMarksDecimals() bool {
	if n.separator == "" {
		return !n.semicolons
	}
	return n.separator == "."
}

func (n *numbers) parse(cell string) (float64, error) {
	value, isPlain := plainNumber(cell, n.pointMarksDecimals())
	if isPlain {
		return value, nil
	}
	spelt := spellingOf(cell)
	if !spelt.isNumber() {
		return 0, fmt.Errorf(
			"%q is not a number: write a plain amount with no unit, or leave the cell empty if there is no data", cell)
	}
	if n.separator == "" {
		n.separator = spelt.separator()
	}
	if n.separator == "" && strings.ContainsAny(cell, ".,") {
		return 0, fmt.Errorf(`%q can be read as thousands or as a decimal: set decimal_separator to "." or ","`, cell)
	}
	if spelt.separator() != "" && spelt.separator() != n.separator {
		return 0, fmt.Errorf(
			"%q does not use the decimal separator %q of the other numbers: write them all one way", cell, n.separator)
	}

	digits := strings.ReplaceAll(groupSpaces.Replace(cell), " ", "")
	if n.separator == "," {
		digits = strings.ReplaceAll(digits, ".", "")
		digits = strings.ReplaceAll(digits, ",", ".")
	} else {
		digits = strings.ReplaceAll(digits, ",", "")
	}
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number in range", cell)
	}
	return value, nil
}

// plainNumber reads a cell of only digits, and a point where that is in no doubt.
func plainNumber(cell string, allowPoint bool) (float64, bool) {
	for i := range len(cell) {
		isDigit := cell[i] >= '0' && cell[i] <= '9'
		isPoint := allowPoint && cell[i] == '.'
		if !isDigit && !isPoint {
			return 0, false
		}
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil
}

// smallCount is the quick way for what most cells are: up to six digits, which is always a valid amount.
func smallCount(cell string) (count int, ok bool) {
	if cell == "" || len(cell) > 6 {
		return 0, false
	}
	for i := range len(cell) {
		if cell[i] < '0' || cell[i] > '9' {
			return 0, false
		}
		count = count*10 + int(cell[i]-'0')
	}
	return count, true
}
