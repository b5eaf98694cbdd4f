package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestLadderAndRampOverAFreshHistory(t *testing.T) {
	const ladder, ramp = "data.capacity_ladder.h100", "data.capacity_ramp.h100"
	a := newAcceptance(t)
	path := filepath.Join(t.TempDir(), "usage.csv")
	err := os.WriteFile(path, []byte(testenv.UsageOver(119, 64)), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	lastMonth := a.Now().UTC().AddDate(0, 0, -45).Format("2006-01")
	config := func(start string) string {
		return fmt.Sprintf(`
data "capacity_floor" "h100" {
  instance_types = ["p5.48xlarge"]
  unit           = "gpu"
  window_days    = 365
  file           = { path = %q }
}
data "capacity_ladder" "h100" {
  history        = data.capacity_floor.h100.history
  on_demand_rate = 4
  committed_rate = 3
  held           = [{ instance_count = 5, expires = %q }, { quantity = 16 }]
}
data "capacity_ramp" "h100" {
  instance_type    = "p5.48xlarge"
  history          = data.capacity_floor.h100.history
  start_date       = %q
  months           = 2
  data_growth      = 0.5
  held             = [{ instance_count = 30 }]
  earlier_forecast = [{ month = %q, needed = 40, net_new = 1 }]
}
data "capacity_ramp" "declining" {
  instance_type = "p5.48xlarge"
  history       = data.capacity_floor.h100.history
  start_date    = %[3]q
  data_growth   = -0.5
}`, path, a.InDays(30), start, lastMonth)
	}
	a.run(
		resource.TestStep{Config: config(a.InDays(-40)), ExpectError: regexp.MustCompile("start_date is in the past")},
		resource.TestStep{Config: config(a.InDays(1)), Check: all(
			// The floor is 64 GPUs, and 56 are held.
			has(ladder, "buy_now", "8", "buy_now_instances.p5.48xlarge", "1", "stale", "false", "gate_needs.#", "0"),
			has(ladder, "term_days", "182", "limit", "floor", "run_off.0.quantity", "40", "run_off.1.left", "16"),
			// Four weeks hold 16, 32, 48 and 64, which save a quarter of 40 out of a mean of 75.5.
			has(ladder, "replay.purchases.#", "4", "replay.weeks.3.held", "64", "replay.saving_share", "0.13245"),
			// The peak of 87 GPUs is 11 instances, and half as much again is 17.
			has(ramp, "total_release", "13", "schedule.0.idle", "19", "review.0.actual", "11", "history_growth", "0"),
			has("data.capacity_ramp.declining", "schedule.1.needed", "6", "schedule.2.needed", "0"),
			has(ramp, "flags.0", "growth_above_history", "flags.1", "earlier_forecast_high"),
		)},
	)
}
