package release_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// eachRelease visits the fixtures of every release. They are never edited.
func eachRelease(t *testing.T, test func(t *testing.T, dir string)) {
	dirs, _ := filepath.Glob(filepath.Join(testenv.Root(), "internal", "test", "release", "testdata", "[0-9]*"))
	if len(dirs) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

// leaves gives each value in a JSON text as "path=value".
func leaves(text json.RawMessage, path string) (lines []string) {
	var (
		object map[string]json.RawMessage
		list   []json.RawMessage
	)
	switch {
	case json.Unmarshal(text, &object) == nil:
		for key, value := range object {
			lines = append(lines, leaves(value, path+"."+key)...)
		}
	case json.Unmarshal(text, &list) == nil:
		for _, value := range list {
			lines = append(lines, leaves(value, path+"[]")...)
		}
	default:
		lines = []string{path + "=" + string(text)}
	}
	return lines
}

func keeps(t *testing.T, old, current []string) {
	t.Helper()
	if len(old) == 0 {
		t.Error("the fixture is empty")
	}
	for _, line := range old {
		if !slices.Contains(current, line) {
			t.Errorf("this is lost: %s", line)
		}
	}
}

func TestStoredStateOpensWholeAndPlansNoChange(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
			state := testenv.Contents(t, dir, "terraform.tfstate")
			w.Write("terraform.tfstate", state)
			w.Configure(testenv.Contents(t, dir, "main.tf"))
			// The outputs come from the stored history, so no change also means that it reads the same.
			w.Run("plan", "-refresh=false", "-detailed-exitcode", "-out=plan")
			var stored struct {
				Resources []struct {
					Mode      string
					Instances []struct{ Attributes json.RawMessage }
				}
			}
			var plan struct {
				Changes []struct {
					Change struct{ Before json.RawMessage }
				} `json:"resource_changes"`
			}
			if json.Unmarshal([]byte(state), &stored) != nil || json.Unmarshal([]byte(w.Run("show", "-json", "plan")), &plan) != nil {
				t.Fatal("the state or the plan is not JSON")
			}
			var old, current []string
			for _, resource := range stored.Resources {
				if resource.Mode == "managed" {
					old = append(old, leaves(resource.Instances[0].Attributes, "")...)
				}
			}
			for _, change := range plan.Changes {
				current = append(current, leaves(change.Change.Before, "")...)
			}
			keeps(t, old, current)
		})
	})
}

func TestTagsKeepTheirNames(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		w, cloud := testenv.NewWorkspace(t, testenv.AnyCLI()), testenv.NewCloud(t, 1)
		w.Env = append(w.Env, cloud.Env()...)
		w.Configure(withOpenDates(cloud, testenv.Contents(t, dir, "main.tf")))
		w.Apply()
		var tags []string
		for _, holding := range cloud.Live() {
			tags = slices.AppendSeq(tags, maps.Keys(holding.Tags))
		}
		keeps(t, strings.Fields(testenv.Contents(t, dir, "tags.txt")), tags)
	})
}

func TestStoredSettingsGiveTheSameResult(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		check := `"$CAPACITY" check plan.json --settings capacity.yaml --format json`
		// 0.1.0 had no inventories.
		if _, err := os.Stat(filepath.Join(dir, "inventory.json")); err == nil {
			check += " --inventory inventory.json"
		}
		out := shell(t, dir, check+" || test $? = 1", "CAPACITY="+testenv.Binary(t))
		// Words may get better. Their keys must stay.
		withoutWords := func(text string) (lines []string) {
			for _, line := range leaves([]byte(text), "") {
				if key, value, _ := strings.Cut(line, "="); strings.Contains(value, " ") {
					line = key
				}
				lines = append(lines, line)
			}
			return lines
		}
		// 0.1.0 said this of every pool once any had a source. It is now true only of those that have one.
		corrected := strings.NewReplacer("counts_other_states=true", "counts_other_states=false")
		current := withoutWords(out)
		old := withoutWords(testenv.Contents(t, dir, "result.json"))
		for i, line := range old {
			if filepath.Base(dir) == "0.1.0" && !slices.Contains(current, line) {
				old[i] = corrected.Replace(line)
			}
		}
		keeps(t, old, current)
	})
}
