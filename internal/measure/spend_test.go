package measure_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/athena"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/capacitymanager"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// pricedBill is two generated days of every kind of charge. Its last column says which a Savings Plan could cover,
// so that the expected sums owe nothing to how the product tells them apart.
func pricedBill(end time.Time) string {
	type charge struct {
		lineType, product, kind string
		// billed is the share of the On-Demand price in the unblended cost.
		billed     float64
		isEligible bool
	}
	charges := []charge{
		{"Usage", "AmazonEC2", "BoxUsage", 1, true},
		{"Usage", "AmazonEC2", "DedicatedUsage", 1, true},
		{"SavingsPlanCoveredUsage", "AmazonEC2", "BoxUsage", 1, true},
		{"SavingsPlanNegation", "AmazonEC2", "BoxUsage", -1, false},
		{"SavingsPlanRecurringFee", "ComputeSavingsPlans", "ComputeSP", 0.7, false},
		{"DiscountedUsage", "AmazonEC2", "BoxUsage", 0, false},
		{"RIFee", "AmazonEC2", "HeavyUsage", 0.6, false},
		{"Usage", "AmazonEC2", "SpotUsage", 0.3, false},
		{"Usage", "AmazonEC2", "UnusedBox", 1, false},
		{"SavingsPlanCoveredUsage", "AmazonEC2", "UnusedBox", 1, false},
		{"Usage", "AmazonEC2", "Reservation", 0, false},
		{"Usage", "AmazonEC2", "BoxUsage", 0, false},
		{"Fee", "AmazonEC2", "CapacityBlockFee", 20, false},
		{"Usage", "AmazonEC2", "EBSOptimized", 0.01, false},
		{"Usage", "AmazonRDS", "InstanceUsage", 1, false},
		{"Credit", "AmazonEC2", "BoxUsage", -0.5, false},
		{"Tax", "AmazonEC2", "BoxUsage", 0.2, false},
	}
	random := rand.New(rand.NewPCG(17, 0))
	var bill strings.Builder
	bill.WriteString("billing_period,line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type," +
		"line_item_product_code,line_item_usage_type,line_item_availability_zone,line_item_usage_account_id," +
		"line_item_resource_id,line_item_usage_amount,line_item_unblended_cost,pricing_public_on_demand_cost,eligible\n")
	for start := end.AddDate(0, 0, -2); start.Before(end); start = start.Add(time.Hour) {
		for p, pool := range []struct {
			prefix, instanceType, zone string
			rate                       float64
		}{
			{"", "p5.48xlarge", "us-east-1a", 55.04}, {"", "m5.large", "us-east-1b", 0.096},
			{"USW2-", "p5.48xlarge", "us-west-2a", 55.04}, {"LAX1-", "g5.xlarge", "us-west-2-lax-1a", 1.207},
		} {
			for c, line := range charges {
				hours := float64(1+random.IntN(8)) / 8
				fmt.Fprintf(&bill, "%s,%s,%s,%s,%s,%s%s:%s,%s,%s,i-%d-%d,%v,%.8f,%.8f,%v\n",
					start.Format("2006-01"), start.Format(time.DateTime), start.Add(time.Hour).Format(time.DateTime),
					line.lineType, line.product, pool.prefix, line.kind, pool.instanceType, pool.zone, testenv.Production,
					p, c, hours, hours*pool.rate*line.billed, hours*pool.rate, line.isEligible)
			}
		}
	}
	return bill.String()
}

// asFOCUS has the same charges, with a covered line billed at 0 and no negation.
const asFOCUS = `SELECT line_item_usage_start_date AS ChargePeriodStart, line_item_usage_end_date AS ChargePeriodEnd,
	CASE WHEN line_item_line_item_type LIKE '%Usage' THEN 'Usage' ELSE 'Purchase' END AS ChargeCategory,
	'per ' || replace(line_item_usage_type, 'EBSOptimized:', '175 Mbps per ') || ' Hour' AS ChargeDescription,
	line_item_product_code AS ServiceName, line_item_availability_zone AS AvailabilityZone,
	line_item_resource_id AS ResourceId, line_item_usage_amount AS ConsumedQuantity, 'Hours' AS ConsumedUnit,
	if(line_item_line_item_type = 'Usage', line_item_unblended_cost, 0) AS BilledCost,
	pricing_public_on_demand_cost AS ListCost,
	CASE line_item_line_item_type WHEN 'SavingsPlanCoveredUsage' THEN 'Spend' WHEN 'DiscountedUsage' THEN 'Usage' END
		AS CommitmentDiscountCategory
	FROM billing.cur WHERE line_item_line_item_type <> 'SavingsPlanNegation'`

