package health_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/health"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func kinds(t *testing.T, cloud *testenv.Cloud, spec health.Spec) string {
	var found []string
	for _, finding := range health.Check(t.Context(), survey.Open(t.Context(), cloud.Access(), testenv.Production, "us-east-1"), spec).Findings {
		found = append(found, finding.Kind)
	}
	return strings.Join(found, " ")
}

func TestASuccessorsSlotsAreSpentOnce(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	reserve := func(count int32, days int) string {
		made, err := ec2.NewFromConfig(cloud.Config(testenv.Production)).CreateCapacityReservation(t.Context(), &ec2.CreateCapacityReservationInput{
			InstanceType: new("g5.xlarge"), InstanceCount: &count, InstancePlatform: "Linux/UNIX", AvailabilityZone: new("us-east-1a"),
			EndDateType: "limited", EndDate: new(cloud.Now().AddDate(0, 0, days)),
		})
		if err != nil {
			t.Fatal(err)
		}
		return *made.CapacityReservation.CapacityReservationId
	}
	first, second := reserve(2, 3), reserve(2, 4)
	cloud.Occupy(first, 2)
	cloud.Occupy(second, 2)
	for _, want := range []string{"ending_soon ending_soon", "ending_soon", ""} {
		if got := kinds(t, cloud, health.Spec{MaxIdleSlots: 2}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		reserve(2, 90)
	}
	cloud.Advance(5 * testenv.Day)
	if got := kinds(t, cloud, health.Spec{ReservationIDs: []string{first, "cr-mistyped"}}); got != "ended ended" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyRecentLaunchesCount(t *testing.T) {
	cloud := testenv.Staged(t, "troubled")
	serving := []string{cloud.Holdings()[0].ID}
	for hours, want := range map[int]string{1: "idle", 3: "idle launch_failures"} {
		if got := kinds(t, cloud, health.Spec{ReservationIDs: serving, LookbackHours: &hours}); got != want {
			t.Errorf("in %d hours got %q, want %q", hours, got, want)
		}
	}
}
