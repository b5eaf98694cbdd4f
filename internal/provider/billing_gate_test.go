package provider_test

import (
	"os/exec"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestTheGateAllowsTheChargebackExample(t *testing.T) {
	example := testenv.Contents(t, testenv.Root(), "examples/guides/chargeback/main.tf")
	stories{"a bill that moves is no commitment": func(s story) {
		s.Configure(example)
		s.Write("capacity.yaml", `capacity:
  floors: [{instance_types: [p5.48xlarge], region: us-east-1, unit: instance, floor: 6}]`)
		check := exec.CommandContext(s.t.Context(), testenv.Binary(s.t), "check", s.PlanJSON(), "--settings", "capacity.yaml")
		check.Dir = s.Dir
		if out, err := check.CombinedOutput(); err != nil {
			s.t.Errorf("%v\n%s", err, out)
		}
	}}.onOneCLI(t)
}
