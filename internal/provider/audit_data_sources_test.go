package provider_test

import (
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestHealthQuotaAndWasteInAPlan(t *testing.T) {
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := onCloud(t, w)
		if err := cloud.Stage("troubled"); err != nil {
			t.Fatal(err)
		}
		cloud.Inject(sandbox.Fault{Action: "servicequotas", Kind: sandbox.Deny, Times: -1})
		w.Configure(`
check "reservations" {
  data "capacity_health" "all" {}
  assert {
    condition     = data.capacity_health.all.ok
    error_message = join(" ", data.capacity_health.all.findings[*].message)
  }
}
data "capacity_quota" "p" { instance_type = "p5.48xlarge" }
data "capacity_waste" "all" {}
output "figures" {
  value = join(" ", [data.capacity_waste.all.monthly_cost, data.capacity_quota.p.used, data.capacity_quota.p.headroom == null, data.capacity_quota.p.gaps[1].name])
}`)
		out, err := w.Try("plan")
		if err != nil || !strings.Contains(out, "has an impaired interconnect") || !strings.Contains(out, `figures = "5591.32 768 true limit"`) {
			t.Errorf("%v: %s", err, out)
		}
	})
}
