package file_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

func poolOf(unit catalog.Unit, instanceType string) usage.Pool {
	shape, _ := catalog.Lookup(strings.TrimPrefix(instanceType, catalog.SageMakerPrefix))
	return usage.Pool{
		Unit: unit, InstanceTypes: []string{instanceType}, Region: "us-east-1",
		UnitsPerInstance: map[string]float64{instanceType: shape.Units(unit)},
	}
}

var h100s = poolOf(catalog.GPU, "p5.48xlarge")

// export is a file, how it is asked for, and pieces of what must come of it. With no pool, that is h100s.
type export struct {
	content string
	spec    file.Spec
	pool    usage.Pool
	want    []string
}

func says(pieces ...string) []string { return pieces }

// outcome is the floor, the mean, how the file was read and its caveats, or else the error.
func (e export) outcome(t *testing.T) string {
	if e.pool.Unit == "" {
		e.pool = h100s
	}
	series, err := read(t, expand(e.content), e.spec, e.pool)
	if err != nil {
		return "refused: " + err.Error()
	}
	floor, err := usage.FindFloor(series, testWindow)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("floor %v; mean %v; %s; %s",
		floor.Value, floor.Mean, series.ReadAs, strings.Join(series.Caveats, " "))
}

func checkExports(t *testing.T, exports map[string]export) {
	t.Helper()
	for name, e := range exports {
		got := e.outcome(t)
		for _, piece := range e.want {
			if !strings.Contains(got, piece) {
				t.Errorf("%s: got %.600s\nwant %q in it", name, got, piece)
			}
		}
	}
}

func TestExportsThatWereOnceMisread(t *testing.T) {
	exports := map[string]export{
		"sacct-no-gpu-field.txt":        {want: says("refused", "no column of this Slurm export counts GPUs")},
		"nvidia-smi-8gpu.csv":           {want: says("floor 0; mean 0;", "a log of nvidia-smi", "utilization.gpu")},
		"prom-dcgm-util.json":           {spec: file.Spec{ValueColumn: "value"}, want: says("floor 8;")},
		"sacct-two-types.txt":           {want: says("floor 8;", `"t4" are left out`, "gpu_types")},
		"sacct-mig.txt":                 {want: says("floor 1;", "not of the pool's model")},
		"sacct-suspended.txt":           {pool: poolOf(catalog.VCPU, "p5.48xlarge"), want: says("floor 96; mean 96;")},
		"sacct-runaway.txt":             {want: says("floor 64;", "set by 1 job with no end", "otherwise it is 0")},
		"prom-kueue-two-replicas.json":  {want: says("floor 8;")},
		"jobs-with-duration.csv":        {want: says("floor 8;", `duration from "duration_s" in seconds`)},
		"jobs-started-before-trace.csv": {want: says("floor 1;", `missing_start to "running", and the floor is 9`)},
		"two-time-columns.csv":          {spec: file.Spec{TimeColumn: "interval_start"}, want: says("floor 8;")},
		"jobs-float-ids.csv":            {want: says("floor 8;")},
		"sacct-fixed-width.txt":         {want: says("floor 8;", "Slurm jobs")},
		"cur1-product-region.csv":       {want: says("floor 32;")},
		"get-metric-statistics.json":    {pool: poolOf(catalog.Instance, "p5.48xlarge"), want: says("floor 4;")},
		"datadog.json":                  {want: says("floor 8;", "a Datadog answer")},
		"cur-sagemaker.csv":             {want: says("refused", "SageMaker's", "instance_types to ml.p5.48xlarge")},
	}
	for name, e := range exports {
		content, err := os.ReadFile(filepath.Join("testdata", "exports", name))
		if err != nil {
			t.Fatal(err)
		}
		e.content = string(content)
		exports[name] = e
	}
	following := func(name string, spec file.Spec, pool usage.Pool, want string) {
		exports[name+", following the message"] = export{exports[name].content, spec, pool, says(want)}
	}
	following("cur-sagemaker.csv", file.Spec{}, poolOf(catalog.GPU, "ml.p5.48xlarge"), "floor 32;")
	following("jobs-started-before-trace.csv", file.Spec{MissingStart: "running"}, h100s, "floor 9;")
	following("sacct-two-types.txt", file.Spec{GPUTypes: []string{"T4"}}, h100s, "floor 16;")
	checkExports(t, exports)
}

