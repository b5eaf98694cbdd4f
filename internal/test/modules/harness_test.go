// Package modules_test calls the modules in examples/modules as a team would, with real Terraform and OpenTofu,
// hashicorp/aws, the gate and the sandbox.
package modules_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

const (
	p5   = "p5.48xlarge"
	p5en = "p5en.48xlarge"
)

// team is a configuration that calls one module, and the account that it is applied to.
type team struct {
	*testenv.Workspace
	account
	module string
}

// newTeam copies a module into the workspace, and gives it a sandbox of its own.
func newTeam(t *testing.T, w *testenv.Workspace, module string) team {
	t.Helper()
	testenv.Require(t, "aws")
	cloud := testenv.NewCloud(t, 1)
	w.Env = append(w.Env, cloud.Env()...)
	copyModule(t, module, filepath.Join(w.Dir, module))
	return team{Workspace: w, account: account{t: t, cloud: cloud}, module: module}
}

// eachCLI runs the test on Terraform and on OpenTofu.
func eachCLI(t *testing.T, module string, test func(t *testing.T, team team)) {
	t.Helper()
	t.Parallel()
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) { test(t, newTeam(t, w, module)) })
}

func copyModule(t *testing.T, module, to string) {
	t.Helper()
	err := os.CopyFS(to, os.DirFS(filepath.Join(testenv.Root(), "examples", "modules", module)))
	if err != nil {
		t.Fatal(err)
	}
}

// call writes a configuration that calls the module with the arguments.
func (team team) call(arguments ...string) {
	team.t.Helper()
	const call = "module \"gpu\" {\n  source = \"./%s\"\n%s\n}\n\noutput \"gpu\" { value = module.gpu }\n"
	team.Configure(fmt.Sprintf(call, team.module, strings.Join(arguments, "\n")))
}

// applyThroughGate plans, has the gate judge the plan, and applies that plan.
func (team team) applyThroughGate() {
	team.t.Helper()
	team.passesGate(team.PlanJSON())
	team.Run("apply", "plan")
}

// passesGate fails the test on any finding, if only a warning.
func (team team) passesGate(plan string) {
	team.t.Helper()
	if findings := team.findings(plan); len(findings) > 0 {
		team.t.Errorf("the gate found %+v", findings)
	}
}

type finding struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

// findings judges a plan under a floor that covers all that these tests buy.
func (team team) findings(plan string) []finding {
	team.t.Helper()
	const settings = `capacity:
  floors:
    - {instance_types: [%s, %s], region: us-east-1, unit: instance, floor: 16, measured_through: %q}
`
	measured := time.Now().UTC().Add(-time.Hour).Format(time.RFC3339)
	team.Write("capacity.yaml", fmt.Sprintf(settings, p5, p5en, measured))

	var stdout, stderr bytes.Buffer
	args := []string{"check", plan, "--settings", filepath.Join(team.Dir, "capacity.yaml"), "--format", "json"}
	cli.Run(team.t.Context(), args, cli.Env{Stdout: &stdout, Stderr: &stderr, Now: time.Now})
	var report struct {
		Findings []finding         `json:"findings"`
		Pools    []json.RawMessage `json:"pools"`
	}
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil || len(report.Pools) == 0 {
		team.t.Fatalf("the gate counted no pool: %v\n%s%s", err, &stdout, &stderr)
	}
	return report.Findings
}

// outputs decodes the module's outputs. It reads the state file, since each command is slow to start.
func outputs[Outputs any](team team) Outputs {
	team.t.Helper()
	var state struct {
		Outputs map[string]struct{ Value Outputs }
	}
	err := json.Unmarshal([]byte(testenv.Contents(team.t, team.Dir, "terraform.tfstate")), &state)
	if err != nil {
		team.t.Fatal(err)
	}
	return state.Outputs["gpu"].Value
}

func (team team) destroy() {
	team.t.Helper()
	team.Run("destroy", "-auto-approve")
	team.wantNothingLeft()
}
