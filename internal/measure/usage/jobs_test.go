package usage_test

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

func seriesOf(sum *usage.JobSum) (usage.Series, error) {
	jobs, err := sum.Jobs()
	if err != nil {
		return usage.Series{}, err
	}
	return jobs.Series(usage.JobChoice{})
}

func TestConcurrencyMatchesACountAtEveryStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const steps, perHour = 24, 6
		var sum usage.JobSum
		sum.Cover(epoch)
		sum.Cover(epoch + steps*600)
		var level [steps]float64
		for id := range rapid.IntRange(0, 12).Draw(t, "jobs") {
			from := rapid.IntRange(0, steps).Draw(t, "from")
			to, value := rapid.IntRange(from, steps).Draw(t, "to"), float64(rapid.IntRange(0, 30).Draw(t, "tenths"))/10
			for range rapid.IntRange(1, 3).Draw(t, "copies") {
				_ = sum.Add(usage.Job{ID: strconv.Itoa(id), Start: epoch + int64(from)*600, End: epoch + int64(to)*600, Value: value})
			}
			for step := from; step < to; step++ {
				level[step] += value
			}
		}
		series, err := seriesOf(&sum)
		if err != nil || len(series.Hours) != steps/perHour {
			t.Fatal(series, err)
		}
		for i, got := range series.Hours {
			least, mean := math.Inf(1), 0.0
			for _, value := range level[i*perHour : (i+1)*perHour] {
				least, mean = min(least, value), mean+value/perHour
			}
			if got.Min != decimal.Round(least) || math.Abs(got.Mean-mean) > 1e-6 {
				t.Fatalf("hour %d: got %+v, want %v and %v", i, got, least, mean)
			}
		}
	})
}

func TestRecordsOfOneJob(t *testing.T) {
	job := func(id string, from, to int64) usage.Job {
		if to != usage.StillRunning {
			to = epoch + to*3600
		}
		return usage.Job{ID: id, Start: epoch + from*3600, End: to, Value: 8}
	}
	for name, test := range map[string]struct {
		jobs []usage.Job
		want [3]float64
	}{
		"requeued":                       {[]usage.Job{job("a", 0, 1), job("a", 2, 3)}, [3]float64{8, 0, 8}},
		"clipped by two exports":         {[]usage.Job{job("a", 0, 2), job("a", 1, 3)}, [3]float64{8, 8, 8}},
		"running, then seen to end":      {[]usage.Job{job("a", 0, usage.StillRunning), job("a", 0, 1)}, [3]float64{8, 0, 0}},
		"running, then clipped and over": {[]usage.Job{job("a", 0, usage.StillRunning), job("a", 1, 2)}, [3]float64{8, 8, 0}},
		"equal jobs with no ID":          {[]usage.Job{job("", 0, 1), job("", 0, 1)}, [3]float64{16, 0, 0}},
	} {
		var sum usage.JobSum
		sum.Cover(epoch + 3*3600)
		for _, job := range test.jobs {
			_ = sum.Add(job)
		}
		series, _ := seriesOf(&sum)
		if got := [3]float64{series.Hours[0].Min, series.Hours[1].Min, series.Hours[2].Min}; got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