// sacct has one job from @1 to @3 for each list of resources.
func sacct(field string, lists ...string) string {
	content := "JobID|Start|End|State|" + field + "\n"
	for id, list := range lists {
		content += fmt.Sprintf("%d|@1|@3|COMPLETED|%s\n", id+1, list)
	}
	return content
}

func TestSlurm(t *testing.T) {
	const ruled = "JobID        Start                End                            AllocTRES\n" +
		"------------ -------------------- -------------------- -------------------\n"
	trainium := poolOf(catalog.GPU, "trn1.32xlarge")
	checkExports(t, map[string]export{
		"untyped":                 {content: sacct("AllocTRES", "gres/gpu=4,gres/gpumem=80G", "cpu=8"), want: says("floor 4;")},
		"untyped beside the pool": {content: sacct("AllocTRES", "gres/gpu=4", "gres/gpu:h100=2,gres/gpu=2"), want: says("floor 6;")},
		"untyped beside two types": {content: sacct("AllocTRES", "gres/gpu=4", "gres/gpu:h100=2", "gres/gpu:t4=1"),
			want: says("floor 2;", `"t4", "untyped" are left out`)},
		"untyped, chosen": {content: sacct("AllocTRES", "gres/gpu=4", "gres/gpu:t4=1"),
			spec: file.Spec{GPUTypes: []string{"untyped"}}, want: says("floor 4;")},
		"a site's own names": {content: sacct("AllocTRES", "gres/gpu:big=4", "gres/gpu:small=2"),
			want: says("floor 6;", "several types are added up")},
		"only another model": {content: sacct("AllocTRES", "gres/gpu:tesla_t4=4"), want: says("refused", "the pool's model, h100")},
		"a mistyped choice": {content: sacct("AllocTRES", "gres/gpu:h100=4"), spec: file.Spec{GPUTypes: []string{"h10"}},
			want: says("refused", `the types are "h100"`)},
		"slices beside whole GPUs": {content: sacct("AllocTRES", "gres/gpu:h100_3g.40gb=7,gres/gpu=7", "gres/gpu:h100=1",
			"gres/gpu:a100_7g.80gb=1"), want: says("floor 4;")},
		"slices with no model": {content: sacct("AllocTRES", "gres/gpu:1g.10gb=7", "gres/gpu:h100=1"), want: says("floor 2;")},
		"Neuron devices and cores": {content: sacct("AllocTRES", "gres/neuron=16,gres/neuroncore=32", "gres/neuroncore=4"),
			pool: trainium, want: says("floor 18;")},
		"a generation's name":   {content: sacct("AllocTRES", "gres/gpu:volta=4", "gres/gpu:2080ti=4"), want: says("the pool's model")},
		"typed only when asked": {content: sacct("ReqTRES|AllocTRES", "gres/gpu:h100=8|gres/gpu=8", "gres/gpu:t4=4|gres/gpu=4"), want: says("floor 8;")},
		"typed by partition":    {content: sacct("Partition|AllocTRES", "gpu-h100|gres/gpu=8", "gpu-t4|gres/gpu=4"), want: says("floor 8;")},
		"little elapsed":        {content: sacct("Elapsed|AllocTRES", "30:00|gres/gpu=8", "02:00:00|gres/gpu=1"), want: says("floor 1; mean 3;")},
		"Neuron beside GPUs":    {content: sacct("AllocTRES", "gres/neuron=16", "gres/gpu:h100=8"), want: says("floor 8;")},
		"GRES":                  {content: sacct("AllocGRES", "gpu:h100:2(IDX:0,1)", "7696487:4", "gpu", "gpu:0"), want: says("floor 7;")},
		"only requests":         {content: sacct("ReqTRES", "gres/gpu=2"), want: says("floor 2;", "only what jobs requested")},
		"CPUs":                  {content: sacct("AllocCPUS", "48"), pool: poolOf(catalog.VCPU, "p5.48xlarge"), want: says("floor 48;")},
		"CPUs in thousands":     {content: sacct("AllocTRES", "cpu=2K"), pool: poolOf(catalog.VCPU, "p5.48xlarge"), want: says("floor 2048;")},
		"nodes":                 {content: sacct("NNodes", "2"), pool: poolOf(catalog.Instance, "p5.48xlarge"), want: says("share a node")},
		"some other number":     {content: sacct("ConsumedEnergyRaw", "48"), want: says("no column of this Slurm export")},
		"an added column":       {content: sacct("AllocCPUS|GPUs", "48|2"), want: says("floor 2;")},
		"a title and a quote":   {content: "Jobs of March\n" + sacct("JobName|AllocTRES", `say "hi|gres/gpu=2`), want: says("floor 2;")},
		"one user's jobs":       {content: "UID|Start|End|AllocTRES\n7|@1|@3|gres/gpu=1\n7|@1|@3|gres/gpu=2\n", want: says("floor 3;")},
		"steps with no ID": {content: "JobName|Start|End|AllocTRES\ntrain|@1|@3|gres/gpu=2\nbatch|@1|@3|gres/gpu=2\n",
			want: says("floor 2;", "With no JobID")},
		"elapsed":  {content: "JobID|Start|Elapsed|AllocTRES\n1|@1|1-00:00:00|gres/gpu=2\n", want: says("floor 2;")},
		"no times": {content: "JobID|Submit|AllocTRES\n1|@1|gres/gpu=2\n", want: says("export Start and End")},
		"partly suspended": {content: sacct("Suspended|AllocTRES", "00:30:00|gres/gpu=8", "00:00:00|gres/gpu=1"),
			want: says("floor 1; mean 7;")},
		"fixed width with steps": {content: ruled + "1            @1 @3          gres/gpu=4\n1.batch      @1 @3          gres/gpu=4\n",
			want: says("floor 4;")},
		"fixed width, cut short": {content: ruled + "1            @1 @3 cpu=128,gres/gpu=1+\n", want: says("line 3", "AllocTRES%200")},
		"fixed width, squeezed":  {content: ruled + "1 @1 @3 gres/gpu=4\n", want: says("line 3", "do not line up")},
	})
}

