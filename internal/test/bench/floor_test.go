package bench_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func BenchmarkFloor(b *testing.B) {
	// Four times the nodes are four times the rows over the same days, so the memory should not differ.
	for _, nodes := range []int{20, 80} {
		b.Run(fmt.Sprintf("%d_nodes", nodes), func(b *testing.B) {
			path := saved(b, fmt.Sprintf("usage-%d.csv", nodes), func(out *bufio.Writer) {
				random, start := rand.New(rand.NewPCG(1, 0)), time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
				fmt.Fprintln(out, "time,node,gpus")
				for minute := range 90 * 24 * 60 {
					at := start.Add(time.Duration(minute) * time.Minute).Format(time.RFC3339)
					for node := range nodes {
						fmt.Fprintf(out, "%s,node-%03d,%d\n", at, node, random.IntN(9))
					}
				}
			})
			query := "SELECT min(total) FROM (SELECT sum(gpus) AS total FROM read_csv('" + path + "') GROUP BY time)"
			outputs := race(b, running("capacity", testenv.Binary(b), "floor", path, "--format", "json"),
				running("duckdb", testenv.Tool(b, "duckdb"), "-csv", "-noheader", "-c", query))
			var result struct{ Floor float64 }
			if json.Unmarshal([]byte(outputs[0]), &result) != nil || fmt.Sprint(result.Floor) != strings.TrimSpace(outputs[1]) {
				b.Fatalf("the floor is %v, and DuckDB's %s", result.Floor, outputs[1])
			}
		})
	}
}
