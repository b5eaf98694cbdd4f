package file

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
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

		commas := table{separator: ',', header: []string{"time", "gpus"}}
		got := rowsOf(t, commas.blockTasks(strings.NewReader(content), 3))
		want := rowsOf(t, slices.Values([]task{commas.splitBlock(content, 3)}))
		if !slices.Equal(got, want) {
			r.Fatalf("got %d rows to %s, want %d to %s", len(got), got[len(got)-1], len(want), want[len(want)-1])
		}
	})
}

func TestTheSplitterGivesWhatEncodingCSVDoes(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "12", "é", "\xff", ",", ",", ";", "\t", "\n", "\r\n", `"`, `""`, `,"`, `",`})
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			content := strings.Join(rapid.SliceOfN(pieces, 1, 12).Draw(t, "text"), "")
			separator := rapid.SampledFrom([]byte(",;\t")).Draw(t, "separator")
			if separator != '\t' {
				// The splitter forgives blanks around quotes, and encoding/csv does not.
				content = strings.ReplaceAll(content, "\t", "x")
			}
			reader := csv.NewReader(strings.NewReader(content))
			reader.Comma, reader.FieldsPerRecord = rune(separator), -1
			text := splitter{text: content, line: 1, separator: separator}
			for text.text != "" {
				if strings.HasPrefix(strings.TrimPrefix(text.text, "\r"), "\n") {
					_, _ = text.appendRow(nil)
					continue
				}
				line := text.line
				got, err := text.appendRow(nil)
				want, wantErr := reader.Read()
				if err != nil && wantErr != nil {
					break
				}
				if err != nil || wantErr != nil {
					t.Fatalf("%q: got %v, want %v", content, err, wantErr)
				}
				wantLine, _ := reader.FieldPos(0)
				withoutReturns := strings.ReplaceAll(fmt.Sprintf("%q", got), `\r`, "")
				if withoutReturns != fmt.Sprintf("%q", want) || line != wantLine {
					t.Fatalf("%q: got %q on line %d, want %q on line %d", content, got, line, want, wantLine)
				}
				if text.text != "" {
					continue
				}
				if _, err := reader.Read(); !errors.Is(err, io.EOF) {
					t.Fatalf("%q: the splitter ended early", content)
				}
			}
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