func TestSlurmJSON(t *testing.T) {
	const older = `{"job_id": 1, "partition": "gpu", "state": {"current": "COMPLETED"}, "steps": [{"tres": {"allocated": []}}],
		"time": {"start": 1774443600, "end": 1774450800, "suspended": 0},
		"tres": {"allocated": [{"type": "cpu", "name": null, "count": 8}, {"type": "gres", "name": "gpu", "count": 4}]}}`
	const newer = `{"job_id": 2, "partition": "big", "state": {"current": ["RUNNING"]},
		"time": {"start": {"set": true, "number": 1774443600}, "end": 0},
		"tres": {"allocated": [{"type": "gres", "name": "gpu", "count": 2}, {"type": "gres", "name": "gpu:h100", "count": 2}]}}`
	const pending = `{"job_id": 3, "state": {"current": ["CANCELLED"]}, "time": {"start": 0, "end": 1774450800}, "tres": {}}`
	all := `{"jobs": [` + older + "," + newer + "," + pending + `], "warnings": [], "errors": []}`
	checkExports(t, map[string]export{
		"both forms":  {content: all, want: says("floor 6;", "Slurm jobs")},
		"a partition": {content: all, spec: file.Spec{Where: map[string][]string{"partition": {"big"}}}, want: says("floor 2;")},
		"an error":    {content: `{"jobs": [], "errors": [{"description": "slurmdbd is down"}]}`, want: says("slurmdbd is down")},
		"no jobs":     {content: `{"jobs": []}`, want: says("has no jobs")},
		"squeue":      {content: `{"jobs": [{"job_id": 1, "start_time": 1774443600}]}`, want: says("not the records of sacct")},
		"cut short":   {content: all[:len(all)-60], want: says("not one whole answer")},
	})
}

