package bench_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// These give each of some numbered things one of 35 pools.
const (
	typeOfThing = `['p5.48xlarge', 'p4d.24xlarge', 'p5en.48xlarge', 'g5.xlarge', 'g5.12xlarge', 'g6.xlarge',
		'g6e.xlarge'][1 + thing % 7]`
	regionOfThing = `['us-east-1', 'us-east-2', 'us-west-2', 'eu-west-1', 'ap-south-1'][1 + thing % 5]`
)

// samplesOfPools has two nodes in each pool, each minute for 90 days, which makes 9 million rows.
const samplesOfPools = `
	SELECT TIMESTAMP '2026-03-01' + to_minutes(minute) AS time, ` + regionOfThing + ` AS region,
		` + typeOfThing + ` AS instance_type, 'node-' || thing AS node, 1 + hash(minute, thing) % 8 AS gpus
	FROM (SELECT range // 70 AS minute, range % 70 AS thing FROM range(90 * 1440 * 70))`

// jobsOfPools has 2 million jobs of up to a day, over 90 days.
const jobsOfPools = `
	SELECT thing AS job_id, start, start + to_seconds((60 + hash(thing, 1) % 86400)::BIGINT) AS "end",
		` + regionOfThing + ` AS region, ` + typeOfThing + ` AS instance_type, 1 + hash(thing) % 8 AS gpus
	FROM (SELECT range AS thing, TIMESTAMP '2026-03-01' + to_seconds(range * 90 * 86400 // 2000000) AS start
		FROM range(2000000))`

// billOfPools is generatedCUR with so many in a hundred of its resources as instances of the 35 pools.
func billOfPools(percent int) string {
	return fmt.Sprintf(`
		SELECT * EXCLUDE (thing) REPLACE (
			if(thing // 35 %% 100 < %d, 'BoxUsage:' || %s, 'EBS:VolumeUsage.gp' || thing %% 300) AS line_item_usage_type,
			%[3]s || 'a' AS line_item_availability_zone, %[3]s AS product_region_code)
		FROM (SELECT *, (hash(line_item_resource_id) %% 35000)::BIGINT AS thing FROM (%s))`,
		percent, typeOfThing, regionOfThing, generatedCUR)
}

// BenchmarkAllPools times 35 pools beside one pool of the same file.
func BenchmarkAllPools(b *testing.B) {
	for _, source := range []struct{ name, query string }{
		{"samples.csv", samplesOfPools},
		{"jobs.csv", jobsOfPools},
		{"bill_tenth_instances.parquet", billOfPools(10)},
		{"bill_half_instances.parquet", billOfPools(50)},
		{"bill_all_instances.parquet", billOfPools(100)},
	} {
		b.Run(source.name, func(b *testing.B) {
			path := filepath.Join(cmp.Or(os.Getenv("BENCH_KEEP"), b.TempDir()), source.name)
			write := fmt.Sprintf("COPY (%s) TO '%s'", source.query, path)
			out, err := exec.Command(testenv.Tool(b, "duckdb"), "-c", write).CombinedOutput()
			if err != nil {
				b.Fatalf("%v: %s", err, out)
			}
			racePools(b, path)
		})
	}
}

// racePools fails unless there are 35 pools, and one of them is what it gives alone.
func racePools(b *testing.B, path string) {
	floor := func(name string, arguments ...string) contender {
		common := []string{"floor", path, "--format", "json", "--unit", "gpu"}
		return running(name, testenv.Binary(b), append(common, arguments...)...)
	}
	outputs := race(b,
		floor("all", "--all-pools"), floor("one", "--instance-types", "p5.48xlarge", "--region", "us-east-1"))
	type pool struct{ Region, History string }
	var all struct{ Pools []pool }
	var one pool
	err := cmp.Or(json.Unmarshal([]byte(outputs[0]), &all), json.Unmarshal([]byte(outputs[1]), &one))
	if err != nil || len(all.Pools) != 35 || !slices.Contains(all.Pools, one) {
		b.Fatalf("got %d pools, which must be 35 and include the one: %v", len(all.Pools), err)
	}
}
