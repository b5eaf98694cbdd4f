package testenv

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// RequireCapacity is the terraform block of a configuration that uses only this provider.
const RequireCapacity = `terraform {
  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
  }
}
`

// Workspace is a directory in which a real Terraform or OpenTofu runs the built provider.
type Workspace struct {
	Dir string
	// Env is added to the environment of every command.
	Env []string

	t   testing.TB
	cli string
}

// EachCLI runs the test on Terraform and on OpenTofu.
func EachCLI(t *testing.T, test func(t *testing.T, w *Workspace)) {
	t.Helper()
	for _, cli := range []string{"terraform", "tofu"} {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			test(t, NewWorkspace(t, cli))
		})
	}
}

// AnyCLI names Terraform if it is installed, and otherwise OpenTofu.
func AnyCLI() string {
	if _, ok := Find("terraform"); ok {
		return "terraform"
	}
	return "tofu"
}

// NewWorkspace makes an empty workspace for "terraform" or "tofu", whose init finds providers in the checkout only.
func NewWorkspace(t testing.TB, cli string) *Workspace {
	t.Helper()
	w := &Workspace{Dir: t.TempDir(), t: t, cli: Tool(t, cli)}
	mirrors := fmt.Sprintf("  filesystem_mirror { path = %q }\n", filepath.Join(filepath.Dir(Binary(t)), "plugins"))
	if _, err := os.Stat(providerMirror()); err == nil {
		mirrors += fmt.Sprintf("  filesystem_mirror { path = %q }\n", providerMirror())
		if cli == "tofu" {
			mirrors += fmt.Sprintf("  filesystem_mirror { path = %q }\n", openTofuMirror(t))
		}
	}
	w.Write("cli.tfrc", "provider_installation {\n"+mirrors+"}\n")
	w.Env = []string{"TF_CLI_CONFIG_FILE=" + filepath.Join(w.Dir, "cli.tfrc"), "TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_CLI_ARGS=-no-color"}
	return w
}

func providerMirror() string { return filepath.Join(Root(), ".tools", "plugins") }

// openTofuMirror links HashiCorp's providers under the host where OpenTofu looks for a source such as hashicorp/aws.
func openTofuMirror(t testing.TB) string {
	t.Helper()
	mirror := t.TempDir()
	installed := filepath.Join(providerMirror(), "registry.terraform.io")
	// A mirror may link only its last level: NAMESPACE/TYPE/VERSION/PLATFORM.
	packages, _ := fs.Glob(os.DirFS(installed), "*/*/*/*")
	for _, name := range packages {
		link := filepath.Join(mirror, "registry.opentofu.org", name)
		if err := os.MkdirAll(filepath.Dir(link), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(filepath.Join(installed, name), link); err != nil {
			t.Fatal(err)
		}
	}
	return mirror
}

// NeedListResources skips the test on a Terraform that has none.
func (w *Workspace) NeedListResources() {
	w.t.Helper()
	w.needTerraform(14)
}

// NeedRefreshedRemovals skips the test on a Terraform that may plan a removed resource without its refresh.
// OpenTofu is not skipped: it has its own version numbers, and the pinned one refreshes first.
func (w *Workspace) NeedRefreshedRemovals() {
	w.t.Helper()
	if strings.HasPrefix(w.Run("version"), "Terraform") {
		w.needTerraform(13)
	}
}

func (w *Workspace) needTerraform(leastMinor int) {
	w.t.Helper()
	var version struct {
		Version string `json:"terraform_version"`
	}
	var minor int
	_ = json.Unmarshal([]byte(w.Run("version", "-json")), &version)
	if _, _ = fmt.Sscanf(version.Version, "1.%d", &minor); minor < leastMinor {
		Missing(w.t, fmt.Sprintf("Terraform 1.%d or later (make tools installs it)", leastMinor))
	}
}

// Write puts a file in the workspace.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	file := filepath.Join(w.Dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		w.t.Fatal(err)
	}
}

// Command prepares the CLI without starting it.
func (w *Workspace) Command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.t.Context(), w.cli, args...)
	cmd.Dir, cmd.Env = w.Dir, append(os.Environ(), w.Env...)
	return cmd
}

// Try runs the CLI and returns all that it printed, with line wrapping undone.
func (w *Workspace) Try(args ...string) (string, error) {
	out, err := w.Command(args...).CombinedOutput()
	return strings.Join(strings.Fields(string(out)), " "), err
}

// Run runs the CLI, which must succeed, and returns its standard output.
func (w *Workspace) Run(args ...string) string {
	w.t.Helper()
	var stderr bytes.Buffer
	cmd := w.Command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%s %s: %v\n%s%s", filepath.Base(w.cli), strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

// Configure writes the configuration, and runs init if it has not run.
func (w *Workspace) Configure(config string) {
	w.t.Helper()
	if !strings.Contains(config, "required_providers") {
		config = RequireCapacity + config
	}
	w.Write("main.tf", config)
	if _, err := os.Stat(filepath.Join(w.Dir, ".terraform")); err != nil {
		w.Run("init")
	}
}

// Apply applies without asking.
func (w *Workspace) Apply(args ...string) string {
	w.t.Helper()
	return w.Run(append([]string{"apply", "-auto-approve"}, args...)...)
}

// Refuses runs the CLI, which must fail with the given words.
func (w *Workspace) Refuses(want string, args ...string) string {
	w.t.Helper()
	out, err := w.Try(args...)
	if err == nil || !strings.Contains(out, want) {
		w.t.Fatalf("%v: got %v, want a failure with %q:\n%s", args, err, want, out)
	}
	return out
}

// Settled plans, which must show no change, and returns what the plan printed.
func (w *Workspace) Settled() string {
	w.t.Helper()
	out, err := w.Try("plan", "-detailed-exitcode")
	if err != nil {
		w.t.Fatalf("the plan is not empty: %v\n%s", err, out)
	}
	return out
}

// PlanJSON plans, and returns the path of the plan as JSON. The binary plan is left in the workspace as "plan".
func (w *Workspace) PlanJSON(args ...string) string {
	w.t.Helper()
	w.Run(append([]string{"plan", "-out=plan"}, args...)...)
	w.Write("plan.json", w.Run("show", "-json", "plan"))
	return filepath.Join(w.Dir, "plan.json")
}
