package provider_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

type level struct {
	C     float64 `json:"c"`
	Share float64 `json:"share"`
}

type referenceCase struct {
	ID, File          string
	Start, End        time.Time
	Floor, Mean, Peak float64
	Hours             float64
	Missing           float64 `json:"missing_hours"`
	AtFloor           float64 `json:"hours_at_floor"`
	Commitments       map[string]struct{ Best, Floor, Mean level }
}

func snowflake(region, kind string) string {
	if kind != "" {
		kind = fmt.Sprintf(`, INSTANCE_TYPE = [%q]`, kind)
	}
	return fmt.Sprintf(`where = { REGION_NUM = [%q]%s }`, region, kind)
}

const pods = `start_column = "scheduled_time", end_column = "deletion_time", time_origin = "2023-01-01T00:00:00Z", value_column = `

var selections = map[string]string{
	"S1": snowflake("1", ""), "S2": snowflake("2", "B"), "S3": snowflake("3", ""), "S4": snowflake("2", "C"), "S5": snowflake("2", "C"),
	"S6": snowflake("2", "A"), "S7": snowflake("2", "A"),
	"H1": `value_column = "all"`, "H2": `value_column = "all"`, "H3": `value_column = "vc6YE"`,
	"P1": "", "P2": "", "P3": `where = { vc = ["ee9e8c"] }`,
	"A1": pods + `"num_gpu * gpu_milli / 1000"`, "A2": pods + `"num_gpu"`, "A3": pods + `"num_gpu * gpu_milli / 1000"`,
}

// results returns the numbers of each data source in a plan, by name.
func results(t *testing.T, planPath string) map[string]map[string]float64 {
	var plan struct {
		State struct {
			Values struct {
				Root struct {
					Resources []struct {
						Name   string
						Values map[string]json.RawMessage
					}
				} `json:"root_module"`
			}
		} `json:"prior_state"`
	}
	readJSON(t, planPath, &plan)
	found := map[string]map[string]float64{}
	for _, resource := range plan.State.Values.Root.Resources {
		found[resource.Name] = map[string]float64{}
		for name, raw := range resource.Values {
			if number := math.NaN(); json.Unmarshal(raw, &number) == nil {
				found[resource.Name][name] = number
			}
		}
	}
	return found
}

func readJSON[T any](t *testing.T, path string, into *T) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestReferenceValuesThroughARealPlan(t *testing.T) {
	t.Parallel()
	traces := filepath.Dir(testenv.Shared(t, "traces", "reference-values.json"))
	var cases []referenceCase
	readJSON(t, filepath.Join(traces, "reference-values.json"), &cases)
	var config strings.Builder
	want := map[string]map[string]float64{}
	for _, c := range cases {
		missing := map[bool]string{true: "skip", false: "zero"}[c.ID == "S5"]
		config.WriteString(hcl(fmt.Sprintf(`data "capacity_floor" %q`, c.ID), `instance_types = ["p5.48xlarge"]`, `region = "us-east-1"`, `unit = "gpu"`,
			fmt.Sprintf("window_days = %v", c.End.Sub(c.Start).Hours()/24), fmt.Sprintf("window_end = %q", c.End.Format(time.RFC3339)),
			fmt.Sprintf("missing_hours = %q", missing), fmt.Sprintf("file = { path = %q, %s }", filepath.Join(traces, c.File), selections[c.ID])))
		want[c.ID] = map[string]float64{"floor": c.Floor, "mean": c.Mean, "peak": c.Peak, "hours": c.Hours, "hours_missing": c.Missing, "hours_at_floor": c.AtFloor}
		for ratio, levels := range c.Commitments {
			quote := func(suffix, quantity string, expected map[string]float64) {
				name := c.ID + "_" + ratio[2:] + suffix
				want[name] = expected
				config.WriteString(hcl(fmt.Sprintf(`data "capacity_break_even" %q`, name), "on_demand_rate = 1", "committed_rate = "+ratio,
					fmt.Sprintf("history = data.capacity_floor.%s.history", c.ID), "quantity = "+quantity))
			}
			quote("", "null", map[string]float64{
				"optimal_quantity": levels.Best.C, "optimal_cost_share": levels.Best.Share, "recommended_quantity": levels.Floor.C, "cost_share": levels.Floor.Share,
			})
			quote("_mean", fmt.Sprint(levels.Mean.C), map[string]float64{"cost_share": levels.Mean.Share})
		}
	}
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	w.Configure(config.String())
	got := results(t, w.PlanJSON())
	for name, figures := range want {
		for figure, expected := range figures {
			if value, found := got[name][figure]; !found || !(math.Abs(value-expected) <= 2e-6) {
				t.Errorf("%s.%s is %v, want %v", name, figure, value, expected)
			}
		}
	}
	if len(cases) != len(selections) {
		t.Errorf("checked %d cases of %d", len(cases), len(selections))
	}
}

