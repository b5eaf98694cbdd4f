package provider_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// The reference pages' examples refer to each other, so they are planned as one configuration.
func TestTheDocumentedExamplesPlan(t *testing.T) {
	var config strings.Builder
	for _, pattern := range []string{"provider/*.tf", "resources/*/*.tf", "data-sources/*/*.tf", "functions/*/*.tf"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Root(), "examples", pattern))
		for _, path := range paths {
			example, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			config.Write(example)
		}
	}
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		onCloud(t, w)
		w.Write("usage.csv", testenv.Usage(32))
		w.Write("year.csv", testenv.UsageOver(400, 32))
		w.Configure(config.String())
		if out := w.Run("plan"); !strings.Contains(out, "Plan: 11 to add") || !strings.Contains(strings.Join(strings.Fields(out), " "), "+ break_even = 0.799499 + cause = \"quota\" + instances = 13") {
			t.Errorf("the plan printed:\n%s", out)
		}
	})
}
