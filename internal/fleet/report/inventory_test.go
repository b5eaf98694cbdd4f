package report_test

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

func TestEachFormatOfAnInventory(t *testing.T) {
	for ending, format := range inventoryFormats {
		golden := "testdata/inventory." + ending
		got := []byte(rendered(t, format, sample(t)))
		if *update {
			err := os.WriteFile(golden, got, 0o600)
			if err != nil {
				t.Fatal(err)
			}
		}
		difference := diff.Diff(golden, read(t, golden), "rendered", got)
		if difference != nil {
			t.Errorf("%s", difference)
		}
	}
}
