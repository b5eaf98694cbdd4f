package gate_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// These plans are made by Terraform and OpenTofu as the tests run, on usage whose floor is 4 instances.

func floor(extra string) string {
	return `provider "capacity" { region = "us-east-1" }
data "capacity_floor" "h100" {
  instance_types = ["p5.48xlarge"]
  unit           = "gpu"
  file           = { path = "usage.csv" }
  ` + extra + "\n}\n"
}

func reservationBlock(label string, count int, extra string) string {
	return fmt.Sprintf(`resource "capacity_reservation" %q {
  name              = %[1]q
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = %d
  %s
}
`, label, count, extra)
}

func block(label string, cloud *testenv.Cloud, from, to int) string {
	return fmt.Sprintf(`resource "capacity_block" %q {
  name            = %[1]q
  instance_type   = "p5.48xlarge"
  instance_count  = 4
  duration_days   = 7
  max_upfront_fee = 30000
  earliest_start  = %q
  latest_end      = %q
}
`, label, cloud.InDays(from), cloud.InDays(to))
}

func topology(source string, count int) string {
	return fmt.Sprintf("resource \"capacity_topology\" \"a\" {\nsource_id = %s.id\nslices = { a = { instance_count = %d } }\n}\n", source, count)
}

func eachCLI(t *testing.T, test func(*testing.T, *testenv.Workspace, *testenv.Cloud)) {
	t.Parallel()
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := testenv.NewCloud(t, 1)
		w.Env = append(w.Env, cloud.Env()...)
		w.Write("usage.csv", testenv.Usage(32))
		test(t, w, cloud)
	})
}

// snyk/policy-engine#115: the floor is only in prior_state.
func TestAtTheFloorAndOneOver(t *testing.T) {
	eachCLI(t, func(t *testing.T, w *testenv.Workspace, cloud *testenv.Cloud) {
		w.Env = append(w.Env, "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=")
		w.Configure(floor("") + reservationBlock("serving", 4, ""))
		// karpenter-provider-aws#9518: the report says that nothing targets it.
		if result := denies(t, w.PlanJSON(), "", ""); rules(result.Findings, "warn") != "unconsumed" {
			t.Errorf("got %+v", result.Findings)
		}

		w.Configure(floor("") + reservationBlock("serving", 5, ""))
		plan := w.PlanJSON()
		denial := denies(t, plan, "", "above_floor").Findings[0]
		if denial.Message != "p5.48xlarge us-east-1: 0 -> 5 instances, floor 4 (32 GPUs), 1 over." || !strings.Contains(denial.Remedy, "set instance_count = 4 on capacity_reservation.serving") {
			t.Errorf("got %+v", denial)
		}
		w.Write("capacity.yaml", "capacity:\n  waivers:\n    - "+denial.Waivers[0]+"\n")
		denies(t, plan, filepath.Join(w.Dir, "capacity.yaml"), "")
		if calls := cloud.Calls(); len(calls) > 0 {
			t.Errorf("planning called AWS: %v", calls)
		}
	})
}

