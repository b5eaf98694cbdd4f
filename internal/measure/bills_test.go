package measure_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/athena"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// generatedBill has the trace as running instances under three kinds of line, beside lines that name the type and are not usage.
func generatedBill(h trace) string {
	var bill strings.Builder
	bill.WriteString("billing_period,line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,line_item_usage_type,line_item_availability_zone,line_item_usage_account_id,line_item_usage_amount,line_item_product_code\n")
	for _, hour := range h.hourly() {
		start, third := time.Unix(int64(hour[0]), 0).UTC(), hour[1]/8/3
		for line, amount := range map[string]float64{
			"Usage,BoxUsage:p5.48xlarge,us-east-1a": third, "DiscountedUsage,BoxUsage:p5.48xlarge,us-east-1b": third, "SavingsPlanCoveredUsage,BoxUsage:p5.48xlarge,us-east-1a": third,
			"SavingsPlanNegation,BoxUsage:p5.48xlarge,us-east-1a": third, "Usage,UnusedBox:p5.48xlarge,us-east-1a": 9, "SavingsPlanCoveredUsage,UnusedBox:p5.48xlarge,us-east-1a": 9,
			"Usage,Reservation:p5.48xlarge,us-east-1a": 40, "Usage,SpotUsage:p5.48xlarge,us-east-1a": 5, "Usage,USW2-BoxUsage:p5.48xlarge,us-west-2a": 7, "Usage,BoxUsage:m5.large,us-east-1a": 3,
		} {
			fmt.Fprintf(&bill, "%s,%s,%s,%s,%s,%v,AmazonEC2\n", start.Format("2006-01"), start.Format(time.DateTime), start.Add(time.Hour).Format(time.DateTime), line, testenv.Production, amount)
		}
	}
	return bill.String()
}

func written(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// duckDB is a real SQL engine, with the bill as the table billing.cur.
func duckDB(t *testing.T, bill string) sandbox.SQLEngine {
	program := testenv.Tool(t, "duckdb")
	setup := fmt.Sprintf("SET autoinstall_known_extensions = false; CREATE SCHEMA billing; CREATE TABLE billing.cur AS "+
		"FROM read_csv('%s', types = {billing_period: 'VARCHAR', line_item_usage_account_id: 'VARCHAR'});", written(t, "cur.csv", bill))
	return func(sql string) ([][]string, error) {
		out, err := exec.Command(program, "-csv", "-nullvalue", "", "-c", setup+sql).CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("%w: %s", err, out)
		}
		return csv.NewReader(bytes.NewReader(out)).ReadAll()
	}
}

func TestABillAsFiles(t *testing.T) {
	h, cloud := helios(t), testenv.NewCloud(t, 1)
	bill := generatedBill(h)
	from := func(path string) measure.Choice { return measure.Choice{File: &file.Spec{Path: path}} }
	h.matches(t, cloud, from(written(t, "twice.csv", bill+bill)), h.leastMean)
	for _, amount := range []string{"DOUBLE", "DECIMAL(30, 9)"} {
		path := filepath.Join(t.TempDir(), "cur.parquet")
		if _, err := duckDB(t, bill)(fmt.Sprintf("COPY (SELECT MAP {'a': 'b'} AS product, * REPLACE (line_item_usage_amount::%s AS line_item_usage_amount) FROM billing.cur) TO '%s'", amount, path)); err != nil {
			t.Fatal(err)
		}
		h.matches(t, cloud, from(path), h.leastMean)
	}
}

func TestAthena(t *testing.T) {
	h, cloud := helios(t), pagedCloud(t)
	engine, scans := duckDB(t, generatedBill(h)), 0
	cloud.UseSQL(func(sql string) ([][]string, error) { scans++; return engine(sql) })
	table := func(name string, accounts ...string) measure.Choice {
		return measure.Choice{Athena: &athena.Spec{Database: "billing", Table: name, AccountIDs: accounts}}
	}
	h.matches(t, cloud, table("cur", testenv.Production), h.leastMean)
	if h.matches(t, cloud, table("cur", testenv.Production), h.leastMean); scans != 1 {
		t.Errorf("scanned %d times", scans)
	}
	h.window.Days = 90
	h.matches(t, cloud, table("cur"), h.leastMean)
	refuses(t, cloud, table("cur", "') OR ('1' = '1"), h.window, "no line bills")
	refuses(t, cloud, table(`cur" --`), h.window, "not a database or table name")
	refuses(t, cloud, table("absent"), h.window, "the query failed")

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	cloud.Intercept(func(sandbox.Call) sandbox.FaultKind { interrupt(); return "" })
	if _, err := measure.Floor(ctx, cloud.Access(), table("cur"), h100, h.window); err == nil || len(cloud.Calls("StopQueryExecution")) != 1 {
		t.Errorf("an interrupt gave %v after %v", err, cloud.Calls("StopQueryExecution"))
	}
}
