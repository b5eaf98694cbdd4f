package fleet_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// fillPart reserves 4 instances for three days, as a part of a fill that wants 16.
func fillPart(t *testing.T, cloud *testenv.Cloud, zone string) string {
	client := ec2.NewFromConfig(cloud.Config(testenv.Production))
	return *must(client.CreateCapacityReservation(t.Context(), &ec2.CreateCapacityReservationInput{
		InstanceType: new("g5.xlarge"), InstanceCount: new(int32(4)), InstancePlatform: "Linux/UNIX",
		AvailabilityZone: &zone, EndDateType: "limited", EndDate: new(cloud.Now().Add(3 * testenv.Day)),
		TagSpecifications: []types.TagSpecification{{ResourceType: "capacity-reservation", Tags: []types.Tag{
			{Key: new(reservation.TagName), Value: new("training")},
			{Key: new(reservation.TagFill), Value: new("fill-0123456789abcdef0")},
			{Key: new(reservation.TagWanted), Value: new("count=16 min=4")},
		}}},
	})).CapacityReservation.CapacityReservationId
}

func TestARemedyEditsTheFillAndNotItsReservation(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	first := fillPart(t, cloud, "us-east-1a")
	fillPart(t, cloud, "us-east-1b")
	says := func(kind string, count int, want string) {
		t.Helper()
		found, _ := gathered(run(t, cloud))
		if len(found[kind]) != count {
			t.Errorf("want %d %s findings, got %+v", count, kind, found[kind])
		}
		for _, finding := range found[kind] {
			if !strings.Contains(finding.Remedy, want) || strings.Contains(finding.Remedy, "lend") {
				t.Errorf("%s says %q, want %q", kind, finding.Remedy, want)
			}
		}
	}
	const lower = `lower the instance_count of the capacity_fill "training"`
	says(survey.Unmatched, 2, lower+" below the 8 that it holds, or destroy that fill")
	cloud.Occupy(first, 3)
	says(survey.Idle, 2, lower+", which holds 8, to as few as the 3 in use, with a min_count no higher.")
	says(survey.Unmatched, 1, lower+", which holds 8, to as few as the 3 in use")
	says("ending_soon", 2, `the end_date of the capacity_fill "training"`)
}
