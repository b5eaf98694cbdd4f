package gate_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestNoFormatPrintsASensitiveValue(t *testing.T) {
	eachCLI(t, func(t *testing.T, w *testenv.Workspace, _ *testenv.Cloud) {
		// 737 instances are 5,896 GPUs, and 733 over.
		w.Configure(floor("") + strings.Replace(reservationBlock("serving", 737, `instance_match_criteria = "open"`), "737", "sensitive(737)", 1))
		w.PlanJSON()
		w.Write("capacity.yaml", "capacity: {quotes: [{instance_type: p5.48xlarge, hourly_rate: 1}]}")
		for _, format := range []string{"text", "json", "markdown", "sarif", "github"} {
			cmd := exec.CommandContext(t.Context(), testenv.Binary(t), "check", "plan.json", "--settings", "capacity.yaml", "--format", format)
			cmd.Dir = w.Dir
			out, _ := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), "withheld") || regexp.MustCompile(`\b(737|733|5,?896|538,?010)\b`).Match(out) {
				t.Errorf("%s: %s", format, out)
			}
		}
	})
}
