package file

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
)

// cellKinds counts the cells of a row that are not empty.
type cellKinds struct{ names, times, numbers int }

func countKinds(row []string) cellKinds {
	var kinds cellKinds
	for _, cell := range row {
		switch {
		case cell == "":
		case looksLikeTime(cell):
			kinds.times++
		case looksLikeNumber(cell):
			kinds.numbers++
		default:
			kinds.names++
		}
	}
	return kinds
}

// blanks are spaces, and the invisible marks that editors leave.
const blanks = " \t\r\n\u00a0\u2003\u202f\u3000\u200b\ufeff\x1a"

// trim takes blanks from the ends of each cell.
func trim(row []string) {
	for i, cell := range row {
		if cell == "" {
			continue
		}
		// Nearly every cell is clean, and two comparisons cost far less than a call to Trim.
		if !isVisibleASCII(cell[0]) || !isVisibleASCII(cell[len(cell)-1]) {
			row[i] = strings.Trim(cell, blanks)
		}
	}
}

func isVisibleASCII(b byte) bool { return b > ' ' && b <= '~' }

// withoutPadding drops the empty cells at the end of a row.
func withoutPadding(row []string) []string {
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}

func startsWithDigit(cell string) bool { return cell != "" && cell[0] >= '0' && cell[0] <= '9' }

// isGap is true of the ways that exports write "no value".
func isGap(cell string) bool {
	if startsWithDigit(cell) {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "-", "–", "—", "null", "(null)", `\n`, "nil", "none", "unknown", "undefined", "n/a", "#n/a", "na", "nat":
		return true
	}
	return false
}

// cellIn is empty for a gap, and for a column that the table lacks.
func cellIn(row []string, column int) string {
	if column == none || isGap(row[column]) {
		return ""
	}
	return row[column]
}

// isTotal is true of a label or a column's name that stands for the sum of others.
func isTotal(cell string) bool {
	cell = strings.TrimRight(strings.ToLower(cell), ": ")
	isWord := slices.Contains([]string{"all", "sum", "total", "totals", "subtotal", "overall"}, cell)
	startsSo := strings.HasPrefix(cell, "total ") || strings.HasPrefix(cell, "total_") ||
		strings.HasPrefix(cell, "all ")
	endsSo := strings.HasSuffix(cell, " total") || strings.HasSuffix(cell, "_total")
	return isWord || startsSo || endsSo
}

// hashOf is equal for rows that agree in some columns.
func hashOf(row []string, columns []int) uint64 {
	hash := uint64(0)
	for _, column := range columns {
		hash = combine(hash, maphash.String(hashSeed, row[column]))
	}
	return hash
}

var hashSeed = maphash.MakeSeed()

// combine adds one hash to those before it, so that their order matters.
func combine(hashes, next uint64) uint64 {
	const oddMultiplier = 0x9e3779b97f4a7c15
	return bits.RotateLeft64(hashes*oddMultiplier, 31) + next
}

// mostRemembered bounds the cells whose meaning is kept. Ninety days have fewer minutes.
const mostRemembered = 150_000

// remember keeps what a cell means, where that is slow to work out and the cell will come again.
func remember[Meaning bool | int64 | float64 | lineMeaning | writtenTime](
	known map[string]Meaning, cell string, meaning Meaning,
) {
	if len(known) < mostRemembered && len(cell) <= longestName {
		// The cell itself would keep a whole block of the file in memory.
		known[strings.Clone(cell)] = meaning
	}
}
