package file

import (
	"slices"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
)

const (
	// stretchRows are sifted together, a column at a time.
	stretchRows = 4096
	// spanSlots is far more than the hours of a bill, so that two spans seldom take turns in one slot.
	spanSlots = 1 << 20
)

// groupScan sifts one row group by column, and builds only the rows that the reader needs.
type groupScan struct {
	file      parquetFile
	group     parquet.RowGroup
	rowsAbove int
	sieve     sieve
	// spansSeen has the hashes of spans that some row group has given. To forget one only gives it again.
	spansSeen []atomic.Uint64

	// cursors and inSpan are in the order of the sieve's columns.
	cursors []*pageCursor
	inSpan  []bool
	// turnedAway and spanHashes are by row of the stretch.
	turnedAway [stretchRows]bool
	spanHashes [stretchRows]uint64

	rows      *batch
	rowsBytes int
}

func (g *groupScan) run(give func(*batch) error) (err error) {
	defer recoverFromDamage(&err)
	chunks := g.group.ColumnChunks()
	for _, column := range g.sieve.columns {
		cursor := &pageCursor{column: g.file.columns[column], chunk: chunks[g.file.columns[column].Index()]}
		defer cursor.close()
		g.cursors = append(g.cursors, cursor)
		g.inSpan = append(g.inSpan, slices.Contains(g.sieve.span, column))
	}
	g.rows = newBatch()
	for from, rows := 0, int(g.group.NumRows()); from < rows; {
		to, err := g.sift(from, min(rows, from+stretchRows))
		if err != nil {
			return err
		}
		err = g.build(from, to, give)
		if err != nil {
			return err
		}
		from = to
	}
	return give(g.rows)
}

func (g *groupScan) cursorOf(column int) *pageCursor {
	return g.cursors[slices.Index(g.sieve.columns, column)]
}

// sift tests rows from one on, and hashes their spans. It stops where a page of those columns ends.
func (g *groupScan) sift(from, to int) (end int, err error) {
	if len(g.sieve.tests) == 0 {
		return to, nil
	}
	sifting := slices.Clone(g.sieve.span)
	for _, test := range g.sieve.tests {
		sifting = append(sifting, test.column)
	}
	for _, column := range sifting {
		cursor := g.cursorOf(column)
		err := cursor.reach(from)
		if err != nil {
			return 0, err
		}
		to = min(to, cursor.end)
	}

	clear(g.turnedAway[:])
	for _, test := range g.sieve.tests {
		cursor := g.cursorOf(test.column)
		passes := cursor.verdictsOf(test.passes)
		for i, code := range cursor.codesOf(from, to) {
			g.turnedAway[i] = !passes[code+1] || g.turnedAway[i]
		}
	}
	clear(g.spanHashes[:])
	for _, column := range g.sieve.span {
		cursor := g.cursorOf(column)
		hashes := cursor.valueHashes()
		for i, code := range cursor.codesOf(from, to) {
			g.spanHashes[i] = combine(g.spanHashes[i], hashes[code+1])
		}
	}
	return to, nil
}

func (g *groupScan) build(from, to int, give func(*batch) error) error {
	for i, turnedAway := range g.turnedAway[:to-from] {
		if turnedAway && !g.isNewSpan(g.spanHashes[i]) {
			continue
		}
		err := g.addRow(from+i, turnedAway)
		if err != nil {
			return err
		}
		if g.rowsBytes > 4*blockBytes {
			err = give(g.rows)
			if err != nil {
				return err
			}
			g.rows, g.rowsBytes = newBatch(), 0
		}
	}
	return nil
}

func (g *groupScan) isNewSpan(hash uint64) bool {
	slot := &g.spansSeen[hash%spanSlots]
	if slot.Load() == hash {
		return false
	}
	slot.Store(hash)
	return true
}

func (g *groupScan) addRow(row int, spanOnly bool) error {
	for i, cursor := range g.cursors {
		cell := ""
		if !spanOnly || g.inSpan[i] {
			err := cursor.reach(row)
			if err != nil {
				return err
			}
			cell = cursor.cell(row)
		}
		g.rows.cells = append(g.rows.cells, cell)
		g.rowsBytes += len(cell) + 1
	}
	g.rows.endRow(g.rowsAbove + row + 1)
	return nil
}
