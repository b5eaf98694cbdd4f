package usage_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const epoch = 1_767_225_600 // 2026-01-01

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// steady is a series with one value, from one second to another.
type steady struct {
	from, to, step int64
	value          float64
}

func sumOf(t *testing.T, all ...steady) usage.Series {
	t.Helper()
	sum := usage.NewSampleSum()
	for series, s := range all {
		for at := s.from; at < s.to; at += s.step {
			if err := sum.Add(series, epoch+at, s.value); err != nil {
				t.Fatal(err)
			}
		}
	}
	series, err := sum.Series()
	if err != nil {
		t.Fatal(err)
	}
	return series
}

func TestSecondHourOfSeveralSeries(t *testing.T) {
	const end = 4 * 3600
	for name, test := range map[string]struct {
		series    []steady
		min, mean float64
	}{
		"aligned":                   {[]steady{{0, end, 60, 8}, {0, end, 60, 4}}, 12, 12},
		"offset scrapes":            {[]steady{{5, end, 60, 8}, {35, end, 60, 4}}, 12, 12},
		"offset hourly":             {[]steady{{0, end, 3600, 8}, {1800, end, 3600, 4}}, 12, 12},
		"different steps":           {[]steady{{0, end, 60, 8}, {0, end, 300, 4}}, 12, 12},
		"aligned handover":          {[]steady{{0, 5400, 60, 8}, {5400, end, 60, 8}}, 8, 8},
		"offset handover":           {[]steady{{5, 5400, 60, 8}, {5435, end, 60, 8}, {20, end, 60, 1}}, 1, 9},
		"absent for the last step":  {[]steady{{0, 7140, 60, 6}, {0, end, 60, 1}}, 1, 6.9},
		"two samples are no series": {[]steady{{3600, 7200, 1800, 30}, {0, end, 60, 1}}, 1, 2},
	} {
		if hour := sumOf(t, test.series...).Hours[1]; hour.Min != test.min || hour.Mean != test.mean {
			t.Errorf("%s: got %+v, want minimum %v and mean %v", name, hour, test.min, test.mean)
		}
	}
}

func TestAPodThatComesAndGoesIsNoSlowSeries(t *testing.T) {
	sum := usage.NewSampleSum()
	for at := int64(0); at < 4*3600; at += 60 {
		_ = sum.Add(0, epoch+at, 1)
		if at == 1200 || at == 4200 || at == 9000 {
			_ = sum.Add(1, epoch+at, 60)
		}
	}
	if series, _ := sum.Series(); series.Hours[1] != (usage.Hour{Min: 1, Mean: 2, Present: true}) {
		t.Errorf("got %+v", series.Hours[1])
	}
}

func TestAnExportThatStopsMidHourIsNoDip(t *testing.T) {
	series := sumOf(t, steady{1205, 15_000, 60, 8}, steady{1235, 15_000, 60, 4})
	if len(series.Hours) != 3 || slices.ContainsFunc(series.Hours, func(h usage.Hour) bool { return h.Min != 12 }) {
		t.Errorf("got %+v, want three hours at 12", series.Hours)
	}
}

func TestDailyDataIsRefused(t *testing.T) {
	sum := usage.NewSampleSum()
	for day := range int64(5) {
		_ = sum.Add(0, epoch+day*86400, 8)
	}
	if _, err := sum.Series(); err == nil || !strings.Contains(err.Error(), "24 hours apart") {
		t.Errorf("got %v", err)
	}
}

func TestARepeatIsLeftToTheSorter(t *testing.T) {
	sum := usage.NewSampleSum()
	if err := errors.Join(sum.Add(0, epoch, 1), sum.Add(0, epoch, 1)); !errors.Is(err, usage.ErrUnordered) {
		t.Errorf("got %v", err)
	}
}

func TestOrderAndRepeatsNeverChangeASum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const steps, perHour = 12, 4
		grid := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 9), steps, steps), 1, 4).Draw(t, "grid")
		cells := make([]int, len(grid)*steps)
		for i := range cells {
			cells[i] = i
		}
		backward := slices.Clone(cells)
		slices.Reverse(backward)
		shuffled := rapid.Permutation(slices.Concat(cells, cells[:rapid.IntRange(0, len(cells)).Draw(t, "repeats")])).Draw(t, "order")
		for name, run := range map[string]struct {
			sum interface {
				Add(int, int64, float64) error
				EndPass() (bool, error)
				Series() (usage.Series, error)
			}
			order []int
		}{"forward": {usage.NewSampleSum(), cells}, "backward": {usage.NewSampleSum(), backward}, "shuffled": {usage.NewSampleSorter(), shuffled},
			"shuffled, in passes": {usage.NewSmallSorter(8), shuffled}} {
			for again := true; again; {
				for _, cell := range run.order {
					if err := run.sum.Add(cell/steps, epoch+int64(cell%steps)*900, float64(grid[cell/steps][cell%steps])); err != nil {
						t.Fatal(err)
					}
				}
				var err error
				if again, err = run.sum.EndPass(); err != nil {
					t.Fatal(err)
				}
			}
			series, err := run.sum.Series()
			if err != nil || len(series.Hours) != steps/perHour {
				t.Fatalf("%s: %v, %v", name, series, err)
			}
			for i, got := range series.Hours {
				want := usage.Hour{Min: math.Inf(1), Present: true}
				for step := i * perHour; step < (i+1)*perHour; step++ {
					total := 0.0
					for _, values := range grid {
						total += float64(values[step])
					}
					want.Min, want.Mean = min(want.Min, total), want.Mean+total/perHour
				}
				if got != want {
					t.Fatalf("%s, hour %d: got %+v, want %+v", name, i, got, want)
				}
			}
		}
	})
}
