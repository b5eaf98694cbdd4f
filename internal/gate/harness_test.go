package gate_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// given is one plan or settings file, from its text.
func given(text string) []gate.Input { return []gate.Input{{Content: strings.NewReader(text)}} }

// check takes paths. That of the settings may be empty.
func check(t testing.TB, plan, settings string) gate.Result {
	t.Helper()
	var settingsText []byte
	if settings != "" {
		settingsText = []byte(testenv.Contents(t, settings))
	}
	return checkText(t, []byte(testenv.Contents(t, plan)), settingsText)
}

// checkText also holds the result to be the same where nothing can be worded.
func checkText(t testing.TB, plan, settings []byte) gate.Result {
	t.Helper()
	request := gate.Request{Plans: given(string(plan))}
	if settings != nil {
		request.Settings = given(string(settings))
	}
	result := gate.Check(t.Context(), request)
	sameWithoutWords(t, result, plan, settings)
	return result
}

// rules lists the rules that fired with a severity.
func rules(findings []gate.Finding, severity string) string {
	var names []string
	for _, finding := range findings {
		if finding.Severity == severity {
			names = append(names, finding.Rule)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

// conftest returns stock conftest's findings for each plan.
func conftest(t testing.TB, settings string, plans ...string) map[string][]gate.Finding {
	t.Helper()
	args := []string{"test", "--policy", filepath.Join(testenv.Root(), "policies"), "--output", "json", "--no-fail"}
	if settings != "" {
		args = append(args, "--data", settings)
	}
	out, err := exec.CommandContext(t.Context(), testenv.Tool(t, "conftest"), append(args, plans...)...).CombinedOutput()
	var files []struct {
		Filename           string
		Failures, Warnings []struct{ Metadata gate.Finding }
	}
	if err != nil || json.Unmarshal(out, &files) != nil {
		t.Fatalf("conftest: %v\n%s", err, out)
	}
	found := map[string][]gate.Finding{}
	for _, file := range files {
		for _, result := range slices.Concat(file.Failures, file.Warnings) {
			found[file.Filename] = append(found[file.Filename], result.Metadata)
		}
	}
	return found
}

func sameFindings(t testing.TB, ours, theirs []gate.Finding) {
	t.Helper()
	lines := func(findings []gate.Finding) (all []string) {
		for _, f := range findings {
			all = append(all, strings.Join([]string{f.Severity, f.Rule, f.Address, f.Message, f.Remedy}, "|"))
		}
		slices.Sort(all)
		return all
	}
	if !slices.Equal(lines(ours), lines(theirs)) {
		t.Errorf("the findings differ:\n%q\n%q", lines(ours), lines(theirs))
	}
}

// denies checks the rules that deny a plan, and that conftest finds the same.
func denies(t *testing.T, plan, settings, want string) gate.Result {
	t.Helper()
	result := check(t, plan, settings)
	if got := rules(result.Findings, gate.Deny); got != want || (result.Verdict == gate.Allow) != (want == "") {
		t.Fatalf("%s by %q, want %q: %+v", result.Verdict, got, want, result.Findings)
	}
	t.Run("conftest", func(t *testing.T) { sameFindings(t, result.Findings, conftest(t, settings, plan)[plan]) })
	return result
}
