package file_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

func TestALoneNumberIsBelievedUnlessItsNameSaysOtherwise(t *testing.T) {
	exports := map[string]export{}
	for _, name := range []string{
		"value", "count", "demand", "NORM_USAGE", "gpus", "gpu", "h100_gpus", "number_of_gpus", "gpu_hours", "gpu_requests",
		"total_gpus", "quota_used", "gpu-node", "research", "p5.48xlarge", "GPUs in use", "sum(node_gpu_usage_total)",
	} {
		exports[name] = export{content: "time," + name + "\n@1,8\n", want: says("floor 8;", fmt.Sprintf("from %q", name))}
	}
	for _, name := range []string{
		"index", "node_id", "JobID", "priority", "exit_code", "ncpus", "cpu_usage", "cores", "gpu_nodes", "NNodes",
		"running_jobs", "pods", "gpu_util", "busy %", "cost", "usd_per_hour", "mem_gb", "gpu_seconds", "disk_usage",
		"idle_gpus", "gpu_capacity", "pendingGpus", "gpus_per_node", "GroupInServiceInstances",
	} {
		exports[name] = export{content: "time," + name + "\n@1,8\n", want: says("refused", "does not seem to count GPUs")}
		exports[name+", named"] = export{content: "time," + name + "\n@1,8\n", spec: file.Spec{ValueColumn: name}, want: says("floor 8;")}
	}
	checkExports(t, exports)
}

func TestCellsAndNeighboursAreEvidence(t *testing.T) {
	checkExports(t, map[string]export{
		"rounds":                   {content: "time,n\n@1,0\n@1,1\n@1,2\n@1,3\n@2,0\n@2,1\n@2,2\n@2,3\n", want: says("number the rows or the devices")},
		"a device beside its load": {content: "time,gpu,util\n@1,0,80\n@1,7,90\n", want: says(`what "util" is about`)},
		"a number beside a size":   {content: "time,card,used\n@1,3,80 MiB\n", want: says(`what "used" is about`)},
		"GPUs as text":             {content: "time,foo,gpus\n@1,3,h100:8\n", want: says(`what "gpus" is about`)},
		"a value for each GPU":     {content: "time,gpu_id,value\n@1,0,80\n@1,1,90\n", want: says("each row is one GPU")},
		"a flag for each GPU":      {content: "time,gpu_id,value\n@1,0,1\n@1,1,1\n", want: says("floor 2;")},
		"a count beside GPUs":      {content: "time,h100_gpus,count\n@1,8,90\n", want: says("set value_column")},
		"GPUs beside other usage":  {content: "time,gpus,cpu_usage\n@1,8,90\n", want: says("floor 8;")},
		"a job's GPU-hours":        {content: "start,end,gpu_hours\n@1,@3,16\n", want: says("total over time")},
		"types of GPU":             {content: "time,gpu_type,gpus\n@1,H100,8\n@1,A10G,9\n", want: says("floor 8;")},
		"types under any name":     {content: "time,series,gpus\n@1,p5.48xlarge,8\n@1,g5.xlarge,9\n", want: says("floor 8;")},
		"full nodes":               {content: "time,x,gpus\n@1,a,8\n@1,b,8\n@2,a,8\n@2,b,8\n", want: says("floor 16;")},
		"nodes of one job":         {content: "time,node,gpus\n@1,a,8\n@1,b,8\n@2,a,4\n@2,b,4\n", want: says("floor 8;")},
		"a copy":                   {content: "time,x,gpus\n@1,a,8\n@1,b,8\n@2,a,4\n@2,b,4\n", want: says("floor 4;", "as replicas")},
		"a copy, overruled": {content: "time,x,gpus\n@1,a,8\n@1,b,8\n@2,a,4\n@2,b,4\n",
			spec: file.Spec{LabelColumns: []string{"x"}}, want: says("floor 8;")},
		"a fleet and its use": {content: "time,gpus,in_use\n@1,64,8\n", want: says("set value_column")},
		"GPUs beside CPUs":    {content: "time,gpu_num,cpu_num\n@1,8,96\n", want: says("floor 8;")},
		"statistics as rows":  {content: "time,stat,gpus\n@1,min,8\n@1,max,20\n", want: says(`by "stat"`)},
		"statistics, chosen": {content: "time,stat,gpus\n@1,min,8\n@1,max,20\n",
			spec: file.Spec{Where: map[string][]string{"stat": {"min"}}}, want: says("floor 8;")},
		"a queue called cpu":    {content: "time,queue,gpus\n@1,cpu,0\n@1,big,8\n", want: says("floor 8;")},
		"a pod called storage":  {content: "time,pod,gpus\n@1,storage,0\n@1,p10,8\n", want: says("floor 8;")},
		"events":                {content: "time,event,gpus\n@1,START,8\n@2,STOP,8\n", want: says("the rows are events")},
		"several units":         {content: "start,end,quantity,unit\n@1,@2,8,GPU-hours\n@1,@2,500,GB\n", want: says(`by "unit"`)},
		"a blank total":         {content: "time,team,gpus\n@1,a,8\n@1,,8\n", want: says("If they are totals")},
		"other clouds' types":   {content: "time,instance_type,gpus\n@1,p5.48xlarge,8\n@1,a3-highgpu-8g,9\n@1,NC6,9\n", want: says("floor 8;")},
		"another region's zone": {content: "time,zone,gpus\n@1,us-east-1a,8\n@1,us-west-2b,9\n", want: says("floor 8;")},
		"models under type":     {content: "time,type,gpus\n@1,H100,8\n@1,T4,9\n", want: says("floor 8;")},
		"slices as resources":   {content: "time,resource,gpus\n@1,nvidia.com/gpu,8\n@1,nvidia.com/mig-1g.10gb,7\n", want: says("floor 9;")},
		"days as jobs":          {content: "start,end,gpus\n2026-03-01,2026-03-02,40\n", want: says("The times are dates alone")},
		"a pause": {content: "time,gpus\n2026-03-25 13:00,8\n2026-03-25 13:01,8\n2026-03-25 14:58,8\n2026-03-25 14:59,8\n",
			want: says("1 pause", "117 minutes")},
		"a job that waits": {content: "start,end,phase,gpus\n@1,@3,Running,8\n@1,@3,Pending,8\n", want: says("floor 8;")},
		"PBS's IDs":        {content: "job_id,start,end,ngpus\n100.pbs01,@1,@3,4\n200.1,@1,@3,2\n200.2,@1,@3,2\n", want: says("floor 8;")},
		"only totals":      {content: "time,team,gpus\n@1,all,8\n@1,all,8\n", want: says("floor 8;")},
	})
}

