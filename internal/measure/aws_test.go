package measure_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/instancetype"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/capacitymanager"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/cloudwatch"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func pagedCloud(t *testing.T) *testenv.Cloud {
	cloud := testenv.NewCloud(t, 1)
	cloud.Behave(func(b *sandbox.Behavior) { b.MaxPageSize = 200 })
	return cloud
}

func scaled(samples [][2]float64, factor float64) [][2]float64 {
	samples = slices.Clone(samples)
	for i := range samples {
		samples[i][1] *= factor
	}
	return samples
}

func TestCloudWatch(t *testing.T) {
	h, cloud := helios(t), pagedCloud(t)
	metric := func(group, status string, samples [][2]float64) sandbox.Metric {
		return sandbox.Metric{Namespace: "Fleet", Name: "GPUs", Dimensions: map[string]string{"Group": group}, Samples: samples, Status: status}
	}
	cloud.Publish(metric("a", "", scaled(h.samples, 0.25)), metric("b", "", scaled(h.samples, 0.75)),
		metric("vanishes", "", slices.Concat(h.samples[:600], h.samples[630:])), metric("forbidden", "Forbidden", h.samples), metric("partial", "PartialData", h.samples))
	groups := func(names ...string) measure.Choice {
		return measure.Choice{CloudWatch: &cloudwatch.Spec{Namespace: "Fleet", MetricName: "GPUs", Dimensions: map[string][]string{"Group": names}}}
	}
	h.matches(t, cloud, groups("a", "b", "a"), h3Floor)
	if m, err := floorOf(t, cloud, groups("vanishes"), usage.Window{Days: 90, End: h.window.End}); err != nil || m.Floor != 0 || m.HoursAtFloor != 1 || m.Hours != 456 {
		t.Errorf("half an hour with no samples gave a floor of %v over %d hours, %v", m.Floor, m.Hours, err)
	}
	if m, _ := floorOf(t, cloud, groups("b", "a"), h.window); m.ReadAs != "hourly Minimum and Average of GPUs; Group a, b" {
		t.Errorf("read as %q", m.ReadAs)
	}
	for group, want := range map[string]string{"forbidden": "not complete (Forbidden)", "partial": "not complete (PartialData)", "typo": "A mistyped name"} {
		refuses(t, cloud, groups(group), h.window, want)
	}
}

func TestCapacityManager(t *testing.T) {
	h, cloud := helios(t), pagedCloud(t)
	choice := measure.Choice{CapacityManager: &capacitymanager.Spec{}}
	refuses(t, cloud, choice, h.window, "not enabled")
	pool := map[string]string{"instance-type": "p5.48xlarge", "resource-region": "us-east-1"}
	elsewhere := maps.Clone(pool)
	elsewhere["resource-region"] = "eu-west-1"
	publish := func(name string, dimensions map[string]string, samples [][2]float64) {
		cloud.Publish(sandbox.Metric{Namespace: "capacity-manager", Name: name + "-total-usage-hrs-inst", Dimensions: dimensions, Samples: samples})
	}
	publish("reserved", pool, scaled(h.samples, 0.5/8))
	publish("unreserved", pool, scaled(h.samples, 0.5/8))
	publish("spot", pool, h.samples)
	publish("reserved", elsewhere, append(slices.Clone(h.samples), [2]float64{float64(h.window.End.Unix()), 1}))
	h.matches(t, cloud, choice, h.leastMean)
	if m, _ := floorOf(t, cloud, choice, h.window); m.ReadAs != "reserved and unreserved instance-hours of p5.48xlarge in us-east-1" {
		t.Errorf("read as %q", m.ReadAs)
	}
	publish("reserved", map[string]string{"instance-type": "p5.48xlarge", "resource-region": "us-east-1", "account-id": "222222222222"}, scaled(h.samples, 0))
	for _, account := range []string{"222222222222", "333333333333"} {
		refuses(t, cloud, measure.Choice{CapacityManager: &capacitymanager.Spec{AccountIDs: []string{account}}}, h.window, "has no usage")
	}
	// By default the window ends where ingestion does, and begins where the data does.
	h.window = usage.Window{Days: 200}
	h.matches(t, cloud, choice, h.leastMean)
}

func TestTypesThatTheCatalogLacks(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	for instanceType, want := range map[string]float64{"p5.48xlarge": 8, "p99.48xlarge": 8, "g99f.large": 0.125, "trn99.32xlarge": 16, "p5.48xl": 0} {
		if shape, err := instancetype.Shape(t.Context(), cloud.Access(), "us-east-1", instanceType); shape.GPUs != want || (err != nil) != (want == 0) {
			t.Errorf("%s: got %+v, %v", instanceType, shape, err)
		}
	}
	if calls := len(cloud.Calls()); calls != 4 {
		t.Errorf("made %d calls for four unknown types", calls)
	}
}
