package recorded_test

import (
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/price"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/quota"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/waste"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func surveyed(t *testing.T, recorded replies) *survey.Region {
	return survey.Open(t.Context(), replay(t, recorded).Access(), testenv.Production, "us-east-1")
}

func TestWindowsIsPricedWithItsLicense(t *testing.T) {
	products := decode[object](t, recording(t, "opencost", "GetProducts-m5.large-windows.json"))
	region := surveyed(t, replies{".GetProducts": asJSON(products)})
	product := price.Product{InstanceType: "m5.large", Region: "us-east-1", OperatingSystem: "Windows"}
	equal(t, "hourly rate", must(price.Look(t.Context(), region.Access, product, 0))(t).OnDemandRate, 0.188)
	monthly := must(region.Prices.Instance(t.Context(), "m5.large", "Windows", "default"))(t)
	equal(t, "monthly cost", survey.Cents(monthly), 137.24)
}

func TestAPlanHasTheWindowsPrice(t *testing.T) {
	products := decode[object](t, recording(t, "opencost", "GetProducts-m5.large-windows.json"))
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	w.Env = append(w.Env, replay(t, replies{".GetProducts": asJSON(products)}).Env()...)
	w.Configure(`
data "capacity_price" "windows" {
  instance_type    = "m5.large"
  operating_system = "Windows"
}
output "rate" { value = data.capacity_price.windows.on_demand_rate }`)
	w.Apply()
	equal(t, "hourly rate", w.Run("output", "-raw", "rate"), "0.188")
}

func TestQuotas(t *testing.T) {
	recorded := replies{}
	for _, action := range []string{
		"ListServiceQuotas", "ListAWSDefaultServiceQuotas", "ListRequestedServiceQuotaChangeHistory",
	} {
		recorded["."+action] = asJSON(custodian(t, "test_service_quota__servicequotas."+action+"_1"))
	}
	region := surveyed(t, recorded)

	applied := must(quota.Check(t.Context(), region, quota.Spec{QuotaName: "Running On-Demand c3.large instances"}))(t)
	equal(t, "applied quota", []string{applied.QuotaCode, applied.LimitSource}, []string{"L-355B2B67", "applied"})
	equal(t, "applied limit", applied.Limit, new(36.0))
	equal(t, "requests", applied.IncreaseRequests, new(1))

	spec := quota.Spec{ServiceCode: "AWSCloudMap", QuotaName: "Namespaces per Region"}
	standard := must(quota.Check(t.Context(), region, spec))(t)
	equal(t, "default quota", []string{standard.QuotaCode, standard.LimitSource}, []string{"L-0FE3F50E", "default"})
	equal(t, "default limit", standard.Limit, new(50.0))
	equal(t, "requests for the default", standard.IncreaseRequests, new(0))
}

func TestCostOptimizationHub(t *testing.T) {
	for name, want := range map[string]survey.Finding{
		"cost_opt_hub_ebs": {
			Resource: "vol-01d020e75fb456422", Remedy: "Upgrade to gp3.", MonthlyCost: new(0.64),
		},
		"test_ec2_costhub_resize": {
			Resource: "i-000ce83ee0c70e572", Remedy: "Rightsize to r5a.large.", MonthlyCost: new(43.07),
		},
	} {
		reply := custodian(t, name+"__cost-optimization-hub.ListRecommendations_1")
		report := waste.Check(t.Context(), surveyed(t, replies{".ListRecommendations": asJSON(reply)}), waste.Spec{})
		if len(report.Findings) != 1 || len(report.Gaps) > 0 {
			t.Fatalf("%s: got %+v", name, report)
		}
		got := report.Findings[0]
		equal(t, name, []string{got.Resource, got.Remedy}, []string{want.Resource, want.Remedy})
		equal(t, name+" saving", got.MonthlyCost, want.MonthlyCost)
	}
}
