package gate_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// testdata/team-0.1.0 has a team's rules and adapter as written for that release, and result.json is what it printed.
func TestATeamsRulesForTheFirstReleaseFindTheSame(t *testing.T) {
	t.Parallel()
	dir := filepath.Join("testdata", "team-0.1.0")
	plan, settings := filepath.Join(dir, "plan.json"), filepath.Join(dir, "capacity.yaml")
	var recorded gate.Result
	if err := json.Unmarshal([]byte(testenv.Contents(t, dir, "result.json")), &recorded); err != nil {
		t.Fatal(err)
	}

	result := gate.Check(t.Context(), gate.Request{
		Plans: gate.Paths(plan), Settings: gate.Paths(settings), Policies: []string{dir},
	})
	// That release's printed waivers named no type or region.
	for i, finding := range result.Findings {
		result.Findings[i].Remedy = strings.ReplaceAll(finding.Remedy, `instance_type: "p5.48xlarge", region: "us-east-1", `, "")
	}
	sameFindings(t, result.Findings, recorded.Findings)

	t.Run("exported", func(t *testing.T) {
		exported := t.TempDir()
		files, err := gate.Export(t.Context(), "conftest", gate.Paths(settings), []string{dir})
		if err != nil || files.Save(exported, false) != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "conftest"), "test", "--policy", exported, plan)
		out, _ := cmd.CombinedOutput()
		missing := slices.DeleteFunc(slices.Clone(recorded.Findings), func(f gate.Finding) bool {
			return strings.Contains(string(out), f.Message)
		})
		if len(missing) > 0 {
			t.Errorf("conftest lacks %+v:\n%s", missing, out)
		}
	})
}

func TestAnExportReplacesThatOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	earlier := gate.Files{
		"capacity_gate/pools.rego": []byte("package capacity_gate.pools"),
		"capacity_gate/ours.rego":  []byte("package ours"),
	}
	files, err := gate.Export(t.Context(), "conftest", nil, nil)
	if err != nil || earlier.Save(dir, false) != nil {
		t.Fatal(err)
	}
	if err := files.Save(dir, false); err == nil || !strings.Contains(err.Error(), "--force") {
		t.Errorf("without force, got %v", err)
	}
	if err := files.Save(dir, true); err != nil {
		t.Fatal(err)
	}
	for name, wanted := range map[string]bool{"pools.rego": false, "model/pools.rego": true, "ours.rego": true} {
		_, err := os.Stat(filepath.Join(dir, "capacity_gate", name))
		if (err == nil) != wanted {
			t.Errorf("%s: %v", name, err)
		}
	}
}
