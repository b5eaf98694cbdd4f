package measure_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/capacitymanager"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/cloudwatch"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// allPools reads the series that measure last wrote.
func (s *stage) allPools(t *testing.T, spec prometheus.Spec, within usage.Pool) (measure.Pools, error) {
	spec.URL = s.url
	window := usage.Window{Days: 1, End: s.end}
	return measure.AllPools(t.Context(), s.cloud.Access(), measure.Choice{Prometheus: &spec}, within, window)
}

// agreesWithAllPools makes each case of a preset, where the nodes tell the pool, a case of reading all pools too.
func (s *stage) agreesWithAllPools(t *testing.T, spec prometheus.Spec, alone measure.Measurement) {
	t.Helper()
	if !strings.Contains(alone.ReadAs, ", on nodes of ") {
		return
	}
	pools, err := s.allPools(t, spec, usage.Pool{Region: alone.Region, Zones: alone.Zones})
	at := slices.IndexFunc(pools.Each, func(m measure.Measurement) bool {
		return slices.Equal(m.InstanceTypes, alone.InstanceTypes)
	})
	if err != nil || at < 0 {
		t.Fatalf("all pools are %v, without %s: %v", floorsOf(pools), alone.InstanceTypes, err)
	}
	if got := pools.Each[at]; !reflect.DeepEqual(got.History, alone.History) {
		t.Errorf("among all pools it has %+v, and alone %+v", got.History, alone.History)
	}
}

func floorsOf(pools measure.Pools) map[string]float64 {
	floors := map[string]float64{}
	for _, m := range pools.Each {
		floors[fmt.Sprint(m.Region, " ", m.InstanceTypes[0], " ", m.Unit)] = m.Floor
	}
	return floors
}

