package gate_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// usageWithOutages has a floor of 32 GPUs but for three outages. It also returns a period that holds the first.
func usageWithOutages() (csv, start, end string) {
	lines := strings.Split(testenv.Usage(32), "\n")
	timeOf := func(line int) string { return strings.Split(lines[line], ",")[0] }
	for _, first := range []int{500, 1000, 2000} {
		for i, gpus := range []int{24, 8, 0, 0, 16} {
			lines[first+i] = fmt.Sprintf("%s,%d", timeOf(first+i), gpus)
		}
	}
	return strings.Join(lines, "\n"), timeOf(500), timeOf(505)
}

// paragraphAfter is what a user would copy from under a heading.
func paragraphAfter(t *testing.T, text, heading string) string {
	_, rest, found := strings.Cut(text, heading+"\n")
	if !found {
		t.Fatalf("no %q in:\n%s", heading, text)
	}
	paragraph, _, _ := strings.Cut(rest, "\n\n")
	return strings.TrimSpace(paragraph)
}

func TestThePrintedExclusionAndApprovalWork(t *testing.T) {
	eachCLI(t, func(t *testing.T, w *testenv.Workspace, _ *testenv.Cloud) {
		csv, start, end := usageWithOutages()
		w.Write("usage.csv", csv)
		// The reason of an exclusion that is already set must stay text in a shell, in HCL and in YAML.
		const reason = `Bo's "fix", ${var.x} %{if} $(false) \ #: ü`
		capacity := func(arguments string) (string, int) {
			cmd := exec.CommandContext(t.Context(), "sh", "-c", `"$CAPACITY" `+arguments)
			cmd.Dir = w.Dir
			cmd.Env = append(cmd.Environ(), "CAPACITY="+testenv.Binary(t), "ALREADY="+start+","+end+","+reason)
			out, _ := cmd.CombinedOutput()
			return string(out), cmd.ProcessState.ExitCode()
		}
		const measure = "floor usage.csv --unit gpu --instance-types p5.48xlarge "
		printed, _ := capacity(measure + `--exclude "$ALREADY"`)
		if !strings.Contains(printed, "set by 2 short dips (10 hours). Without those hours it is 32 GPUs (4 x p5.48xlarge).") {
			t.Fatal(printed)
		}
		hcl := paragraphAfter(t, printed, "The author, in capacity_floor:")
		flags := paragraphAfter(t, printed, "Or on the command line:")
		w.Write("capacity.yaml", paragraphAfter(t, printed, "The reviewers, in their settings:"))

		pasted, _ := capacity(measure + "--format json " + flags)
		for _, want := range []string{`"floor": 32,`, `"hours_excluded": 15,`, `"suggested_exclusion": null`} {
			if !strings.Contains(pasted, want) {
				t.Errorf("with %s, no %s in:\n%s", flags, want, pasted)
			}
		}

		w.Configure(floor(hcl) + reservationBlock("serving", 4, ""))
		asJSON, _ := json.Marshal(reason)
		if plan := testenv.Contents(t, w.PlanJSON()); !strings.Contains(plan, string(asJSON)) {
			t.Errorf("the plan lacks the reason %s", asJSON)
		}
		if out, code := capacity("check plan.json"); code != 1 || !strings.Contains(out, "weak_floor") {
			t.Errorf("with no approval, check exits %d:\n%s", code, out)
		}
		if out, code := capacity("check plan.json --settings capacity.yaml"); code != 0 || !strings.Contains(out, "floor 4 (32 GPUs)") {
			t.Errorf("with the approval, check exits %d:\n%s", code, out)
		}

		// The data source suggests the same as the command.
		firstOnly := strings.Join(strings.Split(hcl, "\n")[:2], "\n") + "\n]"
		w.Configure(floor(firstOnly) + `output "hcl" { value = data.capacity_floor.h100.suggested_exclusion.hcl }`)
		w.Apply()
		if got := w.Run("output", "-raw", "hcl"); got != hcl {
			t.Errorf("the data source suggests:\n%s\nand the command:\n%s", got, hcl)
		}
	})
}

// runCapacity runs the command in the workspace, and returns its output and its exit code.
func runCapacity(t *testing.T, w *testenv.Workspace, arguments string) (string, int) {
	cmd := exec.CommandContext(t.Context(), testenv.Binary(t), strings.Fields(arguments)...)
	cmd.Dir = w.Dir
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func TestThePrintedFixesWorkWithSkippedHours(t *testing.T) {
	eachCLI(t, func(t *testing.T, w *testenv.Workspace, _ *testenv.Cloud) {
		csv, _, _ := usageWithOutages()
		// One missing hour is inside an outage, so it is excluded. The other six stay skipped.
		lines := slices.Delete(strings.Split(csv, "\n"), 1002, 1003)
		w.Write("usage.csv", strings.Join(slices.Delete(lines, 700, 706), "\n"))
		printed, _ := runCapacity(t, w, "floor usage.csv --unit gpu --instance-types p5.48xlarge --missing-hours skip")
		hcl := paragraphAfter(t, printed, "The author, in capacity_floor:")
		w.Configure(floor(hcl+"\nmissing_hours = \"skip\"") + reservationBlock("serving", 4, ""))
		w.PlanJSON()

		denial, _ := runCapacity(t, w, "check plan.json")
		_, approvals, _ := strings.Cut(denial, "capacity.evidence.exclusions in the settings:\n")
		approvals, _, _ = strings.Cut(approvals, "Or a reviewer adds")
		limit := regexp.MustCompile(`max_ignored_hours: \d+`).FindString(denial)
		for _, settings := range []string{
			paragraphAfter(t, printed, "The reviewers, in their settings:"),
			"capacity:\n  evidence:\n    " + limit + "\n    exclusions:\n" + approvals,
		} {
			w.Write("capacity.yaml", settings)
			out, code := runCapacity(t, w, "check plan.json --settings capacity.yaml")
			if code != 0 || !strings.Contains(settings, "max_ignored_hours: 6") {
				t.Errorf("with these settings, check exits %d:\n%s\n%s", code, settings, out)
			}
		}

		// A comment must keep the lines as they are, so that they can be copied from it.
		comment, _ := runCapacity(t, w, "check plan.json --format markdown")
		firstLine, _, _ := strings.Cut(strings.TrimSpace(approvals), "\n")
		if !strings.Contains(comment, firstLine) {
			t.Errorf("no %s in:\n%s", firstLine, comment)
		}
	})
}

func TestNoFormatPrintsASensitiveExclusion(t *testing.T) {
	eachCLI(t, func(t *testing.T, w *testenv.Workspace, _ *testenv.Cloud) {
		csv, start, end := usageWithOutages()
		w.Write("usage.csv", csv)
		exclude := fmt.Sprintf(`exclude = [{ start = %q, end = %q, reason = sensitive("A breach") }]`, start, end)
		w.Configure(floor(exclude) + reservationBlock("serving", 4, ""))
		w.PlanJSON()
		for _, format := range []string{"text", "json", "markdown", "sarif", "github"} {
			out, code := runCapacity(t, w, "check plan.json --format "+format)
			if code != 1 || strings.Contains(out, "breach") {
				t.Errorf("%s exits %d:\n%s", format, code, out)
			}
		}
	})
}
