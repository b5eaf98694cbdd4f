package adopt_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// user runs the built command in a folder, against a sandbox.
type user struct {
	t     *testing.T
	cloud *testenv.Cloud
	dir   string
	stdin string
	env   []string
}

type result struct {
	stdout, stderr string
	code           int
}

func newUser(t *testing.T, cloud *testenv.Cloud) *user {
	return &user{t: t, cloud: cloud, dir: t.TempDir()}
}

// userIn runs the command and Terraform in one workspace.
func userIn(t *testing.T, w *testenv.Workspace, cloud *testenv.Cloud) *user {
	w.Env = append(w.Env, cloud.Env()...)
	return &user{t: t, cloud: cloud, dir: w.Dir}
}

// capacity must exit with the given code.
func (u *user) capacity(code int, args ...string) result {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(u.t.Context(), testenv.Binary(u.t), args...)
	cmd.Dir, cmd.Env = u.dir, slices.Concat(os.Environ(), u.cloud.Env(), u.env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(u.stdin), &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		u.t.Fatal(err)
	}
	got := result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	if got.code != code {
		u.t.Fatalf("capacity %v exited with %d, want %d:\n%s\n%s", args, got.code, code, got.stdout, got.stderr)
	}
	return got
}

func (u *user) adopt(args ...string) result {
	u.t.Helper()
	return u.capacity(0, append([]string{"adopt"}, args...)...)
}

// contains ignores how the text is spaced.
func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	squeezed := strings.Join(strings.Fields(text), " ")
	for _, words := range wanted {
		if !strings.Contains(squeezed, words) {
			t.Errorf("want %q in:\n%s", words, text)
		}
	}
}

// addresses are those of the resources in a configuration, in order.
func addresses(configuration string) []string {
	var found []string
	for line := range strings.Lines(configuration) {
		if address, isImport := strings.CutPrefix(line, "  to = "); isImport {
			found = append(found, strings.TrimSpace(address))
		}
	}
	return found
}

func wantAddresses(t *testing.T, configuration string, want ...string) {
	t.Helper()
	if got := addresses(configuration); !slices.Equal(got, want) {
		t.Errorf("adopted %q, want %q:\n%s", got, want, configuration)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// checkOnlyImports holds a plan to importing, with no change to an argument that AWS holds.
func checkOnlyImports(t *testing.T, planPath string, count int) {
	t.Helper()
	var plan struct {
		Changes []struct {
			Address string
			Change  struct {
				Actions       []string
				Before, After map[string]json.RawMessage
				Importing     json.RawMessage
			}
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal([]byte(testenv.Contents(t, planPath)), &plan); err != nil {
		t.Fatal(err)
	}
	if len(plan.Changes) != count {
		t.Errorf("the plan has %d resources, want %d", len(plan.Changes), count)
	}
	for _, each := range plan.Changes {
		action := strings.Join(each.Change.Actions, " ")
		if each.Change.Importing == nil || action != "update" && action != "no-op" {
			t.Errorf("%s: the plan is to %s, importing %s", each.Address, action, each.Change.Importing)
		}
		for name, after := range each.Change.After {
			before := each.Change.Before[name]
			isOptIn := name == "protect_in_use" || name == "inherit_tags"
			if !isOptIn && !bytes.Equal(before, after) {
				t.Errorf("%s: %s goes from %s to %s", each.Address, name, before, after)
			}
		}
	}
}

// applyChangingNothing applies, and checks by the sandbox that nothing but the provider's own tags has changed.
func applyChangingNothing(t *testing.T, w *testenv.Workspace, cloud *testenv.Cloud) {
	t.Helper()
	before, entries, calls := cloud.Holdings(), len(cloud.Ledger()), len(cloud.Calls())
	w.Apply()
	if added := cloud.Ledger()[entries:]; len(added) > 0 {
		t.Errorf("the apply moved money or capacity: %+v", added)
	}
	for _, call := range cloud.Calls()[calls:] {
		if !onlyReads(call.Action) && !slices.Contains([]string{"CreateTags", "TagResource", "Tag"}, call.Action) {
			t.Errorf("the apply called %s", call.Action)
		}
	}
	isProviders := func(key, _ string) bool { return strings.HasPrefix(key, "capacity:") }
	for i, after := range cloud.Holdings() {
		maps.DeleteFunc(before[i].Tags, isProviders)
		maps.DeleteFunc(after.Tags, isProviders)
		if !reflect.DeepEqual(before[i], after) {
			t.Errorf("the apply changed\n%+v to\n%+v", before[i], after)
		}
	}
	w.Settled()
}

func onlyReads(action string) bool {
	return slices.ContainsFunc([]string{"Describe", "Get", "List"}, func(verb string) bool {
		return strings.HasPrefix(action, verb)
	})
}
