package guides_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// billAsTable makes the table billing.cur from a bill whose times are Unix seconds.
const billAsTable = `SET autoinstall_known_extensions = false; CREATE SCHEMA billing;
CREATE TABLE billing.cur AS SELECT *, strftime(line_item_usage_start_date, '%%Y-%%m') AS billing_period FROM (
	SELECT * REPLACE (
		epoch_ms(1000 * line_item_usage_start_date) AS line_item_usage_start_date,
		epoch_ms(1000 * line_item_usage_end_date) AS line_item_usage_end_date
	) FROM read_csv('%s'));`

// The sandbox that a page starts has no SQL engine, so this one is given DuckDB.
func TestTheAthenaCommandOfTheGuide(t *testing.T) {
	t.Parallel()
	duckDB := testenv.Tool(t, "duckdb")
	s := newShell(t, t.TempDir())
	s.write(filepath.Join(s.dir, "cur.csv"), s.run(testenv.Contents(t, "testdata", "bill.sh")))
	table := fmt.Sprintf(billAsTable, filepath.Join(s.dir, "cur.csv"))
	cloud := testenv.NewCloud(t, 1)
	cloud.UseSQL(func(sql string) ([][]string, error) {
		out, err := exec.Command(duckDB, "-csv", "-nullvalue", "", "-c", table+sql).CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("%w: %s", err, out)
		}
		return csv.NewReader(bytes.NewReader(out)).ReadAll()
	})
	s.env = append(s.env, cloud.Env()...)

	snippets := readPage(t, "sources", "sources.md", "templates/guides/sources.md.tmpl").snippets()
	at := slices.IndexFunc(snippets, func(s snippet) bool { return s.words["tested-by"] == t.Name() })
	if at < 0 {
		t.Fatal("the guide leaves no snippet to this test")
	}
	if out := s.run(snippets[at].text); !strings.Contains(out, "32 GPUs (4 x p4d.24xlarge)") {
		t.Errorf("the command printed:\n%s", out)
	}
}
