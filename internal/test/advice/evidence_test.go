package advice_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// usageThatChanges has 640 GPUs with a dip to 300, and another number for its last five days.
func usageThatChanges(lately int) string {
	var csv strings.Builder
	csv.WriteString("time,gpus\n")
	end := time.Now().UTC().Truncate(time.Hour)
	for back := 100 * 24; back > 0; back-- {
		gpus := 640
		switch {
		case back == 50*24:
			gpus = 300
		case back <= 5*24:
			gpus = lately
		}
		fmt.Fprintf(&csv, "%s,%d\n", end.Add(-time.Duration(back)*time.Hour).Format(time.RFC3339), gpus)
	}
	return csv.String()
}

func TestTheWindowsEndHidesNoLowerUsage(t *testing.T) {
	for lately, want := range map[int]string{200: "it fell to 200 GPUs", 340: "demand is falling", 640: "", 900: ""} {
		usage := save(t, "usage.csv", usageThatChanges(lately))
		args := command(usage, p5, "--account off --window-end "+inDays(-5)+rates)
		var stdout, stderr bytes.Buffer
		status := cli.Run(t.Context(), args, cli.Env{Stdout: &stdout, Stderr: &stderr, Now: time.Now})
		if (status == 0) != (want == "") || !strings.Contains(stderr.String(), want) {
			t.Errorf("with %d lately, got %d and %q, want %q", lately, status, &stderr, want)
		}
	}
}

func TestUsageOfSeveralRegionsIsNeverAddedUp(t *testing.T) {
	inBoth := func(column, east, west string) string {
		csv := "time,gpus," + column + "\n"
		_, rows, _ := strings.Cut(testenv.Usage(160), "\n")
		csv += strings.ReplaceAll(rows, "\n", ","+east+"\n") + strings.ReplaceAll(rows, "\n", ","+west+"\n")
		return save(t, "usage.csv", csv)
	}
	byLocation := advise(t, command(inBoth("location", "us-east-1", "us-west-2"), p5, "--account off"))
	clusters := command(inBoth("cluster", "prod-us-east-1", "prod-us-west-2"), p5, "--account off")
	byCluster := advise(t, clusters, "--where", "cluster=prod-us-east-1")
	if byLocation.Quantity != 160 || byCluster.Quantity != 160 {
		t.Errorf("got %v and %v GPUs, want 160", byLocation.Quantity, byCluster.Quantity)
	}
	var stdout, stderr bytes.Buffer
	status := cli.Run(t.Context(), clusters, cli.Env{Stdout: &stdout, Stderr: &stderr, Now: time.Now})
	if status != 2 || !strings.Contains(stderr.String(), "several regions") {
		t.Errorf("got %d and %q", status, &stderr)
	}
}

func TestTheDataSourceHoldsAHistoryToItsRegion(t *testing.T) {
	usage := save(t, "usage.csv", testenv.Usage(364))
	config := func(historyRegion string) string {
		return fmt.Sprintf(`
data "capacity_floor" "h100" {
  instance_types = ["p5.48xlarge"]
  region         = "us-east-1"
  unit           = "gpu"
  file           = { path = %q }
}
data "capacity_options" "elsewhere" {
  instance_type     = "p5.48xlarge"
  availability_zone = "eu-west-1a"
  start_date        = "%sT00:00:00Z"
  duration_days     = 180
  history           = data.capacity_floor.h100.history
  history_region    = %s
}
output "caveats" { value = data.capacity_options.elsewhere.caveats }
`, usage, inDays(30), historyRegion)
	}
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	w.Configure(config("null"))
	planned := w.Run("plan")
	if !strings.Contains(planned, "The history is taken to be of eu-west-1") {
		t.Error(planned)
	}
	w.Configure(config("data.capacity_floor.h100.region"))
	w.Refuses("measured for us-east-1, and the orders would be in eu-west-1", "plan")
}
