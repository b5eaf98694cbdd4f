package file_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
)

// line is a bill's line and a plain table's sample at once, by the names that its columns are given.
type line struct {
	start, end      time.Time
	usageType, zone string
	resource        string
	amount          float64
}

func drawLines(t *rapid.T) []line {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	types := []string{"BoxUsage:p5.48xlarge", "BoxUsage:m5.large", "UnusedBox:p5.48xlarge", ""}
	lines := []line{{firstHour, firstHour.Add(time.Hour), types[0], "us-east-1a", "", 1}}
	for range rapid.IntRange(0, 400).Draw(t, "lines") {
		start := firstHour.Add(time.Duration(random.IntN(8)-2) * time.Hour)
		lines = append(lines, line{
			start: start, end: start.Add(time.Hour), usageType: types[random.IntN(len(types))],
			zone:     []string{"us-east-1a", "us-west-2a"}[random.IntN(2)],
			resource: []string{"", fmt.Sprint("i-", random.IntN(30))}[random.IntN(2)],
			amount:   float64(1+random.IntN(4)) / 4,
		})
	}
	return lines
}

// inBothFormats writes the Parquet file with pages, row groups and encodings of every kind.
func inBothFormats(t *rapid.T, names []string, lines []line) (asCSV, asParquet string) {
	kinds := []parquet.Node{
		parquet.Timestamp(parquet.Millisecond), parquet.Timestamp(parquet.Microsecond),
		parquet.String(), parquet.String(), parquet.String(), parquet.Leaf(parquet.DoubleType),
		parquet.String(), parquet.Leaf(parquet.BooleanType),
	}
	columns := parquet.Group{}
	for i, name := range names {
		if kinds[i].Type().Kind() != parquet.Boolean && rapid.Bool().Draw(t, "dictionary") {
			kinds[i] = parquet.Encoded(kinds[i], &parquet.RLEDictionary)
		}
		columns[name] = parquet.Optional(kinds[i])
	}
	schema := parquet.NewSchema("lines", columns)
	var packed bytes.Buffer
	writer := parquet.NewWriter(&packed, schema,
		parquet.PageBufferSize(rapid.SampledFrom([]int{64, 1 << 20}).Draw(t, "page")),
		parquet.MaxRowsPerRowGroup(int64(rapid.SampledFrom([]int{7, 150, 1000}).Draw(t, "group"))),
		parquet.DataPageVersion(rapid.IntRange(1, 2).Draw(t, "version")))

	asCSV = strings.Join(names, ",") + "\n"
	for _, l := range lines {
		asCSV += fmt.Sprintf("%s,%s,%s,%s,%s,%v,Usage,true\n",
			l.start.Format(time.RFC3339), l.end.Format(time.RFC3339), l.usageType, l.zone, l.resource, l.amount)
		values := []parquet.Value{
			parquet.ValueOf(l.start.UnixMilli()), parquet.ValueOf(l.end.UnixMicro()), parquet.ValueOf(l.usageType),
			parquet.ValueOf(l.zone), parquet.ValueOf(l.resource), parquet.ValueOf(l.amount),
			parquet.ValueOf("Usage"), parquet.ValueOf(true),
		}
		row := make(parquet.Row, len(names))
		for i, name := range names {
			leaf, _ := schema.Lookup(name)
			row[leaf.ColumnIndex] = values[i].Level(0, 1, leaf.ColumnIndex)
			if values[i].String() == "" {
				row[leaf.ColumnIndex] = parquet.NullValue().Level(0, 0, leaf.ColumnIndex)
			}
		}
		if _, err := writer.WriteRows([]parquet.Row{row}); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return asCSV, packed.String()
}

func TestParquetGivesWhatItsCSVDoes(t *testing.T) {
	for _, kind := range []struct {
		names []string
		spec  file.Spec
	}{
		{names: []string{
			"line_item_usage_start_date", "line_item_usage_end_date", "line_item_usage_type", "line_item_availability_zone",
			"line_item_resource_id", "line_item_usage_amount", "line_item_line_item_type", "checked",
		}},
		{names: []string{"time", "exported", "kind", "zone", "node", "gpus", "note", "checked"},
			spec: file.Spec{Where: map[string][]string{"kind": {"BoxUsage:p5.48xlarge"}, "zone": {"us-east-1a"}}}},
		{names: []string{"start", "end", "kind", "zone", "id", "gpus", "note", "checked"}},
	} {
		rapid.Check(t, func(r *rapid.T) {
			asCSV, asParquet := inBothFormats(r, kind.names, drawLines(r))
			want, wantErr := read(t, asCSV, kind.spec, h100s)
			got, err := read(t, asParquet, kind.spec, h100s)
			if (err == nil) != (wantErr == nil) || !reflect.DeepEqual(got.Hours, want.Hours) || !got.Start.Equal(want.Start) {
				r.Fatalf("got %v, %v; want %v, %v", got, err, want, wantErr)
			}
		})
	}
}

func TestDamagedParquetIsRefusedOrRead(t *testing.T) {
	names := []string{"time", "exported", "kind", "zone", "node", "gpus", "note", "checked"}
	refused := 0
	rapid.Check(t, func(r *rapid.T) {
		_, whole := inBothFormats(r, names, drawLines(r))
		damaged := []byte(whole)
		for range 3 {
			damaged[rapid.IntRange(4, len(damaged)-1).Draw(r, "place")] = rapid.Byte().Draw(r, "byte")
		}
		// A panic on another core would end the whole test run.
		if _, err := read(t, string(damaged), file.Spec{}, h100s); err != nil {
			refused++
		}
	})
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
