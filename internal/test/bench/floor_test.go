package bench_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const (
	plainRow  = "%s,node-%03d,%d\n"
	quotedRow = "\"%s\",\"node-%03d\",\"%d\"\n"
)

func BenchmarkFloor(b *testing.B) {
	// Four times the nodes are four times the rows over the same days, so the memory should not differ.
	for _, size := range []struct {
		name, row string
		nodes     int
	}{{"20_nodes", plainRow, 20}, {"80_nodes", plainRow, 80}, {"80_nodes_quoted", quotedRow, 80}} {
		b.Run(size.name, func(b *testing.B) {
			path := saved(b, size.name+".csv", func(out *bufio.Writer) {
				random, start := rand.New(rand.NewPCG(1, 0)), time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
				fmt.Fprintln(out, "time,node,gpus")
				for minute := range 90 * 24 * 60 {
					at := start.Add(time.Duration(minute) * time.Minute).Format(time.RFC3339)
					for node := range size.nodes {
						fmt.Fprintf(out, size.row, at, node, random.IntN(9))
					}
				}
			})
			query := "SELECT min(total) FROM (SELECT sum(gpus) AS total FROM read_csv('" + path + "') GROUP BY time)"
			raceFloors(b, query, path)
		})
	}
}

// raceFloors fails unless capacity floor, with some arguments, gives what DuckDB's query does.
func raceFloors(b *testing.B, query string, arguments ...string) {
	arguments = append([]string{"floor", "--format", "json"}, arguments...)
	outputs := race(b, running("capacity", testenv.Binary(b), arguments...),
		running("duckdb", testenv.Tool(b, "duckdb"), "-csv", "-noheader", "-c", query))
	var ours struct{ Floor float64 }
	theirs, err := strconv.ParseFloat(strings.TrimSpace(outputs[1]), 64)
	if err != nil || json.Unmarshal([]byte(outputs[0]), &ours) != nil || ours.Floor != theirs {
		b.Fatalf("the floor is %v, and DuckDB's %s", ours.Floor, outputs[1])
	}
}
