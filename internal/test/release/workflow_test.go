package release_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// With -n, make prints its commands and runs none, so this takes a moment and not an hour.
func TestTheScheduledRunPlaysTheSeedThatItPrints(t *testing.T) {
	summary := filepath.Join(t.TempDir(), "summary")
	out := shell(t, testenv.Root(), ".ci/sequences", "MAKEFLAGS=n", "SEED=", "GITHUB_STEP_SUMMARY="+summary)
	printed := regexp.MustCompile(`^First seed: (\d+)\.`).FindStringSubmatch(out)
	if printed == nil || !strings.Contains(out, "-sequences 10000 -seed "+printed[1]) {
		t.Fatalf("it printed:\n%s", out)
	}
	if seed, _ := strconv.Atoi(printed[1]); seed <= 10_000 {
		t.Errorf("seed %d is among those that have been played", seed)
	}
	if !strings.Contains(testenv.Contents(t, summary), printed[1]) {
		t.Error("the run's summary lacks the seed")
	}
}

func TestTheDocsPromiseTheOldestVersionsThatAreRun(t *testing.T) {
	script := testenv.Contents(t, testenv.Root(), ".ci", "install-oldest")
	versions := regexp.MustCompile(`terraform=([\d.]+) opentofu=([\d.]+)`).FindStringSubmatch(script)
	promise := "Terraform " + versions[1] + " or later, or OpenTofu " + versions[2] + " or later"
	for _, page := range []string{"README.md", "templates/index.md.tmpl", "templates/guides/install.md.tmpl"} {
		if !strings.Contains(testenv.Contents(t, testenv.Root(), page), promise) {
			t.Errorf("%s does not say %q", page, promise)
		}
	}
	for cli, oldest := range map[string]string{"terraform": versions[1], "tofu": versions[2]} {
		// make test-oldest must really run them.
		if os.Getenv("CAPACITY_TEST_OLDEST") != "" && !strings.Contains(testenv.NewWorkspace(t, cli).Run("version"), " v"+oldest+"\n") {
			t.Errorf("%s is not at %s", cli, oldest)
		}
	}
}

func TestTheDataFolderCanBeChosen(t *testing.T) {
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "traces"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("CAPACITY_TEST_DATA", folder)
	if got := testenv.Shared(t, "traces"); got != filepath.Join(folder, "traces") {
		t.Errorf("the traces are looked for in %s", got)
	}
}
