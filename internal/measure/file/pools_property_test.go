package file_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var fleetTypes = []string{"p5.48xlarge", "p4d.24xlarge", "g5.xlarge"}

// fleetRow is what one node held for some minutes. Each kind of file writes it in its own way.
type fleetRow struct {
	start, end                 time.Time
	instanceType, spelt        string
	region, zone, node, amount string
}

func (r fleetRow) from() string { return r.start.Format(time.RFC3339) }
func (r fleetRow) to() string   { return r.end.Format(time.RFC3339) }

// drawFleet has pools that come late, retire and miss samples, in rows that may be repeated and shuffled.
func drawFleet(t *rapid.T) []fleetRow {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	step := rapid.SampledFrom([]time.Duration{20 * time.Minute, time.Hour}).Draw(t, "step")
	const steps = 9
	var rows []fleetRow
	for node := range rapid.IntRange(1, 9).Draw(t, "nodes") {
		row := fleetRow{instanceType: fleetTypes[random.IntN(3)], node: fmt.Sprint("i-", node)}
		row.region = []string{"us-east-1", "eu-west-1"}[random.IntN(2)]
		row.zone = row.region + []string{"a", "b"}[random.IntN(2)]
		first, last := random.IntN(3), 3+random.IntN(steps-3)
		if node == 0 {
			first, last = 0, steps
		}
		for i := first; i <= last; i++ {
			row.start = firstHour.Add(time.Duration(i) * step)
			row.end = row.start.Add(step)
			row.amount = fmt.Sprint(1 + random.IntN(8))
			spellings := []string{row.instanceType, strings.ToUpper(row.instanceType), strings.Replace(row.instanceType, ".", "_", 1)}
			row.spelt = spellings[random.IntN(3)]
			if node == 0 || random.IntN(10) > 0 {
				rows = append(rows, row)
			}
		}
	}
	if rapid.Bool().Draw(t, "has a repeat") {
		rows = append(rows, rows[random.IntN(len(rows))])
	}
	if rapid.Bool().Draw(t, "shuffled") {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	return rows
}

// fleetFiles are by their path.
type fleetFiles map[string]string

func asTable(header string, cells func(i int, r fleetRow) []string) func([]fleetRow) fleetFiles {
	return func(rows []fleetRow) fleetFiles {
		separator := ","
		if strings.Contains(header, "|") {
			separator = "|"
		}
		text := header + "\n"
		for i, row := range rows {
			text += strings.Join(cells(i, row), separator) + "\n"
		}
		return fleetFiles{"all/usage": text}
	}
}

func asParquet(asCSV func([]fleetRow) fleetFiles) func([]fleetRow) fleetFiles {
	return func(rows []fleetRow) fleetFiles {
		lines := strings.Split(strings.TrimSpace(asCSV(rows)["all/usage"]), "\n")
		header, columns := strings.Split(lines[0], ","), parquet.Group{}
		for _, name := range header {
			columns[name] = parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
		}
		var out bytes.Buffer
		writer := parquet.NewWriter(&out, parquet.NewSchema("usage", columns), parquet.MaxRowsPerRowGroup(40))
		for _, line := range lines[1:] {
			row := map[string]string{}
			for i, cell := range strings.Split(line, ",") {
				row[header[i]] = cell
			}
			_ = writer.Write(row)
		}
		_ = writer.Close()
		return fleetFiles{"all/usage": out.String()}
	}
}

func inFolders(rows []fleetRow) fleetFiles {
	files := fleetFiles{}
	for _, r := range rows {
		path := fmt.Sprintf("instance_type=%s/%s", r.instanceType, r.region)
		if files[path] == "" {
			files[path] = "time,region,node,gpus\n"
		}
		files[path] += strings.Join([]string{r.from(), r.region, r.node, r.amount}, ",") + "\n"
	}
	return files
}

func asAnswer(layout string, series func(r fleetRow) string) func([]fleetRow) fleetFiles {
	return func(rows []fleetRow) fleetFiles {
		var all []string
		for _, row := range rows {
			all = append(all, series(row))
		}
		return fleetFiles{"all/usage": fmt.Sprintf(layout, strings.Join(all, ","))}
	}
}

var (
	fleetSamples = asTable("time,instance_type,region,node,gpus", func(_ int, r fleetRow) []string {
		return []string{r.from(), r.spelt, r.region, r.node, r.amount}
	})
	fleetCUR = asTable("line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,"+
		"line_item_usage_type,line_item_availability_zone,line_item_resource_id,line_item_usage_amount",
		func(_ int, r fleetRow) []string {
			return []string{r.from(), r.to(), "Usage", "X-BoxUsage:" + r.instanceType, r.zone, r.node, "0.1234567" + r.amount}
		})
)

var kindsOfFleetFile = map[string]func([]fleetRow) fleetFiles{
	"samples":            fleetSamples,
	"samples in Parquet": asParquet(fleetSamples),
	"samples in folders": inFolders,
	"samples by zone": asTable("time,type,az,source,gpus", func(_ int, r fleetRow) []string {
		return []string{r.from(), r.spelt, r.zone, r.node, r.amount}
	}),
	"samples by model": asTable("time,gpu_model,region,node,gpus", func(_ int, r fleetRow) []string {
		return []string{r.from(), "NVIDIA " + catalog.ModelOf(r.instanceType), r.region, r.node, r.amount}
	}),
	"jobs": asTable("job_id,start,end,instance_type,region,gpus", func(i int, r fleetRow) []string {
		return []string{fmt.Sprint(i), r.from(), r.to(), r.spelt, r.region, r.amount}
	}),
	"Slurm": asTable("JobIDRaw|Start|End|Region|AllocTRES", func(i int, r fleetRow) []string {
		typed := fmt.Sprintf(",gres/gpu:%s=%s", catalog.ModelOf(r.instanceType), r.amount)
		if r.amount == "3" && i > 3 {
			typed = ""
		}
		return []string{fmt.Sprint(i), r.from(), r.to(), r.region, "cpu=4,gres/gpu=" + r.amount + typed}
	}),
	"CUR":            fleetCUR,
	"CUR in Parquet": asParquet(fleetCUR),
	"FOCUS": asTable("ChargePeriodStart,ChargePeriodEnd,ChargeCategory,ChargeDescription,RegionId,ResourceId,"+
		"ConsumedUnit,ConsumedQuantity", func(_ int, r fleetRow) []string {
		return []string{r.from(), r.to(), "Usage", "Linux " + r.instanceType + " Hour", r.region, r.node, "Hours", "0." + r.amount}
	}),
	"Prometheus": asAnswer(`{"status":"success","data":{"resultType":"matrix","result":[%s]}}`, func(r fleetRow) string {
		labels, _ := json.Marshal(map[string]string{
			"__name__": "kueue_cluster_queue_resource_usage", "resource": "nvidia.com/gpu",
			"instance_type": r.spelt, "region": r.region, "cluster_queue": r.node,
		})
		return fmt.Sprintf(`{"metric":%s,"values":[[%d,%q]]}`, labels, r.start.Unix(), r.amount)
	}),
	"Datadog": asAnswer(`{"status":"ok","series":[%s]}`, func(r fleetRow) string {
		return fmt.Sprintf(`{"metric":"gpus.used","scope":"instance-type:%s,region:%s,host:%s","pointlist":[[%d,%s]]}`,
			r.spelt, r.region, r.node, r.start.UnixMilli(), r.amount)
	}),
}

func (files fleetFiles) savedIn(t rapid.TB, folder string) file.Spec {
	folder, _ = os.MkdirTemp(folder, "")
	for path, content := range files {
		path = filepath.Join(folder, path)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return file.Spec{Path: filepath.Join(folder, "*", "*")}
}

// comparableOf drops the caveats about other pools' rows, which only one pool's reading has.
func comparableOf(series usage.Series) usage.Series {
	series.Caveats = slices.DeleteFunc(append([]string{}, series.Caveats...), func(caveat string) bool {
		return strings.HasPrefix(caveat, "Only rows whose") || strings.HasPrefix(caveat, "GPUs of the type")
	})
	return series
}

func TestEachOfAllPoolsIsWhatThatPoolGivesAlone(t *testing.T) {
	folder := t.TempDir()
	within := usage.Pool{Unit: "gpu", InstanceTypes: fleetTypes, UnitsPerInstance: map[string]float64{}}
	for _, instanceType := range fleetTypes {
		within.UnitsPerInstance[instanceType] = usage.SizeOf(instanceType, "gpu")
	}
	kinds := slices.Sorted(maps.Keys(kindsOfFleetFile))
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom(kinds).Draw(t, "kind")
		rows := drawFleet(t)
		spec := kindsOfFleetFile[kind](rows).savedIn(t, folder)
		// With no memory to spare, each pool takes a pass of its own.
		bytes := rapid.SampledFrom([]int{1 << 30, 1 << 30, 0}).Draw(t, "bytes")
		pools, err := spec.ReadPoolsIn(t.Context(), within, testWindow, bytes)
		if err != nil {
			t.Fatal(err)
		}
		unseen := map[string]bool{}
		for _, row := range rows {
			unseen[row.region+row.instanceType] = true
		}
		for _, got := range pools.Each {
			delete(unseen, got.Region+got.InstanceType)
			pool := poolOf("gpu", got.InstanceType)
			pool.Region, pool.UnitsPerInstance = got.Region, map[string]float64{got.InstanceType: within.UnitsPerInstance[got.InstanceType]}
			want, err := spec.Read(t.Context(), awsconfig.Access{}, pool, testWindow)
			if err != nil || !reflect.DeepEqual(comparableOf(got.Series), comparableOf(want)) {
				t.Fatalf("%s: got\n%+v, and alone\n%+v, %v", pool.InWords(), got.Series, want, err)
			}
		}
		// Slurm's only jobs of a model may have no type.
		if len(unseen) > 0 && kind != "Slurm" {
			t.Fatalf("no pool for %v: %q", unseen, pools.Caveats)
		}
	})
}
