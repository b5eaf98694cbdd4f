package report_test

import (
	"bytes"
	"encoding/json"
	"io"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

type inventoryFormat func(io.Writer, inventory.Inventory) error

// inventoryFormats is keyed by the ending of the expected output's name.
var inventoryFormats = map[string]inventoryFormat{
	"txt":  report.InventoryTable,
	"csv":  report.InventoryCSV,
	"md":   report.InventoryMarkdown,
	"html": report.InventoryHTML,
	"prom": report.InventoryPrometheus,
}

// sample is made up. It has every kind of holding, and an account that could not be reached.
func sample(t *testing.T) inventory.Inventory {
	t.Helper()
	var inv inventory.Inventory
	err := json.Unmarshal(read(t, "testdata/inventory.json"), &inv)
	if err != nil {
		t.Fatal(err)
	}
	return inv
}

// failer is a test, or one case of a property test.
type failer interface {
	Fatalf(format string, args ...any)
}

func rendered(t failer, format inventoryFormat, inv inventory.Inventory) string {
	var out bytes.Buffer
	err := format(&out, inv)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return out.String()
}
