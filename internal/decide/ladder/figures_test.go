package ladder_test

import (
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/ladder"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// inGuide holds the guide's tables to what is measured here.
func inGuide(t *testing.T, cells ...string) {
	t.Helper()
	row := "| " + strings.Join(cells, " | ") + " |"
	t.Log(row)
	if !strings.Contains(testenv.Contents(t, testenv.Root(), "templates", "guides", "ladder.md.tmpl"), row+"\n") {
		t.Error("that row is not in the guide")
	}
}

// score sums replays, in on-demand unit-hours.
type score struct{ saving, best, bill float64 }

func scoreOf(t *testing.T, histories []usage.History, limit ladder.Limit, termDays int, ratio float64) score {
	var sum score
	for _, history := range histories {
		spec := ladder.Spec{History: history, OnDemandRate: 1, CommittedRate: ratio, TermDays: termDays, Limit: limit}
		replay := plan(t, spec).Replay
		sum.saving += replay.Saving
		sum.best += replay.BestSaving
		sum.bill += replay.OnDemandCost
	}
	return sum
}

func (s score) String() string {
	if s.bill == 0 {
		return "buys nothing"
	}
	if s.best == 0 {
		return fmt.Sprintf("%.1f%% (none saves)", 100*s.saving/s.bill)
	}
	return fmt.Sprintf("%.1f%% (%.0f%%)", 100*s.saving/s.bill, 100*s.saving/s.best)
}

func read(t *testing.T, spec file.Spec) (usage.History, bool) {
	series, err := spec.Read(t.Context(), awsconfig.Access{}, usage.Pool{}, usage.Window{})
	for i := range series.Hours {
		// A missing hour counts as 0.
		series.Hours[i].Present = true
	}
	return usage.History{Start: series.Start, Hours: series.Hours}, err == nil
}

// snowflake has each region's series by type, and the regions' totals. It reads the file once, and not for each.
func snowflake(t *testing.T) (regions [3][]usage.History, totals []usage.History) {
	packed := testenv.Contents(t, testenv.Shared(t, "traces", "snowflake-vm-demand-hourly.csv.gz"))
	text, err := gzip.NewReader(strings.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(text).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	first := time.Date(2021, 2, 1, 0, 0, 0, 0, time.UTC)
	series := map[string]usage.History{}
	for _, row := range rows[1:] {
		at, timeErr := time.Parse(time.DateTime, row[0])
		count, countErr := strconv.ParseFloat(row[3], 64)
		if timeErr != nil || countErr != nil {
			t.Fatal(row)
		}
		for _, name := range []string{row[1], row[1] + row[2]} {
			if series[name].Hours == nil {
				series[name] = flat(1095, 0)
			}
			hour := &series[name].Hours[at.Sub(first)/time.Hour]
			hour.Min += count
			hour.Mean += count
		}
	}
	for name, history := range series {
		if isTotal := len(name) == 1; isTotal {
			totals = append(totals, history)
		} else {
			regions[name[0]-'1'] = append(regions[name[0]-'1'], history)
		}
	}
	return regions, totals
}

// toppingUpTheFloor is the saving of a policy that buys all that the floor lacks, every so many weeks.
func toppingUpTheFloor(history usage.History, everyWeeks int) float64 {
	var purchases []ladder.Purchase
	for hour := 13 * week; hour < len(history.Hours); hour += everyWeeks * week {
		at := history.Start.Add(time.Duration(hour) * time.Hour)
		lacking := decide.Demand(usage.History{Hours: history.Hours[hour-2160 : hour]}.Means()).Percentile(0)
		for _, earlier := range purchases {
			if at.Sub(earlier.At) < 182*day {
				lacking -= earlier.Quantity
			}
		}
		purchases = append(purchases, ladder.Purchase{At: at, Quantity: max(0, lacking)})
	}
	saving, _ := recompute(ladder.Spec{History: history, OnDemandRate: 1, CommittedRate: 0.75, TermDays: 182},
		purchases)
	return saving
}

func TestTheSnowflakeFigures(t *testing.T) {
	t.Parallel()
	regions, totals := snowflake(t)
	chosenOn := append(append([]usage.History{}, regions[0]...), regions[1]...)
	all := append(append([]usage.History{}, chosenOn...), regions[2]...)
	row := func(name string, histories []usage.History, termDays int, ratio float64) score {
		forecast := scoreOf(t, histories, ladder.ForecastLimit, termDays, ratio)
		inGuide(t, name, fmt.Sprint(termDays), fmt.Sprint(ratio),
			scoreOf(t, histories, ladder.FloorLimit, termDays, ratio).String(), forecast.String())
		return forecast
	}
	row("Regions 1 and 2, by type", chosenOn, 182, 0.75)
	row("Region 3, by type", regions[2], 182, 0.75)
	headline := row("All three, by type", all, 182, 0.75)
	row("All three, by type", all, 91, 0.85)
	row("All three, by type", all, 365, 0.6)
	row("All three, by type", all, 365, 0.8)
	row("Each region's total", totals, 182, 0.75)
	row("Each region's total", totals, 365, 0.72)
	row("Each region's total", totals, 1095, 0.5)

	// The best saving is also that of the linear program, as the HiGHS solver in SciPy gives it.
	if len(all) != 35 || headline.best != 5560188 || headline.saving < 0.8*headline.best {
		t.Errorf("%d series saved %v, and the best ladders %v", len(all), headline.saving, headline.best)
	}
	for name, everyWeeks := range map[string]int{"The floor, once a term": 26,
		"The floor, all that it lacks each week": 1} {
		simple := score{best: headline.best, bill: headline.bill}
		for _, history := range all {
			simple.saving += toppingUpTheFloor(history, everyWeeks)
		}
		inGuide(t, name, simple.String())
	}
	losers, lost := 0, 0.0
	for _, history := range all {
		if saving := scoreOf(t, []usage.History{history}, ladder.ForecastLimit, 182, 0.75).saving; saving < 0 {
			losers++
			lost -= saving
		}
	}
	inGuide(t, "Series on which `--limit forecast` lost", fmt.Sprintf("%d of 35, by %.2f%% of the whole bill",
		losers, 100*lost/headline.bill))
}

func TestTheGPUTracesFigures(t *testing.T) {
	t.Parallel()
	for name, spec := range map[string]file.Spec{
		"Philly's jobs": {Path: testenv.Shared(t, "traces", "philly-jobs.csv.gz")},
		"Alibaba's pods": {
			Path: testenv.Shared(t, "traces", "alibaba-openb-pods.csv"), ValueColumn: "num_gpu * gpu_milli / 1000",
			StartColumn: "scheduled_time", EndColumn: "deletion_time", TimeOrigin: start,
		},
	} {
		history, ok := read(t, spec)
		if !ok {
			t.Fatalf("%s cannot be read", name)
		}
		one := []usage.History{history}
		inGuide(t, name, "28", "0.75",
			scoreOf(t, one, ladder.FloorLimit, 28, 0.75).String(),
			scoreOf(t, one, ladder.ForecastLimit, 28, 0.75).String())
	}
}

func TestTheGeneratedDemandsFigures(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	var spikes []float64
	for range 366 {
		spikes = append(spikes, 400*math.Floor(random.Float64()+0.15))
	}
	for name, level := range map[string]func(weeks float64) float64{
		"Flat":                          func(float64) float64 { return 300 },
		"Growing 1% a week":             func(w float64) float64 { return 100 * math.Pow(1.01, w) },
		"Shrinking 1% a week":           func(w float64) float64 { return 600 * math.Pow(0.99, w) },
		"Shrinking 3% a week":           func(w float64) float64 { return 6000 * math.Pow(0.97, w) },
		"Ending in week 85":             func(w float64) float64 { return 300 * (1 - math.Floor(w/85)) },
		"Ending in week 45":             func(w float64) float64 { return 300 * max(0, 1-math.Floor(w/45)) },
		"Ending in week 20":             func(w float64) float64 { return 300 * max(0, 1-math.Floor(w/20)) },
		"Seasonal, 35% either way":      func(w float64) float64 { return 300 + 105*math.Sin(w*2*math.Pi/52) },
		"Spiky, fivefold for some days": func(w float64) float64 { return 100 + spikes[int(w*7/3)] },
		"Zero":                          func(float64) float64 { return 0 },
	} {
		noise := rand.New(rand.NewPCG(2, 2))
		one := []usage.History{generated(1095, func(hour int) float64 {
			rhythm := 1 + 0.2*math.Sin(float64(hour)*2*math.Pi/24) + 0.1*(noise.Float64()-0.5)
			if isWeekend := hour/24%7 > 4; isWeekend {
				rhythm *= 0.8
			}
			return math.Round(level(float64(hour)/week) * rhythm)
		})}
		inGuide(t, name,
			scoreOf(t, one, ladder.FloorLimit, 182, 0.75).String(),
			scoreOf(t, one, ladder.ForecastLimit, 182, 0.75).String(),
			scoreOf(t, one, ladder.FloorLimit, 365, 0.6).String(),
			scoreOf(t, one, ladder.ForecastLimit, 365, 0.6).String())
	}
}
