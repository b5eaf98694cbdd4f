package bench_test

import (
	"fmt"
	"slices"
	"strings"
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
	w.Env = append(w.Env, r.account(b).Env()...)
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
	cloud := r.account(b)
	terraform, err := driver.New(cloud)
	if err != nil {
		b.Fatal(err)
	}
	terraform.Parallelism = 10
	b.Setenv("AWS_ACCESS_KEY_ID", testenv.Production)
	b.Setenv("AWS_SECRET_ACCESS_KEY", "sandbox")
	provider := fmt.Sprintf("provider \"capacity\" {\n  region = \"us-east-1\"\n  endpoints {\n    ec2 = %[1]q\n    sts = %[1]q\n  }\n}\n", cloud.URL)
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

// compareRetagging reports the median time of each over turns taken in rotation, and their ratio.
func compareRetagging(b *testing.B, small, large retagging) {
	sides := []retagging{small, large}
	seconds := make([][]float64, len(sides))
	for _, side := range sides {
		side.apply(0)
	}
	for round := 1; b.Loop(); round++ {
		for i, side := range sides {
			started := time.Now()
			side.apply(round)
			seconds[i] = append(seconds[i], time.Since(started).Seconds())
		}
	}
	var medians []float64
	for i, side := range sides {
		slices.Sort(seconds[i])
		medians = append(medians, seconds[i][len(seconds[i])/2])
		b.ReportMetric(medians[i], side.name+"-s")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medians[1]/medians[0], "ratio")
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
