package bench_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// BenchmarkLadder sets the ladder and the backtest beside the floor, which only reads the same file.
func BenchmarkLadder(b *testing.B) {
	for _, years := range []int{3, 10} {
		b.Run(fmt.Sprint(years, "-years"), func(b *testing.B) {
			path := wanderingUsage(b, years*365*24)
			capacity := testenv.Binary(b)
			ladder := func(name, termDays string) contender {
				return running(name, capacity, "ladder", path, "--on-demand-rate", "1", "--committed-rate", "0.75",
					"--limit", "forecast", "--term-days", termDays, "--format", "json")
			}
			// A term that is not whole weeks ends between purchases, which doubles the best ladder's nodes.
			outputs := race(b, ladder("26-weeks", "182"), ladder("a-year", "365"),
				running("backtest", capacity, "backtest", path), running("floor", capacity, "floor", path))
			for _, output := range outputs[:2] {
				if !strings.Contains(output, `"hindsight_share": 0.`) {
					b.Fatalf("no replay in %.2000s", output)
				}
			}
		})
	}
}

// wanderingUsage writes generated hours up to now, with a daily rhythm over a level that drifts.
func wanderingUsage(b *testing.B, hours int) string {
	random := rand.New(rand.NewPCG(1, 1))
	end := time.Now().UTC().Truncate(time.Hour)
	var csv strings.Builder
	csv.WriteString("time,gpus\n")
	level := 5000.0
	for back := hours; back > 0; back-- {
		level *= math.Exp(0.002 * random.NormFloat64())
		rhythm := 1 + 0.2*math.Sin(float64(back)*2*math.Pi/24)
		fmt.Fprintf(&csv, "%s,%.2f\n", end.Add(-time.Duration(back)*time.Hour).Format(time.RFC3339), level*rhythm)
	}
	path := filepath.Join(b.TempDir(), "usage.csv")
	err := os.WriteFile(path, []byte(csv.String()), 0o600)
	if err != nil {
		b.Fatal(err)
	}
	return path
}
