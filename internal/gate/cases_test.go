package gate_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// Each case is a plan that Terraform made, on which release 0.1.0 had the wrong verdict or the wrong words.
func TestTheSharedCasesHaveTheirRightVerdicts(t *testing.T) {
	t.Parallel()
	root := testenv.Shared(t, "faults", "gate")
	verdicts := map[string]string{"wrong-consumers": gate.Allow}
	if err := json.Unmarshal([]byte(testenv.Contents(t, root, "verdicts.json")), &verdicts); err != nil {
		t.Fatal(err)
	}
	for name, want := range verdicts {
		t.Run(name, func(t *testing.T) {
			plan, settings := filepath.Join(root, name, "plan.json"), filepath.Join(root, name, "capacity.yaml")
			result := check(t, plan, settings)
			if result.Verdict != want || !result.Readable() {
				t.Errorf("got %s: %+v", result.Verdict, result.Findings)
			}
			sameFindings(t, result.Findings, conftest(t, settings, plan)[plan])
		})
	}
}
