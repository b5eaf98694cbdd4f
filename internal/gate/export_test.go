package gate_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// asSpacelift keeps only what Spacelift documents of a plan.
func asSpacelift(t *testing.T, text string) string {
	var plan struct {
		Timestamp time.Time
		Changes   []struct {
			Address string `json:"address"`
			Type    string `json:"type"`
			Change  struct {
				Actions []string        `json:"actions"`
				Before  json.RawMessage `json:"before"`
				After   json.RawMessage `json:"after"`
			} `json:"change"`
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal([]byte(text), &plan); err != nil {
		t.Fatal(err)
	}
	changes, _ := json.Marshal(plan.Changes)
	return fmt.Sprintf(`{"spacelift": {"request": {"timestamp_ns": %d}}, "terraform": {"resource_changes": %s}}`, plan.Timestamp.UnixNano(), changes)
}

func under(format string) func(*testing.T, string) string {
	return func(_ *testing.T, plan string) string { return fmt.Sprintf(format, plan) }
}

// hosts has what each host queries, and the input that it makes of a plan.
var hosts = map[string]struct {
	query string
	shape func(*testing.T, string) string
}{
	"conftest":  {"[d.msg | some d in data.main.deny]", under("%s")},
	"atlantis":  {"[d.msg | some d in data.main.deny]", under("%s")},
	"opa":       {"[d.msg | some d in data.main.deny]", under("%s")},
	"hcp":       {"data.capacity_policy.deny", under(`{"plan": %s, "run": {}}`)},
	"scalr":     {"data.terraform.deny", under(`{"tfplan": %s, "tfrun": {}}`)},
	"env0":      {"data.env0.deny", under(`{"plan": %s}`)},
	"spacelift": {"data.spacelift.deny", asSpacelift},
}

func TestEachExportInItsHostsShape(t *testing.T) {
	t.Parallel()
	opa := testenv.Tool(t, "opa")
	settings := testenv.Contents(t, "testdata", "plans", "settings.yaml")
	team := filepath.Join("testdata", "team")
	for _, name := range gate.Hosts {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			files, err := gate.Export(t.Context(), name, given(settings), []string{team})
			if err != nil || files.Save(dir, false) != nil {
				t.Fatal(err)
			}
			source := "--data=" + dir
			if name == "opa" {
				source = "--bundle=" + filepath.Join(dir, "bundle.tar.gz")
			}
			denials := func(input string) (fired []string) {
				cmd := exec.CommandContext(t.Context(), opa, "eval", "--format=raw", "--stdin-input", source, hosts[name].query)
				cmd.Stdin = strings.NewReader(input)
				out, err := cmd.CombinedOutput()
				var lines []string
				if err != nil || json.Unmarshal(out, &lines) != nil {
					t.Fatalf("%v: %s", err, out)
				}
				for _, line := range lines {
					fired = append(fired, strings.Trim(strings.Fields(line)[0], "[]"))
				}
				return slices.Compact(slices.Sorted(slices.Values(fired)))
			}
			for plan, want := range map[string]string{"two-regions": "team_policy", "destroy-only": "", "nested-module": "above_floor big_pool", "omitted-match": "untargeted"} {
				if got := strings.Join(denials(hosts[name].shape(t, testenv.Contents(t, "testdata", "plans", plan, "plan.terraform.json"))), " "); got != want {
					t.Errorf("%s is denied by %q, want %q", plan, got, want)
				}
			}
			if got := denials(`{"other": {}}`); !slices.Equal(got, []string{"unreadable_plan"}) {
				t.Errorf("input with no plan is denied by %q", got)
			}
		})
	}
}

func TestAnExportRefusesBadSettings(t *testing.T) {
	if _, err := gate.Export(t.Context(), "hcp", given("capacity: {floor: []}"), nil); err == nil || !strings.Contains(err.Error(), "capacity.floor is not a setting") {
		t.Errorf("got %v", err)
	}
}