func TestJobsWithADuration(t *testing.T) {
	exports := map[string]export{
		"from the end":       {content: "end,duration_h,gpus\n@3,2,8\n@3,1,1\n", want: says("floor 8; mean 8.5;")},
		"no unit":            {content: "start,duration,gpus\n@1,7200,8\n", want: says("floor 8;", "taken to be in seconds")},
		"no unit, beside ms": {content: "start,duration,gpus\n1774443600000,7200000,8\n", want: says("set duration_unit")},
		"named": {content: "at,took,gpus\n@1,120,8\n@1,60,1\n", want: says("floor 8; mean 8.5;"),
			spec: file.Spec{StartColumn: "at", DurationColumn: "took", DurationUnit: "minutes"}},
		"no duration":        {content: "start,duration_s,gpus\n@1,7200,1\n@1,,8\n", want: says("floor 1;", "not known to be running")},
		"a row of units":     {content: "start,duration,gpus\nUTC,s,count\n@1,7200,8\n", want: says("lines 1 and 2 both look like a header")},
		"only submitted":     {content: "submit_time,duration,gpus\n@1,7200,8\n", want: says("set start_column")},
		"jobs or samples":    {content: "timestamp,duration,gpus\n@1,7200,8\n@2,60,8\n", want: says("jobs or samples")},
		"samples of an hour": {content: "timestamp,duration,gpus\n@1,3600,8\n@2,3600,8\n", want: says("floor 8;", "a time series")},
		"jobs with one time": {content: "job_id,start_time,gpus\na,@1,8\n", want: says("only one time")},
		"hours or minutes":   {content: "start,duration,gpus\n@1,02:00,8\n", want: says("line 2", "not a duration")},
		"cancelled in a queue": {content: "start,end,state,gpus\n@1,@3,done,1\n,@3,CANCELLED,8\n",
			spec: file.Spec{MissingStart: "running"}, want: says("floor 1;")},
	}
	for column, two := range map[string][2]string{
		"duration_s": {"7200", "3600"}, "Runtime (min)": {"120", "60"}, "durationMs": {"7200000", "3600000"},
		"elapsed": {"02:00:00", "0-01:00:00"}, "duration_us": {"7200000000", "3600000000"}, "duration": {"PT2H", "PT60M"}, "run_time": {"0 days 02:00:00", "1h"},
	} {
		content := fmt.Sprintf("start,%s,gpus\n@1,%s,8\n@1,%s,1\n", column, two[0], two[1])
		exports[column] = export{content: content, want: says("floor 8; mean 8.5;")}
	}
	checkExports(t, exports)
}

