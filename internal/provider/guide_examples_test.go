package provider_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// runModuleTest has no sandbox, so a mock that let a call through would fail.
func runModuleTest(t *testing.T, w *testenv.Workspace, example, want string) {
	folder := filepath.Join(testenv.Root(), "examples", "guides", example)
	w.Write("tests/main.tftest.hcl", testenv.Contents(t, folder, "tests", "main.tftest.hcl"))
	w.Configure(testenv.Contents(t, folder, "main.tf"))
	if out := w.Run("test"); !strings.Contains(out, want) {
		t.Errorf("the test printed:\n%s", out)
	}
}

func TestTheMockDefaultsPassAModulesTests(t *testing.T) {
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		runModuleTest(t, w, "module-test", "2 passed, 0 failed")
	})
}

func TestTheMockDefaultsForSlicesPassOnTerraform(t *testing.T) {
	t.Parallel()
	runModuleTest(t, testenv.NewWorkspace(t, "terraform"), "module-test-slices", "1 passed, 0 failed")
}

func TestTheThreeAccountsExampleTakesAVariableFlag(t *testing.T) {
	t.Parallel()
	testenv.Require(t, "aws")
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	onCloud(t, w)
	w.Configure(testenv.Contents(t, testenv.Root(), "examples", "guides", "three-accounts", "main.tf"))
	out, err := w.Try("plan", "-var", "instances={ production = 6, staging = 2, research = 7 }")
	if err != nil || !strings.Contains(out, "instance_count = 7") {
		t.Errorf("the plan gave %v:\n%s", err, out)
	}
}
