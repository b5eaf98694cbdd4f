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
	pointNumber = regexp.MustCompile(`^[-+]?(\d+|[1-9]\d{0,2}([, ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})?(\.\d*)?([eE][-+]?\d+)?$`)
	commaNumber = regexp.MustCompile(`^[-+]?(\d+|[1-9]\d{0,2}([. ]\d{3})+)?(,\d*)?([eE][-+]?\d+)?$`)
)

// spellings says whether a cell is a number with a decimal point, and whether it is one with a decimal comma.
func spellings(cell string) (point, comma bool) {
	if !strings.ContainsAny(cell, "0123456789") || cell[0] == 'e' || cell[0] == 'E' {
		return false, false
	}
	cell = groupSpaces.Replace(cell)
	return pointNumber.MatchString(cell), commaNumber.MatchString(cell)
}

func looksLikeNumber(cell string) bool {
	point, comma := spellings(cell)
	return point || comma
}

// numbers reads the numbers of one file, which has one decimal separator.
type numbers struct {
	// decimal is empty until a cell settles it.
	decimal string
	// semicolons between columns suggest a decimal comma, so 1.234 is then in doubt.
	semicolons bool
}

func newNumbers(t table, decimal string, columns []int) *numbers {
	n := &numbers{decimal: decimal, semicolons: t.separator == ';'}
	for _, column := range columns {
		for _, cell := range t.cells(column) {
			if n.decimal == "" && strings.ContainsAny(cell, ".,") {
				n.settle(spellings(cell))
			}
		}
	}
	return n
}

func (n *numbers) settle(point, comma bool) {
	if point && !comma {
		n.decimal = "."
	} else if comma && !point {
		n.decimal = ","
	}
}

func (n *numbers) parse(cell string) (float64, error) {
	if value, ok := plainNumber(cell, n.decimal == "." || n.decimal == "" && !n.semicolons); ok {
		return value, nil
	}
	point, comma := spellings(cell)
	if !point && !comma {
		return 0, fmt.Errorf("%q is not a number: write a plain amount with no unit, or leave the cell empty if there is no data", cell)
	}
	if n.decimal == "" {
		n.settle(point, comma)
	}
	if n.decimal == "" && strings.ContainsAny(cell, ".,") {
		return 0, fmt.Errorf(`%q can be read as thousands or as a decimal: set decimal_separator to "." or ","`, cell)
	}
	if n.decimal == "." && !point || n.decimal == "," && !comma {
		return 0, fmt.Errorf("%q does not use the decimal separator %q of the other numbers: write them all one way", cell, n.decimal)
	}
	digits := strings.ReplaceAll(groupSpaces.Replace(cell), " ", "")
	if n.decimal == "," {
		digits = strings.ReplaceAll(strings.ReplaceAll(digits, ".", ""), ",", ".")
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number in range", cell)
	}
	return value, nil
}

// plainNumber is the short way for cells of only digits, and a point where that is in no doubt.
func plainNumber(cell string, allowPoint bool) (float64, bool) {
	for i := range len(cell) {
		if c := cell[i]; (c < '0' || c > '9') && (c != '.' || !allowPoint) {
			return 0, false
		}
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil
}

// smallCount is shorter still, for what most cells are: up to six digits, which is always a valid amount.
func smallCount(cell string) (count int, ok bool) {
	for i := range len(cell) {
		digit := cell[i] - '0'
		if digit > 9 {
			return 0, false
		}
		count = count*10 + int(digit)
	}
	return count, cell != "" && len(cell) <= 6
}
