package report_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// testdata/audit.json is an audit of the sandbox's troubled scenario, with some calls denied.
func TestEachFormatOfAnAudit(t *testing.T) {
	var audit fleet.AuditReport
	err := json.Unmarshal(read(t, "testdata/audit.json"), &audit)
	if err != nil {
		t.Fatal(err)
	}
	audit.AddUp()
	for golden, render := range map[string]func(io.Writer, fleet.AuditReport) error{
		"testdata/audit.txt":  report.AuditTable,
		"testdata/audit.md":   report.AuditMarkdown,
		"testdata/audit.json": indentedJSON,
	} {
		var got bytes.Buffer
		err := render(&got, audit)
		if err == nil && *update {
			err = os.WriteFile(golden, got.Bytes(), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		difference := diff.Diff(golden, read(t, golden), "rendered", got.Bytes())
		if difference != nil {
			t.Errorf("%s", difference)
		}
	}
}

func indentedJSON(w io.Writer, audit fleet.AuditReport) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(audit)
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestOneKindOfFindingDoesNotBuryAnother(t *testing.T) {
	var region fleet.RegionAudit
	for dollars := range 12 {
		volume := survey.Finding{Kind: "unattached_volume", Resource: fmt.Sprintf("vol-%02d", dollars)}
		region.Waste.Add(volume.WithCost(float64(dollars), nil))
	}
	region.Waste.Add(survey.Finding{Kind: "storage_ratio"})
	var out strings.Builder
	err := report.AuditTable(&out, fleet.AuditReport{Regions: []fleet.RegionAudit{region}})
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"vol-11  ": true, "vol-02  ": true, "vol-01  ": false, "storage_ratio": true, "2 others": true,
	} {
		if strings.Contains(out.String(), text) != want {
			t.Errorf("%q is shown: want %v in\n%s", text, want, &out)
		}
	}
}
