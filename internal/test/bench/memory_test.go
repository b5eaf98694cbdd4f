package bench_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const (
	firstSecond = 1_772_323_200
	quarter     = 90 * 24 * 3600
	billHeader  = "line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,line_item_usage_type," +
		"line_item_usage_amount,line_item_resource_id\n"
)

// hardInput is a gzipped file at or past a limit, with a piece of what must come of it.
type hardInput struct {
	name, head string
	rows       int
	row        func(i int, random *rand.Rand) string
	want       string
}

var hardInputs = []hardInput{{
	name: "repeats", head: "time,gpus\n", rows: 60_000_000, want: "Floor      8 GPUs",
	row: func(i int, _ *rand.Rand) string { return [2]string{"1772323200,8\n", "1772326800,9\n"}[i%7/6] },
}, {
	name: "shuffled", head: "time,node,gpus\n", rows: 30_000_000, want: "Floor",
	row: func(_ int, random *rand.Rand) string {
		return fmt.Sprintf("%d,N%d,8\n", firstSecond+random.IntN(2*quarter), random.IntN(1_900_000))
	},
}, {
	name: "too_many_series", head: "time,node,gpus\n", rows: 3_000_000, want: "over 2000000 series",
	row: func(i int, _ *rand.Rand) string { return fmt.Sprintf("%d,n%d,8\n", firstSecond, i) },
}, {
	name: "too_many_times", head: "time,gpus\n", rows: 17_000_000, want: "different times",
	row: func(i int, _ *rand.Rand) string { return fmt.Sprintf("%d,8\n", firstSecond+i) },
}, {
	name: "jobs", head: "job_id,start,duration_s,gpus\n", rows: 10_000_000, want: "Floor", row: jobRow,
}, {
	name: "too_many_jobs", head: "job_id,start,duration_s,gpus\n", rows: 12_000_000, want: "the limit is", row: jobRow,
}, {
	name: "too_many_part_hours", head: billHeader, rows: 7_000_000, want: "which is the limit",
	row: func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("%d,%d,Usage,BoxUsage:p5.48xlarge,0.5,i-%d\n", firstSecond, firstSecond+3600, i)
	},
}, {
	name: "endless_series", head: `{"data": {"result": [{"metric": {}, "values": [`, rows: 30_000_000, want: "over the limit",
	row: func(i int, _ *rand.Rand) string { return fmt.Sprintf("[%d,1],", i%1000) },
}}

func jobRow(i int, random *rand.Rand) string {
	return fmt.Sprintf("%d,%d,7200,1\n", i, firstSecond+random.IntN(quarter))
}

// BenchmarkMemory fails unless each input ends in its result or its refusal in under 1 GiB.
func BenchmarkMemory(b *testing.B) {
	for _, input := range hardInputs {
		b.Run(input.name, func(b *testing.B) {
			path := saved(b, input.name+".gz", func(out *bufio.Writer) { input.write(b, out) })
			var printed strings.Builder
			floor := contender{command: func() *exec.Cmd {
				cmd := exec.Command(testenv.Binary(b), "floor", path,
					"--unit", "gpu", "--instance-types", "p5.48xlarge", "--region", "us-east-1")
				cmd.Stdout, cmd.Stderr = &printed, &printed
				return cmd
			}}
			// One run is enough to weigh, however many were asked for.
			var peak float64
			for b.Loop() {
				if peak == 0 {
					peak = peakMiB(b, floor)
					b.ReportMetric(b.Elapsed().Seconds(), "capacity-s")
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(peak, "capacity-MiB")
			if peak >= 1024 || !strings.Contains(printed.String(), input.want) {
				b.Fatalf("took %.0f MiB, and printed %s", peak, printed.String())
			}
		})
	}
}

func (input hardInput) write(b *testing.B, out *bufio.Writer) {
	packer, _ := gzip.NewWriterLevel(out, gzip.BestSpeed)
	text, random := bufio.NewWriter(packer), rand.New(rand.NewPCG(1, 0))
	// A bufio.Writer keeps its first error for Flush.
	_, _ = text.WriteString(input.head)
	for i := range input.rows {
		_, _ = text.WriteString(input.row(i, random))
	}
	if text.Flush() != nil || packer.Close() != nil {
		b.Fatal("could not write the input")
	}
}
