package bench_test

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// retagging is an account with some reservations in a state, beside others of the same shape that are in none.
type retagging struct {
	name            string
	managed, others int
	cloud           *testenv.Cloud
	// apply plans and applies the configuration, with a value for the tag.
	apply func(tag int)
}

func tagged(address, name string, tag int) string {
	return fmt.Sprintf(`resource "capacity_reservation" %s {
  name              = %q
  instance_type     = "g5.xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 1
  tags              = { round = "%d" }
}
`, address, name, tag)
}

func (r retagging) config(tag int) string {
	var config strings.Builder
	for i := range r.managed {
		name := fmt.Sprint("r", i)
		config.WriteString(tagged(name, name, tag))
	}
	return config.String()
}

func (r retagging) account(b *testing.B) *testenv.Cloud {
	cloud := testenv.NewCloud(b, 1)
	client := ec2.NewFromConfig(cloud.Config(testenv.Production))
	for range r.others {
		_, err := client.CreateCapacityReservation(b.Context(), &ec2.CreateCapacityReservationInput{
			InstanceType: new("g5.xlarge"), InstancePlatform: "Linux/UNIX",
			AvailabilityZone: new("us-east-1a"), InstanceCount: new(int32(1)),
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	return cloud
}

func (r retagging) throughTerraform(b *testing.B) retagging {
	w := testenv.NewWorkspace(b, "terraform")
	r.cloud = r.account(b)
	w.Env = append(w.Env, r.cloud.Env()...)
	r.apply = func(tag int) {
		w.Configure(r.config(tag))
		out := w.Apply()
		if tag > 0 && !strings.Contains(out, fmt.Sprintf("0 added, %d changed", r.managed)) {
			b.Fatalf("%.2000s", out)
		}
	}
	return r
}

// throughProtocol leaves out Terraform's own work, which writes the whole state again after each resource.
func (r retagging) throughProtocol(b *testing.B) retagging {
	r.cloud = r.account(b)
	terraform, err := driver.New(r.cloud)
	if err != nil {
		b.Fatal(err)
	}
	terraform.Parallelism = 10
	b.Setenv("AWS_ACCESS_KEY_ID", testenv.Production)
	b.Setenv("AWS_SECRET_ACCESS_KEY", "sandbox")
	provider := fmt.Sprintf("provider \"capacity\" {\n  region = \"us-east-1\"\n  endpoints {\n    ec2 = %[1]q\n    sts = %[1]q\n  }\n}\n", r.cloud.URL)
	r.apply = func(tag int) {
		config, err := terraform.Schemas.Parse(provider + r.config(tag))
		if err != nil {
			b.Fatal(err)
		}
		plan := terraform.Plan(b.Context(), config, driver.Options{})
		if plan.Diagnostics.Failed() || plan.Empty() {
			b.Fatal(plan.Diagnostics.Errors())
		}
		if result := terraform.Apply(b.Context(), plan); result.Failed() {
			b.Fatal(result.Errors())
		}
	}
	return r
}

// cpuSeconds is the time of this process, which serves the sandbox, and of the processes that it has waited for.
func cpuSeconds(b *testing.B) float64 {
	var total time.Duration
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var used syscall.Rusage
		if err := syscall.Getrusage(who, &used); err != nil {
			b.Fatal(err)
		}
		total += time.Duration(used.Utime.Nano() + used.Stime.Nano())
	}
	return total.Seconds()
}

// measure retags once, and gives the cost by unit. The counts are the same however busy the machine is.
func (r retagging) measure(b *testing.B, tag int) map[string]float64 {
	earlierCalls := len(r.cloud.Calls())
	started := time.Now()
	startedCPU := cpuSeconds(b)
	r.apply(tag)
	cost := map[string]float64{"s": time.Since(started).Seconds(), "cpu-s": cpuSeconds(b) - startedCPU}
	for _, call := range r.cloud.Calls()[earlierCalls:] {
		cost["calls"]++
		cost["listed"] += float64(call.Listed)
	}
	return cost
}

func median(costs []map[string]float64, unit string) float64 {
	var values []float64
	for _, cost := range costs {
		values = append(values, cost[unit])
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// compareRetagging reports the median costs of each over turns taken in rotation, and their ratios.
func compareRetagging(b *testing.B, small, large retagging) {
	small.apply(0)
	large.apply(0)
	var smallCosts, largeCosts []map[string]float64
	for round := 1; b.Loop(); round++ {
		smallCosts = append(smallCosts, small.measure(b, round))
		largeCosts = append(largeCosts, large.measure(b, round))
	}
	b.ReportMetric(0, "ns/op")
	for unit := range smallCosts[0] {
		smallCost := median(smallCosts, unit)
		largeCost := median(largeCosts, unit)
		b.ReportMetric(smallCost, small.name+"-"+unit)
		b.ReportMetric(largeCost, large.name+"-"+unit)
		b.ReportMetric(largeCost/smallCost, "ratio-"+unit)
	}
}

func BenchmarkRetagBesideOthers(b *testing.B) {
	alone, beside := retagging{name: "alone", managed: 20}, retagging{name: "beside-2000", managed: 20, others: 2000}
	compareRetagging(b, alone.throughTerraform(b), beside.throughTerraform(b))
}

func BenchmarkRetagMany(b *testing.B) {
	few, many := retagging{name: "200", managed: 200}, retagging{name: "2000", managed: 2000}
	b.Run("provider", func(b *testing.B) { compareRetagging(b, few.throughProtocol(b), many.throughProtocol(b)) })
	b.Run("terraform", func(b *testing.B) { compareRetagging(b, few.throughTerraform(b), many.throughTerraform(b)) })
}
