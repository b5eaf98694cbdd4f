package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// gatedFleet is the fleet scenario, and a directory with a plan that adds one p4d.24xlarge to it.
type gatedFleet struct {
	t     *testing.T
	cloud *testenv.Cloud
}

func newGatedFleet(t *testing.T) gatedFleet {
	f := gatedFleet{t: t, cloud: testenv.Staged(t, "fleet")}
	t.Chdir(t.TempDir())
	for _, variable := range f.cloud.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	now := f.cloud.Now().Format(time.RFC3339)
	f.write("plan.json", fmt.Sprintf(`{"format_version": "1.2", "timestamp": %q, "resource_changes": [
		{"address": "capacity_reservation.a", "mode": "managed", "type": "capacity_reservation",
		"change": {"actions": ["create"], "after": {"instance_type": "p4d.24xlarge", "region": "us-east-1",
		"instance_count": 1, "instance_match_criteria": "targeted"}}}]}`, now))
	f.write("capacity.yaml", fmt.Sprintf(`capacity: {floors: [
		{instance_types: [p4d.24xlarge], region: us-east-1, unit: instance, floor: 50, measured_through: %q}]}`, now))
	return f
}

func (f gatedFleet) write(name, text string) {
	f.t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		f.t.Fatal(err)
	}
}

func (f gatedFleet) run(want int, arguments string) string {
	f.t.Helper()
	var stdout, stderr strings.Builder
	env := cli.Env{Stdout: &stdout, Stderr: &stderr, Now: f.cloud.Now}
	if got := cli.Run(f.t.Context(), strings.Fields(arguments), env); got != want {
		f.t.Fatalf("capacity %s exited with %d, want %d:\n%s%s", arguments, got, want, &stderr, &stdout)
	}
	return stdout.String()
}

func (f gatedFleet) setFaults(list string) {
	f.t.Helper()
	request, _ := http.NewRequestWithContext(f.t.Context(), http.MethodPost, f.cloud.URL+"/_sandbox/faults",
		strings.NewReader(list))
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		f.t.Fatal(err)
	}
	reply.Body.Close()
}

func TestTheGateCountsTheFleetOnceItsRemediesAreFollowed(t *testing.T) {
	f := newGatedFleet(t)
	const check = "check plan.json --settings capacity.yaml --inventory inventory.json"
	remedy := func(report string) string {
		command := regexp.MustCompile("Run `capacity (.+) > inventory.json`").FindStringSubmatch(report)
		if command == nil {
			t.Fatalf("no command in:\n%s", report)
		}
		return command[1]
	}

	f.write("inventory.json", f.run(0, "inventory --organization --region us-west-2 --format json"))
	withTheRegion := remedy(f.run(1, check))

	f.setFaults(`[{"account": "333333333333", "region": "us-east-1", "kind": "deny", "times": -1}]`)
	f.write("inventory.json", f.run(1, withTheRegion))
	denial := f.run(1, check)
	if !strings.Contains(denial, "inventory.json has a gap in account 333333333333") {
		t.Errorf("the gap is not named:\n%s", denial)
	}

	f.setFaults(`[]`)
	f.write("inventory.json", f.run(0, remedy(denial)))
	var result gate.Result
	if err := json.Unmarshal([]byte(f.run(0, check+" --format json")), &result); err != nil {
		t.Fatal(err)
	}
	want := 1
	for _, held := range f.cloud.Live() {
		if held.InstanceType == "p4d.24xlarge" && held.Region == "us-east-1" {
			want += held.Total
		}
	}
	if got := result.Pools[0].After; got != float64(want) {
		t.Errorf("the pool has %v instances, and the sandbox %d", got, want)
	}
}
