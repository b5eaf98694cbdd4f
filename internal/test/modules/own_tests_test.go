package modules_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestEachModulePassesItsOwnTests(t *testing.T) {
	t.Parallel()
	testenv.Require(t, "aws")
	for _, module := range []string{"serving-pool", "training-block", "karpenter-node-class"} {
		t.Run(module, func(t *testing.T) {
			t.Parallel()
			testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
				copyModule(t, module, w.Dir)
				w.Run("init", "-test-directory=tests/sandbox")

				// There is no sandbox yet, so a mock that let a call through would fail.
				t.Run("mocks", func(t *testing.T) { passesEveryRun(t, w, "tests") })

				t.Run("sandbox", func(t *testing.T) {
					cloud := testenv.NewCloud(t, 1)
					w.Env = append(w.Env, cloud.Env()...)
					passesEveryRun(t, w, "tests/sandbox")
					if cloud.Purchases() == 0 {
						t.Error("the tests bought nothing")
					}
					account{t: t, cloud: cloud}.wantNothingLeft()
				})
			})
		})
	}
}

func passesEveryRun(t *testing.T, w *testenv.Workspace, folder string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(w.Dir, folder, "*.tftest.hcl"))
	runs := 0
	for _, file := range files {
		runs += strings.Count(testenv.Contents(t, file), "\nrun \"")
	}
	out, err := w.Command("test", "-test-directory="+folder).CombinedOutput()
	if err != nil || runs == 0 || !strings.Contains(string(out), fmt.Sprintf(" %d passed, 0 failed", runs)) {
		t.Errorf("want %d runs to pass: %v\n%s", runs, err, out)
	}
}
