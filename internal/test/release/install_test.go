// Package release_test checks what users download, and what they have stored with earlier releases.
package release_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// shell runs a script, which must succeed, with variables added to the environment.
func shell(t *testing.T, dir, script string, env ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// mainJob runs the README's configuration outside the checkout, with only what was installed.
func mainJob(t *testing.T, mirror, capacity string, alsoDenies ...string) {
	config := regexp.MustCompile("(?s)```hcl[^\n]*\n(.*?)```").FindStringSubmatch(testenv.Contents(t, testenv.Root(), "README.md"))[1]
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := testenv.NewCloud(t, 1)
		w.Env = append(w.Env, cloud.Env()...)
		w.Write("cli.tfrc", fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", mirror))
		w.Write("usage.csv", testenv.Usage(32))
		w.Configure(strings.Replace(config, "= 4", "= 5", 1))
		w.PlanJSON()
		for _, gate := range append(alsoDenies, `"$CAPACITY" check plan.json || test $? = 1`) {
			if out := shell(t, w.Dir, gate, "CAPACITY="+capacity); !strings.Contains(out, "[above_floor]") {
				t.Errorf("%s printed %s", gate, out)
			}
		}
		w.Configure(config)
		w.PlanJSON()
		shell(t, w.Dir, `"$CAPACITY" check plan.json`, "CAPACITY="+capacity)
		w.Run("apply", "plan")
		if live := cloud.Live(); len(live) != 1 || live[0].Total != 4 {
			t.Errorf("the sandbox holds %+v", live)
		}
	})
}

func TestInstalledFromTheArchive(t *testing.T) {
	testenv.Tool(t, "goreleaser")
	testenv.Binary(t)
	dir, platform := t.TempDir(), runtime.GOOS+"_"+runtime.GOARCH
	// One platform, with the flags that the build cache has, or this would take half an hour.
	config := regexp.MustCompile(`(?m)^    targets:.*\n    env:.*\n    flags:.*$`).ReplaceAllString(testenv.Contents(t, testenv.Root(), ".goreleaser.yml"), "    targets: ["+platform+"]")
	shell(t, testenv.Root(), `printf '%s\ndist: %s\n' "$CONFIG" "$DIST" >"$DIST.yml"; .ci/release --snapshot --skip=sign --config "$DIST.yml"`,
		"CONFIG="+config, "DIST="+filepath.Join(dir, "dist"), "VERSION=9.9.9")
	checked := shell(t, filepath.Join(dir, "dist"), `sha256sum -c terraform-provider-capacity_9.9.9_SHA256SUMS; sha256sum -c --quiet capacity_9.9.9_checksums.txt
for host in registry.terraform.io registry.opentofu.org; do
  mkdir -p ../mirror/$host/terraformprovidercapacity/capacity; cp terraform-provider-*.zip ../mirror/$host/terraformprovidercapacity/capacity
done
tar -xzf capacity_9.9.9_$PLATFORM.tar.gz -C ..; ../capacity --version`, "PLATFORM="+platform)
	if want := "terraform-provider-capacity_9.9.9_" + platform + ".zip: OK\nterraform-provider-capacity_9.9.9_manifest.json: OK\ncapacity version 9.9.9\n"; checked != want {
		t.Errorf("got %s", checked)
	}
	mainJob(t, filepath.Join(dir, "mirror"), filepath.Join(dir, "capacity"),
		fmt.Sprintf("%q eval --bundle %q --input plan.json data.main.deny", testenv.Tool(t, "opa"), filepath.Join(dir, "policies.tar.gz")))
}

func TestInstalledFromAGitURL(t *testing.T) {
	if _, err := os.Stat(filepath.Join(testenv.Root(), ".git")); err != nil {
		testenv.Missing(t, "a git checkout")
	}
	dir := t.TempDir()
	shell(t, dir, `git clone --quiet "file://$ROOT" clone; make -C clone install PLUGIN_DIR="$PWD/plugins" BIN_DIR="$PWD/bin"; rm -rf clone`, "ROOT="+testenv.Root())
	mainJob(t, filepath.Join(dir, "plugins"), filepath.Join(dir, "bin", "capacity"))
}
