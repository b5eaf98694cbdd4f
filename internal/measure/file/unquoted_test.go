package file

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func drain(next nextRow) (rows []string) {
	for {
		row, line, err := next()
		if rows = append(rows, fmt.Sprintf("%q %d %v", row, line, err)); err != nil {
			return rows
		}
	}
}

func TestTheQuickReaderGivesWhatEncodingCSVDoes(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "12", ",", ";", "\t", " ", "\u00a0", "\u2003", "é", "\xff", "\n", "\n", "\r\n", "\r"})
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		content := strings.Join(rapid.SliceOfN(pieces, 1, 40).Draw(t, "text"), "")
		if rapid.IntRange(0, 9).Draw(t, "long") == 0 {
			content = strings.Repeat(content, 2*blockBytes/len(content))
		}
		content += rapid.SampledFrom([]string{"", "\n", "\n\"a\nb\"\nc\n", "\na\"b\n"}).Draw(t, "end")
		quick := text{Reader: bufio.NewReaderSize(strings.NewReader(content), headBytes), ahead: new(sync.WaitGroup)}
		got := drain(readUnquoted(quick, byte(separator), 3))
		if want := drain(readQuoted(strings.NewReader(content), separator, 3)); !slices.Equal(got, want) {
			t.Fatalf("got %.300s, want %.300s", strings.Join(got, " "), strings.Join(want, " "))
		}
	})
}

func TestASmallCountIsWhatTheLongWayReads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`[0-9]{0,8}[./:,]?`).Draw(t, "cell")
		long := formula{{columns: []int{0}, scale: 1}}
		want, found, err := long.evaluate(&table{header: []string{"gpus"}}, []string{cell}, &numbers{})
		if got, ok := smallCount(cell); ok && (float64(got) != want || !found || err != nil) {
			t.Fatalf("got %v, want %v (%v)", got, want, err)
		}
	})
}
