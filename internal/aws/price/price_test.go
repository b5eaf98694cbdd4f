package price_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/price"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func TestARealListing(t *testing.T) {
	listing, err := os.ReadFile(testenv.Shared(t, "traces", "formats", "aws-price-list-m5-large.json"))
	if err != nil {
		t.Fatal(err)
	}
	cloud := testenv.NewCloud(t, 1)
	look := func(products ...string) (price.Prices, error) {
		cloud.ListProducts(products...)
		return price.Look(t.Context(), cloud.Access(), price.Product{InstanceType: "m5.large", Region: "us-east-1"}, 0)
	}
	free := strings.ReplaceAll(string(listing), "0.0960000000", "0.0000000000")
	prices, err := look(free, string(listing))
	if err != nil || prices.OnDemandRate != 0.096 || prices.OnDemandGPURate != nil {
		t.Fatalf("got %+v, %v", prices, err)
	}
	for term, ratios := range map[string][3]float64{
		"1yr_standard": {0.6250, 0.6017, 0.5874}, "1yr_convertible": {0.7396, 0.7038, 0.6861},
		"3yr_standard": {0.4271, 0.3981, 0.3762}, "3yr_convertible": {0.5104, 0.4742, 0.4602},
	} {
		for i, payment := range []string{"no", "partial", "all"} {
			if got := prices.Options["reserved_"+term+"_"+payment+"_upfront"]; math.Abs(got.BreakEven-ratios[i]) > 0.00006 {
				t.Errorf("%s, %s upfront: got %+v, want %v", term, payment, got, ratios[i])
			}
		}
	}
	for want, products := range map[string][]string{"no on-demand price": {free}, "has 2 prices": {string(listing), string(listing)}} {
		if _, err := look(products...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSavingsPlansAndTheirAbsence(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	cloud.Behave(func(b *sandbox.Behavior) { b.MaxPageSize = 1 })
	product := price.Product{InstanceType: "p5.48xlarge", Region: "us-east-1"}
	prices, err := price.Look(t.Context(), cloud.Access(), product, 8)
	if plan := prices.Options["compute_savings_plan_1yr_no_upfront"]; err != nil || plan.BreakEven != 0.8 || *plan.GPURate != 5.76 || plan.ReservesCapacity != "no" || len(prices.Options) != 6 {
		t.Errorf("got %+v, %v", prices, err)
	}
	cloud.Inject(sandbox.Fault{Action: "savingsplans", Kind: sandbox.Deny})
	if prices, err = price.Look(t.Context(), cloud.Access(), product, 8); err != nil || len(prices.Options) != 3 || !strings.Contains(prices.Caveats[1], "Savings Plan rates are missing") {
		t.Errorf("got %+v, %v", prices, err)
	}
}
