package provider_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

// The expected values here are worked out in the comments, from the definitions in the docs.

// floorOver is a capacity_floor whose demand holds each level for twelve hours.
func floorOver(t *testing.T, name string, halfDays ...int) string {
	csv := "time,gpus\n"
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for hour := range 12 * len(halfDays) {
		at := start.Add(time.Duration(hour) * time.Hour)
		csv += fmt.Sprintf("%s,%d\n", at.Format(time.RFC3339), halfDays[hour/12])
	}
	path := filepath.Join(t.TempDir(), name+".csv")
	err := os.WriteFile(path, []byte(csv), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf(`
data "capacity_floor" %q {
  instance_types = ["p5.48xlarge"]
  unit           = "gpu"
  file           = { path = %q }
}`, name, path)
}

// hasUnder checks the attributes of a nested object.
func hasUnder(address, object string, want map[string]string) resource.TestCheckFunc {
	var checks []resource.TestCheckFunc
	for name, value := range want {
		checks = append(checks, resource.TestCheckResourceAttr(address, object+"."+name, value))
	}
	return all(checks...)
}

func TestBacktestValues(t *testing.T) {
	const backtest = "data.capacity_backtest.rules"
	// Counting in half days, the first decision knows {4, 8} and meets {8, 16, 8, 16}.
	// The second knows {8, 16} and meets {8, 16, 2, 6}. On demand, the two terms cost 48 + 32 = 80.
	// A quantity q saves what it serves, less 4 x 0.75 x q. Hindsight saves 8 with q = 8, and 2 with q = 2.
	// A loss of 1 is 12 hours at the rate of 4, which is 48 in money.
	config := floorOver(t, "fleet", 4, 8, 8, 16, 8, 16, 2, 6) + `
data "capacity_backtest" "rules" {
  history        = data.capacity_floor.fleet.history
  on_demand_rate = 4
  committed_rate = 3
  term_days      = [2, 30]
  lookback_days  = 1
  every_days     = 1
  percentile     = 75
}`
	newAcceptance(t).run(resource.TestStep{Config: config, Check: all(
		has(backtest, "results.#", "8", "caveats.1", "A term of 30 days needs 31 days of history, and there are 4."),
		// 4 saves 16 - 12, and 8 saves 24 - 24.
		hasUnder(backtest, "results.0", map[string]string{
			"rule": "floor", "term_days": "2", "tranches": "false", "decisions": "2", "commitments": "2",
			"saving_share": "0.05", "hindsight_share": "0.4", "losses": "0", "loss_share": "0", "worst_loss": "0",
		}),
		// 8 saves 32 - 24, and 16 saves 32 - 48.
		hasUnder(backtest, "results.1", map[string]string{
			"rule": "percentile", "saving_share": "-0.1", "hindsight_share": "-0.8",
			"losses": "1", "loss_share": "0.5", "worst_loss": "768",
		}),
		// 6 saves 24 - 18, and 12 saves 28 - 36.
		hasUnder(backtest, "results.2", map[string]string{
			"rule": "mean", "saving_share": "-0.025", "hindsight_share": "-0.2", "worst_loss": "384",
		}),
		// A low percentile of two levels is the floor.
		hasUnder(backtest, "results.3", map[string]string{"rule": "forecast", "saving_share": "0.05"}),
		// Each tranche is half of the floor. 2 saves 8 - 6, and leaves {6, 14, 2, 6}, where 4 saves 14 - 12.
		// The whole bill for those three days is 56, and the best tranches save 8.
		hasUnder(backtest, "results.4", map[string]string{
			"rule": "floor", "tranches": "true", "saving_share": "0.071429", "hindsight_share": "0.5",
		}),
	)})
}

func TestMixValues(t *testing.T) {
	const steady, interrupted = "data.capacity_mix.steady", "data.capacity_mix.interrupted"
	mix := func(name, arguments string) string {
		return fmt.Sprintf(`
data "capacity_mix" %q {
  history             = data.capacity_floor.serving.history
  on_demand_rate      = 4
  committed_rate      = 3
  spot_rate           = 1
  checkpointing_share = 0.5
  %s
}`, name, arguments)
	}
	config := floorOver(t, "serving", 16, 40) + floorOver(t, "training", 12, 12) +
		mix("steady", "interruptions_per_day = 0\n training_history = data.capacity_floor.training.history") +
		mix("interrupted", "interruptions_per_day = 24\n job_hours = 1\n restart_minutes = 0")
	monthly := func(hourly float64) string { return fmt.Sprint(math.Round(hourly * 730)) }

	newAcceptance(t).run(resource.TestStep{Config: config, Check: all(
		has(steady, "reserved_quantity", "16", "price_change", "0.3", "checkpoint_minutes", "30", "job_hours", "24"),
		// The mean is 28 GPUs: 16 reserved at 3, 6 on spot at 1 and 6 on demand at 4.
		hasUnder(steady, "scenarios", map[string]string{
			"today.mix":                 monthly(48 + 6 + 24),
			"today.all_reserved":        monthly(40 * 3),
			"today.all_on_demand":       monthly(28 * 4),
			"today.cheapest":            "mix",
			"prices_rise.mix":           monthly(48 + 1.3*30),
			"prices_rise.all_on_demand": monthly(1.3 * 112),
			"prices_fall.mix":           monthly(48 + 0.7*30),
			"prices_fall.all_reserved":  monthly(40 * 3),
			"spot_dries_up.mix":         monthly(48 + 12*4),
		}),
		// Serving holds 5 instances and needs 2 for half of the day, when training takes 12 GPUs of the 24 idle.
		hasUnder(steady, "lending", map[string]string{
			"instance_type": "p5.48xlarge", "reserved_instances": "5", "serving_minimum_instances": "2",
			"always_lendable_instances": "0", "mean_lendable_instances": "1.5", "most_lendable_instances": "3",
			"utilization_without_lending": "0.7", "utilization_with_lending": "0.85",
		}),
		// At one interruption an hour, t hours of work take e^t - 1. Spot costs 6 x 730 = 4,380 a month.
		// The extra is 2(√e - 1) - 1 of that with a checkpoint each half hour, and e - 2 with none.
		has(interrupted, "interruption_cost", "1302.798331", "interruption_cost_without_checkpoints", "3146.074409"),
		has(interrupted, "scenarios.today.mix", "58242.798331"),
		resource.TestCheckNoResourceAttr(interrupted, "lending.instance_type"),
	)})
}

// The dates are a century away, since a ramp cannot start in the past.
func TestRampValues(t *testing.T) {
	const launch, measured = "data.capacity_ramp.launch", "data.capacity_ramp.measured"
	config := floorOver(t, "fleet", 16, 48) + `
data "capacity_ramp" "launch" {
  instance_type           = "p5.48xlarge"
  start_date              = "2127-01-20T00:00:00Z"
  months                  = 3
  requests_per_second     = 64
  gpu_seconds_per_request = 0.5
  peak_factor             = 1.5
  headroom                = 0.1
  target_utilization      = 0.75
  growth                  = "compound"
  data_growth             = 0.5
  held                    = [{ instance_count = 6 }, { instance_count = 4, expires = "2127-02-15T00:00:00Z" }]
  slip_months             = 1
  gpu_hours               = 4800
  deadline_days           = 10
  acceptable_regions      = ["us-east-2"]
  acceptable_types        = ["p5e.48xlarge"]
}
data "capacity_ramp" "measured" {
  instance_type          = "p5.48xlarge"
  start_date             = "2127-01-01T00:00:00Z"
  history                = data.capacity_floor.fleet.history
  model_growth           = 0.2
  inference_depth_growth = 0.3
}`
	month := func(i int, name, needed, held, netNew, releaseOnSlip string) resource.TestCheckFunc {
		return hasUnder(launch, fmt.Sprint("schedule.", i), map[string]string{
			"month": name, "needed": needed, "held": held, "net_new": netNew, "release_on_slip": releaseOnSlip,
		})
	}
	newAcceptance(t).run(resource.TestStep{Config: config, Check: all(
		// 32 GPUs are 4 instances, 6 at the peak and 8 with the larger buffer. That grows by half each month.
		month(0, "2127-01", "8", "10", "0", "0"),
		month(1, "2127-02", "12", "6", "6", "4"),
		month(2, "2127-03", "18", "6", "6", "6"),
		// 4,800 GPU-hours in 240 hours take 20 GPUs.
		has(launch, "total_net_new", "12", "deadline_instances", "3", "flags.#", "1", "flags.0", "stacked_buffers"),
		has(launch, "request", `Capacity request: 12 x p5.48xlarge, net of what we hold
  2127-02: 6 more (12 in all)
  2127-03: 6 more (18 in all)
Acceptable regions: us-east-2
Other acceptable types: p5e.48xlarge
Basis: compound growth to 2.25 times today's demand, at a peak of 1.50 times the mean`),
		// The peak of 48 GPUs is 6 instances, and each of the next 11 months adds half of that.
		has(measured, "months", "12", "growth", "linear", "peak_factor", "1.5", "flags.#", "0"),
		has(measured, "schedule.0.needed", "6", "schedule.11.month", "2127-12", "total_net_new", "39"),
	)})
}

func TestOptionsValues(t *testing.T) {
	const growth, training = "data.capacity_options.growth", "data.capacity_options.training"
	need := func(name, instanceType string, days int, reason string) string {
		return fmt.Sprintf(`
data "capacity_options" %q {
  instance_type  = %q
  instance_count = 8
  start_date     = "2090-06-01T00:00:00Z"
  duration_days  = %d
  reason         = %q
}`, name, instanceType, days, reason)
	}
	config := need("growth", "g6e.48xlarge", 30, "growth") + need("training", "p5.48xlarge", 14, "deadline") +
		need("queues", "p5.48xlarge", 14, "contention") + need("google", "a3-highgpu-8g", 365, "deadline")

	newAcceptance(t).run(resource.TestStep{Config: config, Check: all(
		has(growth, "recommended", "aws_future_reservation", "products.#", "6"),
		// AWS takes a request from 120 days before its start until 5 days before, and advises 56.
		hasUnder(growth, "products.0", map[string]string{
			"feasible": "true", "guarantees_capacity": "true", "discount": "false", "why_not.#": "0",
			"first_order_date":       "2090-02-01T00:00:00Z",
			"recommended_order_date": "2090-04-06T00:00:00Z",
			"last_order_date":        "2090-05-27T00:00:00Z",
		}),
		hasUnder(growth, "products.1", map[string]string{"product": "aws_reservation", "feasible": "true"}),
		hasUnder(growth, "products.2", map[string]string{"product": "aws_capacity_block", "feasible": "false"}),
		has(growth, "products.2.why_not.0", "Blocks are sold only for P and Trn types."),
		resource.TestCheckNoResourceAttr(growth, "products.2.first_order_date"),
		hasUnder(growth, "products.5", map[string]string{
			"product": "aws_savings_plan", "guarantees_capacity": "false", "discount": "true",
		}),
		// A block is on sale from 8 weeks before its start until half an hour before.
		hasUnder(training, "products.0", map[string]string{
			"product":          "aws_capacity_block",
			"first_order_date": "2090-04-06T00:00:00Z",
			"last_order_date":  "2090-05-31T23:30:00Z",
		}),
		has(training, "advice",
			"Order a Capacity Block for 8 p5.48xlarge on 2090-04-06. "+
				"It is paid upfront at that day's price, cannot be cancelled, and can sell out."),
		has("data.capacity_options.queues", "recommended", "scheduler_quota"),
		has("data.capacity_options.google", "recommended", "none"),
	)})
}

func TestAQuoteMayNameItsPool(t *testing.T) {
	const config = `
data "capacity_break_even" "quote" {
  on_demand_rate = 4
  committed_rate = 3
  pool           = { instance_types = ["p5.48xlarge"], region = "us-east-1" }
}`
	newAcceptance(t).run(resource.TestStep{
		Config: config,
		Check:  has("data.capacity_break_even.quote", "break_even_utilization", "0.75", "pool.region", "us-east-1"),
	})
}
