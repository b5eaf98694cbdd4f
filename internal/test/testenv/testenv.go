// Package testenv finds the real tools and data that tests run against, and keeps them on loopback.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Root is the top of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Contents reads a file, which must exist.
func Contents(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Isolate drops the developer's AWS and Terraform settings and turns off all that would leave the machine. Call it from TestMain.
func Isolate() {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "TF_CLI_") || strings.HasPrefix(name, "TF_VAR_") || name == "TF_PLUGIN_CACHE_DIR" {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"CHECKPOINT_DISABLE":          "1",
		"REGAL_DISABLE_VERSION_CHECK": "true",
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_CONFIG_FILE":             os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		// Nothing listens here, so a test that forgets its sandbox fails without reaching AWS.
		"AWS_ENDPOINT_URL":   "http://127.0.0.1:9",
		"TF_CLI_CONFIG_FILE": filepath.Join(Root(), "internal", "test", "testenv", "offline.tfrc"),
	} {
		_ = os.Setenv(name, value)
	}
}

// Missing skips the test for want of something optional. In CI nothing is optional.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI lacks %s", what)
	}
	t.Skipf("needs %s", what)
}

// Find looks for a program among the checkout's pinned tools, then on the PATH.
// With CAPACITY_TEST_OLDEST set, the oldest Terraform and OpenTofu that the docs promise come first.
func Find(name string) (string, bool) {
	candidates := []string{filepath.Join(Root(), ".tools", "bin", name), name}
	if os.Getenv("CAPACITY_TEST_OLDEST") != "" {
		candidates = slices.Insert(candidates, 0, filepath.Join(Root(), ".tools", "oldest", "bin", name))
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, true
		}
	}
	return "", false
}

// Tool returns the path of a program, or skips the test.
func Tool(t testing.TB, name string) string {
	t.Helper()
	found, ok := Find(name)
	if !ok {
		Missing(t, name+" (make tools installs it)")
	}
	return found
}

// Shared returns a path under the folder of test data, or skips the test.
// That folder is CAPACITY_TEST_DATA, or else the one named shared beside the checkout.
func Shared(t testing.TB, elements ...string) string {
	t.Helper()
	folder := cmp.Or(os.Getenv("CAPACITY_TEST_DATA"), filepath.Join(Root(), "..", "shared"))
	found := filepath.Join(folder, filepath.Join(elements...))
	if _, err := os.Stat(found); err != nil && os.Getenv("WITHOUT_SHARED") != "" {
		t.Skip("WITHOUT_SHARED is set, as on a CI host that has only the repository")
	} else if err != nil {
		Missing(t, found+" (see docs/guides/traces.md)")
	}
	return found
}