func TestAFolderCanNameThePool(t *testing.T) {
	root := t.TempDir()
	for folder, gpus := range map[string]string{
		"day=1/instance_type=p5.48xlarge": "8", "day=2/instance_type=p5.48xlarge": "8", "day=1/instance_type=g5.xlarge": "100",
	} {
		path := filepath.Join(root, folder, "usage.csv")
		content := expand("time,node,gpus\n@1,n" + gpus + "," + gpus + "\n")
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	spec := file.Spec{Path: filepath.Join(root, "*", "*", "usage.csv")}
	series, err := spec.Read(t.Context(), awsconfig.Access{}, h100s, testWindow)
	if got := minimums(series); err != nil || !slices.Equal(got, []float64{8}) {
		t.Errorf("got %v, %v", got, err)
	}
}

// grid is a table whose rows can be given further columns.
type grid struct {
	header []string
	rows   [][]string
}

func (g grid) floor(t *testing.T) (floor float64, err error) {
	content := strings.Join(g.header, ",") + "\n"
	for _, row := range g.rows {
		content += strings.Join(row, ",") + "\n"
	}
	series, err := read(t, content, file.Spec{}, poolOf(catalog.GPU, "p5.48xlarge"))
	if err != nil {
		return 0, err
	}
	found, err := usage.FindFloor(series, testWindow)
	return found.Value, err
}

func (g grid) withColumn(name string, cell func(row int) string) grid {
	wider := grid{header: append(g.header[:len(g.header):len(g.header)], name)}
	for i, row := range g.rows {
		wider.rows = append(wider.rows, append(row[:len(row):len(row)], cell(i)))
	}
	return wider
}

// withCopies repeats some of the rows, told apart from the originals only by a new column.
func (g grid) withCopies(column, original, copied string, wanted func(row []string) bool) grid {
	count := len(g.rows)
	for _, row := range g.rows[:count] {
		if wanted(row) {
			g.rows = append(g.rows[:len(g.rows):len(g.rows)], row)
		}
	}
	return g.withColumn(column, func(row int) string {
		if row < count {
			return original
		}
		return copied
	})
}

// drawUsage has the node in its second column. Every series changes, as a real one does.
func drawUsage(t *rapid.T) grid {
	amount := rapid.SampledFrom([]string{"gpus", "value", "busy"}).Draw(t, "amount")
	isJobs := rapid.Bool().Draw(t, "jobs")
	g := grid{header: []string{"time", "node", amount}}
	if isJobs {
		g.header = []string{"start", "job_id", amount, "end"}
	}
	stamp := func(step int) string {
		return firstHour.Add(time.Duration(step) * 30 * time.Minute).Format(time.RFC3339)
	}
	for node := range rapid.IntRange(1, 3).Draw(t, "nodes") {
		for step := range 8 {
			gpus := fmt.Sprint(10*(step%2) + rapid.IntRange(1, 8).Draw(t, "gpus"))
			row := []string{stamp(step), fmt.Sprint("n", node), gpus}
			if isJobs {
				row = append(row, stamp(step+1))
			}
			g.rows = append(g.rows, row)
		}
	}
	if rapid.Bool().Draw(t, "pasted twice") {
		g.rows = append(g.rows, g.rows...)
	}
	return g
}

func TestWhatIsNotThePoolsUsageNeverRaisesAFloor(t *testing.T) {
	measured := map[string]int{}
	rapid.Check(t, func(r *rapid.T) {
		base := drawUsage(r)
		want, err := base.floor(t)
		if err != nil {
			r.Fatal(err)
		}
		number := rapid.SampledFrom([]string{
			"index", "x", "batch", "temperature", "cpus", "price", "queue_length", "attempt", "disk_usage", "scrape_id", "n",
		}).Draw(r, "number")
		most := rapid.SampledFrom([]int{1, 7, 1000}).Draw(r, "most")
		replica := rapid.SampledFrom([]string{"replica", "prometheus_replica", "instance", "pod", "source", "x"}).Draw(r, "replica")
		pool := rapid.SampledFrom([][3]string{
			{"instance_type", "p5.48xlarge", "g5.xlarge"}, {"region", "us-east-1", "us-west-2"},
			{"gpu_model", "NVIDIA H100", "Tesla T4"}, {"sku", "p5.48xlarge", "p4d.24xlarge"},
		}).Draw(r, "pool")
		onlyFirstNode := rapid.Bool().Draw(r, "only the first node")
		copied := func(row []string) bool { return !onlyFirstNode || row[1] == "n0" }

		for name, changed := range map[string]grid{
			"an unrelated number": base.withColumn(number, func(int) string { return fmt.Sprint(rapid.IntRange(0, most).Draw(r, "n")) }),
			"a replica":           base.withCopies(replica, "a", "b", copied),
			"another pool":        base.withCopies(pool[0], pool[1], pool[2], copied),
		} {
			got, err := changed.floor(t)
			if err == nil {
				measured[name]++
			}
			if err == nil && got > want {
				r.Fatalf("%s raised the floor from %v to %v: %v", name, want, got, changed)
			}
		}
	})
	// A refusal never raises a floor, so the property would hold of a reader that refused everything.
	if len(measured) != 3 {
		t.Errorf("only these gave a floor: %v", measured)
	}
}