func TestRemoteFloorsAndPricesFeedABreakEven(t *testing.T) {
	a := newAcceptance(t)
	var samples [][2]float64
	for back := range 100 * 24 {
		samples = append(samples, [2]float64{float64(a.Now().Unix() - int64(back)*3600), float64(4 + back%3)})
	}
	a.Publish(sandbox.Metric{Namespace: "AWS/AutoScaling", Name: "GroupInServiceInstances", Dimensions: map[string]string{"AutoScalingGroupName": "gpu"}, Samples: samples},
		sandbox.Metric{Namespace: "capacity-manager", Name: "reserved-total-usage-hrs-inst", Dimensions: map[string]string{"instance-type": "p99.48xlarge", "resource-region": "us-east-1"}, Samples: samples})
	floor := func(name string, arguments ...string) string {
		return hcl(`data "capacity_floor" "`+name+`"`, append([]string{`instance_types = ["p99.48xlarge"]`, `unit = "gpu"`}, arguments...)...)
	}
	a.run(resource.TestStep{Config: floor("none"), ExpectError: saying("one (and only one)")}, resource.TestStep{
		Config: floor("group", `unit = "instance"`, `cloudwatch = { namespace = "AWS/AutoScaling", metric_name = "GroupInServiceInstances", dimensions = { AutoScalingGroupName = ["gpu"] } }`) +
			floor("fleet", "capacity_manager = {}") + `data "capacity_price" "new" { instance_type = "p99.48xlarge" }` + "\n" +
			hcl(`data "capacity_break_even" "plan"`, "history = data.capacity_floor.fleet.history", "on_demand_rate = data.capacity_price.new.on_demand_gpu_rate",
				`committed_rate = data.capacity_price.new.options["instance_savings_plan_1yr_no_upfront"].gpu_hour_rate`),
		Check: all(
			has("data.capacity_floor.group", "floor", "4", "hours", "2160", "source", "cloudwatch"), has("data.capacity_floor.fleet", "floor", "32", "hours", "2160"),
			has("data.capacity_price.new", "on_demand_rate", "57.6", "options.capacity_reservation.reserves_capacity", "yes"),
			has("data.capacity_break_even.plan", "break_even_utilization", "0.65", "recommended_instances.p99.48xlarge", "4"),
		),
	})
}

func TestFloorAndBreakEvenEchoTheirDefaults(t *testing.T) {
	a := newAcceptance(t)
	path := filepath.Join(t.TempDir(), "usage.csv")
	if err := os.WriteFile(path, []byte(testenv.Usage(35)), 0o600); err != nil {
		t.Fatal(err)
	}
	floor := func(overrides ...string) string {
		return hcl(`data "capacity_floor" "h100"`, append([]string{`instance_types = ["p5.48xlarge", "p5.4xlarge"]`, `unit = "gpu"`, fmt.Sprintf("file = { path = %q }", path)}, overrides...)...)
	}
	a.run(
		resource.TestStep{Config: floor(`instance_types = ["m5.large"]`), ExpectError: saying("m5.large has no GPUs")},
		resource.TestStep{Config: hcl(`data "capacity_break_even" "a"`, "on_demand_rate = 2", "committed_rate = 1", `history = "x"`), ExpectError: saying("pass the history of a capacity_floor")},
		resource.TestStep{
			Config: floor() + hcl(`data "capacity_break_even" "quote"`, "on_demand_rate = 3.99", "committed_rate = 3.19", "history = data.capacity_floor.h100.history") +
				hcl(`data "capacity_break_even" "discount"`, "on_demand_rate = 1", "committed_rate = 0.65", "utilization = 0.7"),
			Check: all(
				has("data.capacity_floor.h100", "floor", "35", "floor_instances.p5.48xlarge", "4", "floor_instances.p5.4xlarge", "35", "hours", "2160",
					"window_days", "90", "missing_hours", "zero", "region", "us-east-1", "source", "file", "resolution", "hourly_means", "floor_without_lowest", "36"),
				has("data.capacity_break_even.quote", "break_even_utilization", "0.799499", "quantity", "35", "utilization", "1", "above_floor", "false", "already_committed", "0"),
				has("data.capacity_break_even.discount", "break_even_utilization", "0.65", "worthwhile", "true"),
			),
		},
	)
	if calls := a.Calls(); len(calls) > 0 {
		t.Errorf("AWS was called: %v", calls)
	}
}
