package file

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// rowsOf reads tasks to their end, which is an error or nil.
func rowsOf(t *testing.T, tasks func(func(task) bool)) (rows []string) {
	err := runInOrder(t.Context(), tasks, tasksAhead(), func(row []string, line int) error {
		rows = append(rows, fmt.Sprintf("%q %d", row, line))
		return nil
	})
	return append(rows, fmt.Sprint(err))
}

func TestBlocksGiveWhatOneReaderDoes(t *testing.T) {
	cells := rapid.SampledFrom([]string{"", "a", "12", " b ", "é", `"x,y"`, "\"two\nlines\"", `"say ""hi"""`, "\"\n\n\""})
	faults := rapid.SampledFrom([]string{"", "", "a,b", "5\" disk,b\n", "\"open,b\n"})
	rapid.Check(t, func(r *rapid.T) {
		var rows strings.Builder
		for range rapid.IntRange(1, 5).Draw(r, "rows") {
			rows.WriteString(strings.Repeat("long ", 200) + "," + strings.Join(rapid.SliceOfN(cells, 1, 4).Draw(r, "cells"), ","))
			rows.WriteString(rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(r, "ending"))
		}
		blocks := strings.Repeat(rows.String(), 1+3*blockBytes/2/rows.Len())
		content := blocks + faults.Draw(r, "fault") + blocks

		csv := table{separator: ',', header: []string{"time", "gpus"}}
		got := rowsOf(t, csv.blockTasks(strings.NewReader(content), 3))
		want := rowsOf(t, slices.Values([]task{csv.splitBlock([]byte(content), 3)}))
		if !slices.Equal(got, want) {
			r.Fatalf("got %d rows to %s, want %d to %s", len(got), got[len(got)-1], len(want), want[len(want)-1])
		}
	})
}

func TestASmallCountIsWhatTheLongWayReads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`[0-9]{0,8}[./:,]?`).Draw(t, "cell")
		want, found, err := columnFormula(0).evaluate(&table{header: []string{"gpus"}}, []string{cell}, &numbers{})
		if got, ok := smallCount(cell); ok && (float64(got) != want || !found || err != nil) {
			t.Fatalf("got %v, want %v (%v)", got, want, err)
		}
	})
}