func TestNvidiaSMI(t *testing.T) {
	log := func(header string, gpus ...string) string {
		content := "timestamp, " + header + "\n"
		for _, at := range []string{"2026/03/25 13:00:00.001", "2026/03/25 14:00:00.002"} {
			for _, gpu := range gpus {
				content += at + ", " + gpu + "\n"
			}
		}
		return content
	}
	checkExports(t, map[string]export{
		"busy and idle": {content: log("index, utilization.gpu [%]", "0, 80 %", "1, 3 %", "2, 100 %", "3, [N/A]"), want: says("floor 2;")},
		"no units, named": {content: log("index, utilization.gpu [%]", "0, 80", "1, 90"),
			spec: file.Spec{ValueColumn: "utilization.gpu [%]"}, want: says("floor 2;")},
		"two hosts":    {content: log("uuid, index, utilization.gpu [%]", "GPU-a, 0, 80 %", "GPU-b, 0, 80 %"), want: says("floor 2;")},
		"logged twice": {content: log("index, pstate, utilization.gpu [%]", "0, P0, 80 %", "0, P2, 81 %"), want: says("floor 1;")},
		"another model": {content: log("index, name, utilization.gpu [%]", "0, NVIDIA H100 PCIe, 80 %", "1, Tesla T4, 80 %"),
			want: says("floor 1;", "tesla t4")},
		"only memory": {content: log("index, memory.used [MiB]", "0, 5", "1, 5"), want: says("no utilization.gpu")},
		"no time":     {content: "index, utilization.gpu [%]\n0, 80 %\n", want: says("has timestamp")},
		"the screen":  {content: "+----+\n| NVIDIA-SMI 550.54   Driver Version: 550.54 |\n", want: says("--query-gpu")},
	})
}

// promAnswer has a series with one value at @1 and @2 for each pair of labels and value.
func promAnswer(pairs ...string) string {
	var series []string
	for i := 0; i < len(pairs); i += 2 {
		series = append(series,
			fmt.Sprintf(`{"metric": {%s}, "values": [[1774443600, %[2]q], [1774447200, %[2]q]]}`, pairs[i], pairs[i+1]))
	}
	return `{"status": "success", "data": {"resultType": "matrix", "result": [` + strings.Join(series, ",") + `]}}`
}