func wantFloors(t *testing.T, pools measure.Pools, err error, want map[string]float64) {
	t.Helper()
	if err != nil || !maps.Equal(floorsOf(pools), want) {
		t.Fatalf("got %v and %v, want %v", floorsOf(pools), err, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestAllPoolsOfAPreset(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	fleet := all(
		node("a", "p5.48xlarge", "us-east-1a"), running("a", "a", 8), gpu("a1", "node=a", 90), gpu("a2", "node=a", 90),
		node("b", "p4d.24xlarge", "us-east-1b"), running("b", "b", 3), gpu("b1", "node=b", 90),
		node("c", "p5.48xlarge", "us-west-2a"), running("c", "c", 5), gpu("c1", "node=c", 0),
		node("d", "trn1.32xlarge", "us-east-1a"), pod("d", "d", "Running", "aws_amazon_com_neuron", 4),
		node("e", "g5.xlarge", "us-east-1a"), pod("e", "e", "Succeeded", "nvidia_com_gpu", 1),
		node("f", "p77.48xlarge", "us-east-1a"), running("f", "f", 8),
	)
	_, err := s.measure(t, fleet, prometheus.Spec{Preset: "kube_state_metrics"}, h100)
	if err != nil {
		t.Fatal(err)
	}

	pools, err := s.allPools(t, prometheus.Spec{Preset: "kube_state_metrics"}, usage.Pool{})
	wantFloors(t, pools, err, map[string]float64{
		"us-east-1 p5.48xlarge gpu": 8, "us-east-1 p4d.24xlarge gpu": 3, "us-west-2 p5.48xlarge gpu": 5,
		"us-east-1 trn1.32xlarge gpu": 4, "us-east-1 g5.xlarge gpu": 0,
	})
	if !strings.Contains(strings.Join(pools.Caveats, ""), "p77.48xlarge") {
		t.Errorf("the type of unknown size is not named in %q", pools.Caveats)
	}
	pools, err = s.allPools(t, prometheus.Spec{Preset: "dcgm"}, usage.Pool{})
	wantFloors(t, pools, err, map[string]float64{
		"us-east-1 p5.48xlarge gpu": 2, "us-east-1 p4d.24xlarge gpu": 1, "us-west-2 p5.48xlarge gpu": 0,
	})
	_, err = s.allPools(t, prometheus.Spec{Preset: "kueue"}, usage.Pool{})
	wantError(t, err, "do not tell instance types")
}

func TestAllPoolsOfAQuery(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	series := scrape{
		"nodes region=us-east-1 instance_type=p5.48xlarge replica=1": {4, 6},
		"nodes region=us-east-1 instance_type=p5.48xlarge replica=2": {4, 6},
		"nodes region=us-west-2 instance_type=g5.xlarge":             {7},
		"nodes instance_type=g5.xlarge":                              {100},
		"nodes region=us-west-2":                                     {100},
	}
	_, err := s.measure(t, series, prometheus.Spec{Query: "sum(nodes)"}, h100)
	if err != nil {
		t.Fatal(err)
	}
	byPool := prometheus.Spec{Query: "max by (region, instance_type) (nodes)"}
	instances := usage.Pool{Unit: "instance"}

	pools, err := s.allPools(t, byPool, instances)
	wantFloors(t, pools, err, map[string]float64{"us-east-1 p5.48xlarge instance": 4, "us-west-2 g5.xlarge instance": 7})
	if len(pools.Caveats) != 2 {
		t.Errorf("want a caveat each for the series with no region and with no type: %q", pools.Caveats)
	}
	pools, err = s.allPools(t, byPool, usage.Pool{Unit: "instance", Region: "us-west-2"})
	wantFloors(t, pools, err, map[string]float64{"us-west-2 g5.xlarge instance": 7})
	// The series with no region may be of any, even where the only ones that have a region are not asked for.
	_, err = s.allPools(t, byPool, usage.Pool{Unit: "instance", Region: "eu-west-1"})
	wantError(t, err, "no whole hour")

	_, err = s.allPools(t, prometheus.Spec{Query: "nodes"}, instances)
	wantError(t, err, "several series for one pool")
	_, err = s.allPools(t, prometheus.Spec{Query: "sum(nodes)"}, instances)
	wantError(t, err, "no series of the query has an instance type")
	_, err = s.allPools(t, byPool, usage.Pool{})
	wantError(t, err, "set the unit")
}

// steady is a sample each hour, from so many hours before the end up to it.
func steady(value float64, hours int, end time.Time) [][2]float64 {
	var samples [][2]float64
	for before := hours; before > 0; before-- {
		samples = append(samples, [2]float64{float64(end.Unix() - int64(before)*3600), value})
	}
	return samples
}

func twoDaysToLastWeek() usage.Window {
	return usage.Window{Days: 2, End: time.Now().UTC().Truncate(testenv.Day).AddDate(0, 0, -7)}
}

func TestAllPoolsOfCloudWatch(t *testing.T) {
	cloud, window := pagedCloud(t), twoDaysToLastWeek()
	publish := func(instanceType string, value float64, hours int) {
		cloud.Publish(sandbox.Metric{
			Namespace: "Fleet", Name: "Nodes", Dimensions: map[string]string{"InstanceType": instanceType},
			Samples: steady(value, hours, window.End),
		})
	}
	publish("p5.48xlarge", 4, 48)
	publish("g5.xlarge", 9, 5)
	spec := cloudwatch.Spec{Namespace: "Fleet", MetricName: "Nodes", Dimensions: map[string][]string{
		"InstanceType": {"p5.48xlarge", "g5.xlarge", "g6.xlarge"},
	}}
	within := usage.Pool{Region: "us-east-1", Unit: "instance"}

	pools, err := measure.AllPools(t.Context(), cloud.Access(), measure.Choice{CloudWatch: &spec}, within, window)
	// A type that began five hours ago has no floor of 9.
	wantFloors(t, pools, err, map[string]float64{"us-east-1 p5.48xlarge instance": 4, "us-east-1 g5.xlarge instance": 0})
	if !strings.Contains(strings.Join(pools.Caveats, ""), "g6.xlarge") {
		t.Errorf("the type with no point is not named in %q", pools.Caveats)
	}
	spec.Dimensions = nil
	_, err = measure.AllPools(t.Context(), cloud.Access(), measure.Choice{CloudWatch: &spec}, within, window)
	wantError(t, err, "only the dimension InstanceType")
}

func TestAllPoolsOfCapacityManager(t *testing.T) {
	cloud, window := testenv.NewCloud(t, 1), twoDaysToLastWeek()
	publish := func(name, region, instanceType string, value float64) {
		cloud.Publish(sandbox.Metric{
			Namespace: "capacity-manager", Name: name + "-total-usage-hrs-inst",
			Dimensions: map[string]string{"instance-type": instanceType, "resource-region": region},
			Samples:    steady(value, 49, window.End.Add(time.Hour)),
		})
	}
	publish("reserved", "us-east-1", "p5.48xlarge", 3)
	publish("unreserved", "us-east-1", "p5.48xlarge", 1)
	publish("spot", "us-east-1", "p5.48xlarge", 50)
	publish("reserved", "us-west-2", "p5.48xlarge", 2)
	publish("unreserved", "us-west-2", "m7i.large", 30)
	choice := measure.Choice{CapacityManager: &capacitymanager.Spec{Region: "us-east-1"}}

	pools, err := measure.AllPools(t.Context(), cloud.Access(), choice, usage.Pool{Unit: "gpu"}, window)
	wantFloors(t, pools, err, map[string]float64{
		"us-east-1 p5.48xlarge gpu": 32, "us-west-2 p5.48xlarge gpu": 16, "us-west-2 m7i.large instance": 30,
	})
	if calls := len(cloud.Calls()); calls != 2 {
		t.Errorf("made %d calls, and want one for the coverage and one for the data", calls)
	}
	pools, err = measure.AllPools(t.Context(), cloud.Access(), choice, usage.Pool{Region: "us-east-1"}, window)
	wantFloors(t, pools, err, map[string]float64{"us-east-1 p5.48xlarge instance": 4})
}
