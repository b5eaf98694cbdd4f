package gate_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// planBy has a real provider plan testdata/providers/NAME.tf, and returns the denials as "rule address".
func planBy(t *testing.T, provider, head, settings, rulesThatDeny string) []string {
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	w.Env = slices.Concat(w.Env, testenv.NewCloud(t, 1).Env(), testenv.NoInternet, []string{"ARM_PROVIDER_ENHANCED_VALIDATION=false"})
	w.Write("capacity.yaml", strings.ReplaceAll(settings, "TODAY", "measured_through: "+time.Now().UTC().Format(time.DateOnly)))
	w.Configure(testenv.Require(t, provider) + head + testenv.Contents(t, "testdata", "providers", provider+".tf"))
	var denials []string
	for _, finding := range denies(t, w.PlanJSON(), filepath.Join(w.Dir, "capacity.yaml"), rulesThatDeny).Findings {
		if finding.Severity == gate.Deny {
			denials = append(denials, finding.Rule+" "+finding.Address)
		}
	}
	return denials
}

func TestPlansOfOtherProviders(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		provider, head, settings, rules string
		want                            []string
	}{
		{"google", "", `capacity:
  floors:
    - {instance_types: [a3-highgpu-8g], region: us-central1, unit: gpu, floor: 32, TODAY}
    - {instance_types: [g2-standard-8], region: us-central1, unit: instance, floor: 2, TODAY}
    - {instance_types: ["gpu:nvidia-l4"], region: us-central1, unit: instance, floor: 8, TODAY}
    - {instance_types: [n1-standard-8], region: us-central1, unit: instance, floor: 2, TODAY}
    - {instance_types: ["gpu:nvidia-tesla-t4"], region: us-central1, unit: gpu, floor: 7, TODAY}
  requirements:
    - {instance_types: [g2-node-96-384], region: us-central1, single_tenant: true, min_count: 4}
`, "above_floor long_term not_single_tenant untargeted", []string{
			"above_floor google_compute_reservation.attached", "above_floor google_compute_reservation.over",
			"long_term google_compute_region_commitment.year",
			"not_single_tenant google_compute_node_group.own", "untargeted google_compute_reservation.over",
		}},
		{"azurerm", testenv.AzureProvider(t), `capacity:
  floors:
    - {instance_types: [Standard_NC24ads_A100_v4], region: eastus, unit: instance, floor: 2, TODAY}
    - {instance_types: ["ptu:gpt-4o"], region: eastus, unit: instance, floor: 100, TODAY}
`, "above_floor", []string{"above_floor azurerm_capacity_reservation.over", "above_floor azurerm_cognitive_deployment.over"}},
		{"aws", "", `capacity:
  max_term_months: 1
  floors:
    - {instance_types: ["bedrock:amazon.nova-pro-v1:0"], region: us-east-1, unit: instance, floor: 2, TODAY}
    - {unit: hourly_spend, floor: 100, TODAY}
    - {instance_types: [m5.12xlarge], region: us-east-1, unit: instance, floor: 1, TODAY}
`, "above_floor long_term", []string{
			"above_floor aws_bedrock_provisioned_model_throughput.over", "above_floor aws_ec2_host.over",
			"above_floor aws_savingsplans_savings_plan.over",
			"long_term aws_bedrock_provisioned_model_throughput.over", "long_term aws_savingsplans_savings_plan.over",
		}},
	} {
		t.Run(test.provider, func(t *testing.T) {
			if got := planBy(t, test.provider, test.head, test.settings, test.rules); !slices.Equal(got, test.want) {
				t.Errorf("got %q", got)
			}
		})
	}
}