func TestFirstPlans(t *testing.T) {
	eachCLI(t, func(t *testing.T, w *testenv.Workspace, cloud *testenv.Cloud) {
		one := reservationBlock("serving", 1, "")
		forEach := strings.Replace(reservationBlock("team", 2, `for_each = toset(["a", "b", "c"])`), `= "team"`, "= each.key", 1)
		inCheck := strings.Replace(floor(""), "data ", "check \"demand\" {\ndata ", 1) + "assert {\ncondition = data.capacity_floor.h100.floor > 0\nerror_message = \"idle\"\n}\n}\n"
		for _, test := range []struct{ name, config, want string }{
			{"for_each", floor("") + forEach, "above_floor"},
			{"open", floor("") + reservationBlock("serving", 1, `instance_match_criteria = "open"`), "untargeted"},
			{"no floor", one, "no_floor"},
			{"deferred floor", floor("depends_on = [terraform_data.export]") + one + `resource "terraform_data" "export" {}`, "weak_floor"},
			{"shortened window", floor("window_days = 30") + one, "weak_floor"},
			{"floor in a check block", inCheck + reservationBlock("serving", 5, ""), "above_floor"},
			{"slices that fit", floor("") + reservationBlock("serving", 4, "") + topology("capacity_reservation.serving", 3), ""},
			{"slices that do not", floor("") + reservationBlock("serving", 4, "") + topology("capacity_reservation.serving", 4), "slices_exceed_source"},
			{"slices for each", floor("") + strings.Replace(forEach, `, "c"`, "", 1) + strings.Replace(topology("capacity_reservation.team[each.key]", 2), "{\n", "{\nfor_each = toset([\"a\"])\n", 1), "slices_exceed_source"},
			{"slices of a block", floor("") + block("a", cloud, 1, 9) + topology("capacity_block.a", 1), "unsplittable"},
			{"a block shared outside", floor("") + block("a", cloud, 1, 9) + `resource "capacity_share" "a" {
  name                      = "a"
  reservation_arns          = [capacity_block.a.arn]
  principals                = ["999999999999"]
  allow_external_principals = true
}`, "unshareable"},
			{"blocks in turn", floor("") + block("a", cloud, 1, 9) + block("b", cloud, 10, 18), ""},
			{"blocks that may overlap", floor("") + block("a", cloud, 1, 9) + block("b", cloud, 8, 16), "above_floor"},
			{"a block after an end", floor("") + reservationBlock("serving", 4, fmt.Sprintf("end_date = %q", cloud.InDays(9))) + block("b", cloud, 10, 18), ""},
		} {
			w.Configure(test.config)
			plan := w.PlanJSON()
			t.Run(test.name, func(t *testing.T) { denies(t, plan, "", test.want) })
		}

		w.Configure(floor("") + reservationBlock("serving", 1, "lifecycle {\nprecondition {\ncondition = data.capacity_floor.h100.floor > 99\nerror_message = \"low\"\n}\n}"))
		w.Refuses("precondition failed", "plan", "-out=plan")
		w.Write("plan.json", w.Run("show", "-json", "plan"))
		denies(t, filepath.Join(w.Dir, "plan.json"), "", "unreadable_plan")
	})
}

func TestLaterPlans(t *testing.T) {
	eachCLI(t, func(t *testing.T, w *testenv.Workspace, _ *testenv.Cloud) {
		w.Configure(floor("") + reservationBlock("old", 3, ""))
		w.Apply()
		applied := time.Now().Truncate(time.Second)

		// terraform#38641: what is forgotten is still held.
		w.Configure(floor("") + reservationBlock("new", 2, "") + "removed {\nfrom = capacity_reservation.old\nlifecycle { destroy = false }\n}\n")
		denies(t, w.PlanJSON(), "", "above_floor")

		w.Configure(floor("") + reservationBlock("old", 3, ""))
		denies(t, w.PlanJSON("-replace=capacity_reservation.old"), "", "replaces_capacity")

		// Plans are stamped in whole seconds.
		time.Sleep(time.Until(applied.Add(time.Second)))
		w.Configure(floor("") + reservationBlock("old", 3, "") + reservationBlock("new", 1, ""))
		denies(t, w.PlanJSON("-target=capacity_reservation.new"), "", "weak_floor")
		denies(t, w.PlanJSON(), "", "")

		// Another state sees it through the inventory.
		w.Run("state", "rm", "capacity_reservation.old")
		w.Configure(floor("") + reservationBlock("new", 2, "") + `data "capacity_reservations" "all" {}`)
		if result := denies(t, w.PlanJSON(), "", "above_floor"); !result.Pools[0].CountsOtherStates {
			t.Errorf("got %+v", result.Pools)
		}
	})
}