func TestSavedAnswers(t *testing.T) {
	const (
		util     = `"__name__": "DCGM_FI_DEV_GPU_UTIL", `
		engine   = `"__name__": "DCGM_FI_PROF_GR_ENGINE_ACTIVE", "UUID": "GPU-a", `
		kueue    = `"__name__": "kueue_cluster_queue_resource_usage", "cluster_queue": "a", `
		requests = `"__name__": "kube_pod_container_resource_requests", "resource": "nvidia_com_gpu", `
	)
	statistics := func(label, points string) string {
		return `{"Label": "` + label + `", "Datapoints": [{"Timestamp": "@2", ` + points + `}, {"Timestamp": "@1", ` + points + `}]}`
	}
	checkExports(t, map[string]export{
		"a GPU shared by pods": {content: promAnswer(util+`"UUID": "GPU-a", "pod": "x"`, "80", util+`"UUID": "GPU-a", "pod": "y"`, "80",
			util+`"UUID": "GPU-b"`, "9223372036854775794", util+`"UUID": "GPU-c"`, "2"), want: says("floor 1;")},
		"MIG": {content: promAnswer(engine+`"GPU_I_ID": "1", "GPU_I_PROFILE": "3g.40gb"`, "0.9",
			engine+`"GPU_I_ID": "2", "GPU_I_PROFILE": "4g.40gb"`, "0.5"), want: says("floor 1;")},
		"percentages with no name": {content: promAnswer(`"UUID": "GPU-a"`, "80"), spec: file.Spec{ValueColumn: "value"},
			want: says("refused", "each row is one GPU")},
		"memory": {content: promAnswer(`"__name__": "DCGM_FI_DEV_FB_USED"`, "80"), want: says("does not seem to count GPUs")},
		"a stale follower": {content: promAnswer(kueue+`"resource": "nvidia.com/gpu", "replica_role": "follower", "pod": "b"`, "2",
			kueue+`"resource": "nvidia.com/gpu", "replica_role": "leader", "pod": "a"`, "8",
			kueue+`"resource": "cpu", "replica_role": "leader", "pod": "a"`, "96"), want: says("floor 8;")},
		"only a follower": {content: promAnswer(kueue+`"resource": "nvidia.com/gpu", "replica_role": "follower"`, "64"),
			want: says("refused", "only Kueue's followers")},
		"a follower beside a standalone": {content: promAnswer(kueue+`"cluster": "a", "replica_role": "follower"`, "64",
			kueue+`"cluster": "b", "replica_role": "standalone"`, "8"), want: says("floor 8;")},
		"slices with no profile": {content: promAnswer(engine+`"GPU_I_ID": "1"`, "0.9", engine+`"GPU_I_ID": "2"`, "0.9"),
			want: says("floor 0.285714;")},
		"two exporters": {content: promAnswer(requests+`"pod": "ksm-1", "exported_pod": "a", "node": "n"`, "4",
			requests+`"pod": "ksm-2", "exported_pod": "a", "node": "n"`, "4", requests+`"pod": "ksm-1", "exported_pod": "b", "node": "n"`, "4",
			requests+`"pod": "ksm-1", "exported_pod": "waiting"`, "64"), want: says("floor 8;")},
		"two servers": {content: promAnswer(`"team": "1", "prometheus_replica": "a"`, "4", `"team": "1", "prometheus_replica": "b"`, "4",
			`"team": "2"`, "4"), want: says("floor 8;")},
		"what nodes offer": {content: promAnswer(`"__name__": "kube_node_status_allocatable", "resource": "nvidia_com_gpu"`, "64"),
			want: says("capacity that was not in use")},
		"idle and allocated": {content: promAnswer(`"state": "idle"`, "50", `"state": "alloc"`, "8"), want: says(`by "state"`)},
		"a sum of samples": {want: says("its statistic is Sum"), content: `{"MetricDataResults": [{"Id": "m", "Label": "GPUs Sum",
			"Timestamps": ["@1"], "Values": [480], "StatusCode": "Complete"}]}`},
		"the console's maximum": {content: "Id,m1\nFull label,GPUs Maximum 3600\nLabel,GPUs\n@1,64\n", want: says("its statistic is Maximum")},
		"Datadog's sum": {want: says("use .rollup(min"), content: `{"series": [{"metric": "gpus",
			"expression": "sum:gpus{*}.rollup(sum, 3600)", "pointlist": [[1774443600000, 480]]}]}`},
		"two metrics": {content: promAnswer(`"__name__": "a"`, "4", `"__name__": "b"`, "4"), want: says("several measures")},
		"two pools": {content: promAnswer(`"a": "b"`, "1", `"instance_type": "g5.xlarge"`, "4", `"instance_type": "p5.48xlarge"`, "8"),
			want: says("floor 8;")},

		"the lowest statistic": {content: statistics("gpus", `"Maximum": 9, "Average": 6, "Minimum": 4`), want: says("floor 4;")},
		"only a sum":           {content: statistics("gpus", `"Sum": 240`), want: says("--statistics Minimum")},
		"a percentage":         {content: statistics("busy", `"Average": 60, "Unit": "Percent"`), want: says("its unit is Percent")},
		"another unit":         {content: statistics("GroupInServiceInstances", `"Minimum": 4`), want: says("set unit to instance")},
		"metric data of CPUs": {want: says("a percentage"), content: `{"MetricDataResults": [{"Id": "m", "Label": "CPUUtilization",
			"Timestamps": ["@1"], "Values": [60], "StatusCode": "Complete"}]}`},

		"Datadog's tags": {spec: file.Spec{Where: map[string][]string{"team": {"a"}}}, want: says("floor 8;"),
			content: `{"status": "ok", "series": [{"metric": "gpus", "tag_set": ["team:a"], "unit": null, "pointlist": [[1.7744436e12, 8]]},
			{"metric": "gpus", "scope": "team:b", "pointlist": [[1774443600000, 4], [1774443660000, null]]}]}`},
		"Datadog's version 2": {want: says("floor 12;"), content: `{"data": {"type": "timeseries_response", "attributes": {
			"series": [{"group_tags": ["host:a"]}, {"group_tags": ["host:b"]}], "times": [1774443600000], "values": [[8], [4]]}}}`},
		"Datadog's percentages": {want: says("its unit is percent"), content: `{"series": [{"metric": "busy",
			"unit": [{"family": "percentage", "name": "percent"}, null], "pointlist": [[1774443600000, 80]]}]}`},
		"Datadog's error": {content: `{"errors": ["Forbidden"]}`, want: says("an error from Datadog", "Forbidden")},
		"a list":          {content: `[{"time": 1}]`, want: says("this JSON is not an answer")},
	})
}

