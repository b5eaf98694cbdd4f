package measure_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestEveryExportSample(t *testing.T) {
	folder, cloud := testenv.Shared(t, "traces", "formats"), testenv.NewCloud(t, 1)
	samples := map[string]struct {
		spec file.Spec
		want string
	}{
		"sacct-all-fields-line-break.txt":       {want: "floor 0, peak 1280,"},
		"sacct-gpu.txt":                         {want: "floor 0, peak 1280,"},
		"sacct-all-fields-plain.txt":            {want: "gres/gpu"},
		"sacct-jobs-and-steps.txt":              {want: "with AllocTRES among the fields"},
		"prometheus-two-series-with-gaps.json":  {file.Spec{Where: map[string][]string{"instance_type": {"B"}}}, "floor 364, peak 1000, 2160 hours"},
		"prometheus-instant-samples.json":       {want: "floor 134,"},
		"prometheus-min-over-time.json":         {file.Spec{StampedAtEnd: true}, "floor 118, peak 208, 456 hours to 2020-06-01 00:00"},
		"prometheus-error-too-many-points.json": {want: "11,000 points"},
		"prometheus-empty.json":                 {want: "has no points"},
		"cloudwatch-get-metric-data.json":       {want: "floor 96.85,"},
		"focus-1.0-ec2.csv":                     {want: "floor 0, peak 1,"},
		"aws-price-list-m5-large.json":          {want: "not an answer of Prometheus"},
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		sample, known := samples[entry.Name()]
		sample.spec.Path = filepath.Join(folder, entry.Name())
		pool := usage.Pool{Unit: "gpu"}
		if strings.HasPrefix(entry.Name(), "focus") {
			pool.InstanceTypes, pool.Region = []string{"g5.4xlarge"}, "us-east-1"
		}
		m, err := measure.Floor(t.Context(), cloud.Access(), measure.Choice{File: &sample.spec}, pool, usage.Window{Days: 200})
		if got := fmt.Sprintf("floor %v, peak %v, %d hours to %v, %v", m.Floor, m.Peak, m.Hours, m.WindowEnd, err); !known || !strings.Contains(got, sample.want) {
			t.Errorf("%s: got %s; want %q", entry.Name(), got, sample.want)
		}
	}
}

func TestSlurmCountsEachGPUOnce(t *testing.T) {
	const run = "|2026-03-25T13:00:00|2026-03-25T15:00:00|"
	export := "JobIDRaw|State|Start|End|AllocTRES\n1|COMPLETED" + run + "gres/gpu:a100=4,gres/gpu=4,gres/gpumem=80G\n1.batch|COMPLETED" + run + "gres/gpu=4\n" +
		"2|COMPLETED" + run + "gres/gpu:a100=1,gres/gpu:h100=2\n3|RUNNING|2026-03-25T13:00:00|Unknown|gres/gpu=1\n4|FAILED|2026-03-25T13:00:00|Unknown|gres/gpu=64\n5|PENDING|None|Unknown|\n"
	spec := file.Spec{Path: written(t, "sacct.txt", export+export), GPUTypes: []string{"a100", "h100", "untyped"}}
	m, err := floorOf(t, testenv.NewCloud(t, 1), measure.Choice{File: &spec}, usage.Window{Days: 1})
	if err != nil || m.Floor != 8 || m.Peak != 8 {
		t.Errorf("got floor %v and peak %v, %v", m.Floor, m.Peak, err)
	}
}