func TestSpendIsWhatAnIndependentSumGives(t *testing.T) {
	window := usage.Window{Days: 2, End: time.Now().UTC().Truncate(testenv.Day).AddDate(0, 0, -7)}
	bill := pricedBill(window.End)
	cloud, engine := testenv.NewCloud(t, 1), duckDB(t, bill)
	cloud.UseSQL(engine)
	focus := filepath.Join(t.TempDir(), "focus.parquet")
	if _, err := engine(fmt.Sprintf("COPY (%s) TO '%s'", asFOCUS, focus)); err != nil {
		t.Fatal(err)
	}
	legacy := strings.NewReplacer("line_item_", "lineItem/", "pricing_", "pricing/").Replace
	legacyBill := strings.Replace(legacy(bill), "lineItem/lineItem/type", "lineItem/LineItemType", 1)
	sources := map[string]measure.Choice{
		"CUR, twice": {File: &file.Spec{Path: written(t, "cur.csv", bill+bill)}},
		"legacy CUR": {File: &file.Spec{Path: written(t, "legacy.csv", legacyBill)}},
		"FOCUS":      {File: &file.Spec{Path: focus}},
		"Athena":     {Athena: &athena.Spec{Database: "billing", Table: "cur"}},
	}
	for narrowed, pool := range map[string]usage.Pool{
		"true": {},
		"line_item_availability_zone = 'us-west-2a'": {Region: "us-west-2"},
		"line_item_usage_type LIKE '%p5.48xlarge'":   {InstanceTypes: []string{"p5.48xlarge"}},
	} {
		pool.Unit = catalog.HourlySpend
		rows, err := engine("SELECT sum(pricing_public_on_demand_cost) FROM billing.cur WHERE eligible AND " + narrowed +
			" GROUP BY line_item_usage_start_date ORDER BY line_item_usage_start_date")
		if err != nil {
			t.Fatal(err)
		}
		isClose := func(got float64, row []string) bool {
			want, _ := strconv.ParseFloat(row[0], 64)
			return math.Abs(got-want) < 1e-5
		}
		for name, source := range sources {
			m, err := measure.Floor(t.Context(), cloud.Access(), source, pool, window)
			history, _ := usage.DecodeHistory(m.EncodedHistory)
			if err != nil || history.Unit != "hourly_spend" || !slices.EqualFunc(history.Means(), rows[1:], isClose) {
				t.Errorf("%s where %s: got %v, %v; want %v", name, narrowed, history.Means(), err, rows[1:])
			}
		}
	}
}

func TestSpendOfTheFOCUSSample(t *testing.T) {
	path := testenv.Shared(t, "traces", "formats", "focus-1.0-ec2.csv")
	rows, err := duckDB(t, "billing_period,line_item_usage_account_id\n")(fmt.Sprintf(
		"SELECT sum(ListCost) FROM '%s' WHERE ChargeDescription LIKE '%%On Demand Linux%%'", path))
	if err != nil {
		t.Fatal(err)
	}
	want, _ := strconv.ParseFloat(rows[1][0], 64)
	m, err := measure.Floor(t.Context(), testenv.NewCloud(t, 1).Access(), measure.Choice{File: &file.Spec{Path: path}},
		usage.Pool{Unit: catalog.HourlySpend}, usage.Window{Days: 90})
	total := 0.0
	for _, dollars := range m.History.Means() {
		total += dollars
	}
	if err != nil || math.Abs(total-want) > 1e-4 {
		t.Errorf("got %v, %v; want %v", total, err, want)
	}
}

func TestSpendFromOtherSources(t *testing.T) {
	cloud, window := testenv.NewCloud(t, 1), usage.Window{Days: 2, End: time.Now().UTC().Truncate(testenv.Day).AddDate(0, 0, -7)}
	spend := func(choice measure.Choice) string {
		m, err := measure.Floor(t.Context(), cloud.Access(), choice, usage.Pool{Unit: catalog.HourlySpend}, window)
		return fmt.Sprint(m.Floor > 0, m.Caveats, err)
	}
	cloud.UseSQL(duckDB(t, strings.Replace(pricedBill(window.End), "line_item_product_code", "product", 1)))
	for want, choice := range map[string]measure.Choice{
		"does not say what usage cost":  {CapacityManager: &capacitymanager.Spec{}},
		"no Savings Plan covers Spot":   {Athena: &athena.Spec{Database: "billing", Table: "cur", IncludeSpot: true}},
		"has no line_item_product_code": {Athena: &athena.Spec{Database: "billing", Table: "cur"}},
	} {
		if got := spend(choice); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	m, err := floorOf(t, cloud, measure.Choice{Athena: &athena.Spec{Database: "billing", Table: "cur"}}, window)
	if err != nil || !strings.Contains(fmt.Sprint(m.Caveats), "has no line_item_product_code") {
		t.Errorf("instances: got %q, %v", m.Caveats, err)
	}
}

func TestAthenaMeasuresAllPoolsInOneQuery(t *testing.T) {
	cloud, window := billOfZones(t)
	choice := measure.Choice{Athena: &athena.Spec{Database: "billing", Table: "cur"}}
	pools, err := measure.AllPools(t.Context(), cloud.Access(), choice, usage.Pool{Unit: "gpu"}, window)
	queries := len(cloud.Calls("StartQueryExecution"))
	if err != nil || queries != 1 || len(pools.Each) != 3 || !strings.Contains(fmt.Sprint(pools.Caveats), "Local Zone") {
		t.Fatalf("got %d pools from %d queries, with %q, %v", len(pools.Each), queries, pools.Caveats, err)
	}
	for _, got := range pools.Each {
		pool := usage.Pool{InstanceTypes: got.InstanceTypes, Region: got.Region, Unit: "gpu"}
		alone, err := measure.Floor(t.Context(), cloud.Access(), choice, pool, window)
		if err != nil || got.EncodedHistory != alone.EncodedHistory {
			t.Errorf("%s: got %v, and alone %v, %v", pool.InWords(), got.Floor, alone.Floor, err)
		}
	}
}