func TestBills(t *testing.T) {
	const header = "line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,line_item_usage_type," +
		"line_item_usage_amount,line_item_resource_id,line_item_availability_zone\n"
	const running = header + "@1,@2,Usage,BoxUsage:p5.48xlarge,1,i-1,us-east-1a\n"
	localZone := h100s
	localZone.Zones = []string{"us-east-1-atl-2a"}
	checkExports(t, map[string]export{
		"a fee for hours to come": {content: running + "@3,@4,SavingsPlanRecurringFee,ComputeSP:1yrNoUpfront,1,,\n", want: says("floor 8;")},
		"a retired type":          {content: running + "@2,@3,Usage,BoxUsage:m5.large,1,i-2,us-east-1a\n", want: says("floor 0;")},
		"parts of an hour": {content: header + strings.Repeat("@1,@2,Usage,BoxUsage:p5.48xlarge,0.25,i-1,us-east-1a\n", 2) +
			"@1,@2,DiscountedUsage,BoxUsage:p5.48xlarge,0.5,i-1,us-east-1a\n", want: says("floor 6;", "1 line left out")},
		"over an hour":        {content: header + "@1,@2,DiscountedUsage,BoxUsage:p5.48xlarge,0.5,i-1,us-east-1a\n" + running, want: says("floor 8;")},
		"beside a Local Zone": {content: running + "@1,@2,Usage,ATL2-BoxUsage:p5.48xlarge,2,,us-east-1-atl-2a\n", want: says("floor 8;")},
		"a Local Zone": {content: running + "@1,@2,Usage,ATL2-BoxUsage:p5.48xlarge,2,,us-east-1-atl-2a\n", pool: localZone,
			want: says("floor 16;")},
		"another region": {content: header + "@1,@2,Usage,USW2-BoxUsage:p5.48xlarge,1,,us-west-2a\n", want: says(`were in "us-west-2"`)},
		"no region":      {content: header + "@1,@2,Usage,USW2-BoxUsage:p5.48xlarge,1,,\n", want: says("do not say where")},
		"only Spot":      {content: header + "@1,@2,Usage,SpotUsage:p5.48xlarge,1,,us-east-1a\n", want: says("for Spot")},
		"daily":          {content: header + "2026-03-25,2026-03-26,Usage,BoxUsage:m5.large,24,,\n", want: says("coarser than hourly")},
		"a column short": {content: "lineItem/UsageStartDate,lineItem/UsageAmount\n@1,1\n", want: says("line_item_usage_end_date")},
		"Azure": {content: "Date,MeterCategory,Quantity,CostInBillingCurrency\n@1,Virtual Machines,24,9.5\n",
			want: says("a bill of Azure", "whole day")},
		"one day of anything": {content: "date,meter,quantity\n2026-03-25,a,24\n2026-03-25,b,19.83\n", want: says("coarser than hourly")},
	})
}
