package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

func TestAFloorOfSpendPoolsEveryTypeAndRegion(t *testing.T) {
	a := newAcceptance(t)
	path := filepath.Join(t.TempDir(), "cur.csv")
	bill := "line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,line_item_usage_type," +
		"line_item_availability_zone,line_item_usage_amount,line_item_unblended_cost\n" +
		"2026-03-01T00:00:00Z,2026-03-01T01:00:00Z,Usage,BoxUsage:p5.48xlarge,us-east-1a,1,55\n" +
		"2026-03-01T00:00:00Z,2026-03-01T01:00:00Z,Usage,USW2-BoxUsage:g5.xlarge,us-west-2a,5,5\n"
	if err := os.WriteFile(path, []byte(bill), 0o600); err != nil {
		t.Fatal(err)
	}
	floor := func(name string, arguments ...string) string {
		return hcl(fmt.Sprintf(`data "capacity_floor" %q`, name), append(arguments, fmt.Sprintf("file = { path = %q }", path))...)
	}
	const spend = `unit = "hourly_spend"`
	a.run(
		resource.TestStep{Config: floor("gpus", `unit = "gpu"`), ExpectError: saying("set instance_types")},
		resource.TestStep{
			Config: floor("all", spend) + floor("west", spend, `region = "us-west-2"`) +
				floor("p5", spend, `instance_types = ["p5.48xlarge"]`) +
				hcl(`data "capacity_break_even" "plan"`, "on_demand_rate = 1", "committed_rate = 0.7", "history = data.capacity_floor.all.history"),
			Check: all(
				has("data.capacity_floor.all", "floor", "60", "region", ""),
				has("data.capacity_floor.west", "floor", "5"),
				has("data.capacity_floor.p5", "floor", "55"),
				has("data.capacity_break_even.plan", "recommended_quantity", "60"),
			),
		},
	)
}
