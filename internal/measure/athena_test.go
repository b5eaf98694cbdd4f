package measure_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/athena"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// billOfZones serves a day's bill with another number of instances in each zone.
func billOfZones(t *testing.T) (*testenv.Cloud, usage.Window) {
	window := usage.Window{Days: 1, End: time.Now().UTC().Truncate(testenv.Day).AddDate(0, 0, -7)}
	var bill strings.Builder
	bill.WriteString("billing_period,line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type," +
		"line_item_usage_account_id,line_item_usage_type,line_item_availability_zone,line_item_usage_amount," +
		"line_item_product_code\n")
	for start := window.End.AddDate(0, 0, -1); start.Before(window.End); start = start.Add(time.Hour) {
		for _, line := range []string{
			"BoxUsage:p5.48xlarge,us-east-1a,1", "BoxUsage:p5.48xlarge,us-east-1b,2",
			"ATL2-BoxUsage:p5.48xlarge,us-east-1-atl-2a,4", "USE1-DFW2-BoxUsage:p5.48xlarge,us-east-1-dfw-2a,8",
			"USW2-BoxUsage:p5.48xlarge,us-west-2a,16", "BoxUsage:p4d.24xlarge,us-east-1a,32",
		} {
			fmt.Fprintf(&bill, "%s,%s,%s,Usage,%s,%s,AmazonEC2\n", start.Format("2006-01"),
				start.Format(time.DateTime), start.Add(time.Hour).Format(time.DateTime), testenv.Production, line)
		}
		// EMR bills its fee as BoxUsage too, and it must not count.
		fmt.Fprintf(&bill, "%s,%s,%s,Usage,%s,BoxUsage:p5.48xlarge,us-east-1a,1,ElasticMapReduce\n", start.Format("2006-01"),
			start.Format(time.DateTime), start.Add(time.Hour).Format(time.DateTime), testenv.Production)
	}
	cloud := testenv.NewCloud(t, 1)
	cloud.UseSQL(duckDB(t, bill.String()))
	return cloud, window
}

// The sandbox reuses a result whenever the SQL matches, so this also shows that the SQL differs by pool.
func TestAthenaMeasuresEachPool(t *testing.T) {
	cloud, window := billOfZones(t)
	choice := measure.Choice{Athena: &athena.Spec{Database: "billing", Table: "cur"}}
	for _, test := range []struct {
		instanceType, region, zones string
		// instances is 0 where no line matches.
		instances float64
	}{
		{"p5.48xlarge", "us-east-1", "", 3},
		{"p4d.24xlarge", "us-east-1", "", 32},
		{"p5.48xlarge", "us-west-2", "", 16},
		{"p5.48xlarge", "us-east-1", "us-east-1-atl-2a", 4},
		{"p5.48xlarge", "us-east-1", "us-east-1-dfw-2a", 8},
		{"p5.48xlarge", "us-east-1", "us-east-1a us-east-1-atl-2a", 5},
		{"p5.48xlarge", "us-east-1", "us-west-2a", 0},
		{"p5.48xlarge", "us-east-1", "')OR('1'='1", 0},
	} {
		pool := usage.Pool{
			InstanceTypes: []string{test.instanceType}, Region: test.region, Zones: strings.Fields(test.zones), Unit: "instance",
		}
		m, err := measure.Floor(t.Context(), cloud.Access(), choice, pool, window)
		refused := err != nil && strings.Contains(err.Error(), "no line bills")
		if m.Floor != test.instances || refused != (test.instances == 0) {
			t.Errorf("%+v: got %v, %v", test, m.Floor, err)
		}
	}
}

func TestAthenaInAWorkgroupWithManagedResults(t *testing.T) {
	cloud, window := billOfZones(t)
	spec := athena.Spec{Database: "billing", Table: "cur", Workgroup: sandbox.ManagedWorkgroup}
	m, err := floorOf(t, cloud, measure.Choice{Athena: &spec}, window)
	if err != nil || m.Floor != 24 || !strings.Contains(strings.Join(m.Caveats, " "), "each read is a billed scan") {
		t.Errorf("got %v with %q, %v", m.Floor, m.Caveats, err)
	}
	if m.ReadAs != "CUR 2.0; instance-hours from line_item_usage_amount, of running p5.48xlarge in us-east-1" {
		t.Errorf("read as %q", m.ReadAs)
	}
}
