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

// emptySource reserves some instances, and then splits off a slice and lends, where those counts are above 0.
func emptySource(t *testing.T, cloud *testenv.Cloud, count, sliced, lent int32) string {
	client := ec2.NewFromConfig(cloud.Config(testenv.Production))
	id := must(client.CreateCapacityReservation(t.Context(), &ec2.CreateCapacityReservationInput{
		InstanceType: new("g5.xlarge"), InstanceCount: &count,
		InstancePlatform: "Linux/UNIX", AvailabilityZone: new("us-east-1a"),
	})).CapacityReservation.CapacityReservationId
	if sliced > 0 {
		must(client.CreateCapacityReservationBySplitting(t.Context(), &ec2.CreateCapacityReservationBySplittingInput{
			SourceCapacityReservationId: id, InstanceCount: &sliced,
			TagSpecifications: []types.TagSpecification{{ResourceType: "capacity-reservation", Tags: []types.Tag{
				{Key: new(reservation.TagSource), Value: id}, {Key: new(reservation.TagSlice), Value: new("x")},
			}}},
		}))
		cloud.Advance(testenv.Day)
	}
	if lent > 0 {
		must(client.CreateInterruptibleCapacityReservationAllocation(t.Context(),
			&ec2.CreateInterruptibleCapacityReservationAllocationInput{CapacityReservationId: id, InstanceCount: &lent}))
		cloud.Advance(testenv.Day)
	}
	return *id
}

func TestARemedyKeepsToWhatASourceAllows(t *testing.T) {
	const loanFirst = "first take its loan back in an apply of its own. "
	for _, c := range []struct {
		count, sliced, lent int32
		unmatched, idle     string
	}{
		{4, 0, 0, "Cancel it,", "or lower its count."},
		{4, 2, 0, "Lower its count to 3 (", "or lower its count to no less than 3 ("},
		{3, 2, 0, survey.KeepsOne, survey.KeepsOne},
		{3, 0, 2, loanFirst + "Cancel it,", loanFirst + "Then lower its count."},
		{5, 2, 2, loanFirst + "Lower its count to 3 (", loanFirst + "Then lower its count to no less than 3 ("},
	} {
		cloud := testenv.NewCloud(t, 1)
		id := emptySource(t, cloud, c.count, c.sliced, c.lent)
		found, _ := gathered(run(t, cloud))
		for kind, want := range map[string]string{survey.Unmatched: c.unmatched, survey.Idle: c.idle} {
			var remedy string
			for _, finding := range found[kind] {
				if finding.Resource == id {
					remedy = finding.Remedy
				}
			}
			if !strings.Contains(remedy, want) {
				t.Errorf("%d less %d sliced and %d lent: %s says %q, want %q",
					c.count, c.sliced, c.lent, kind, remedy, want)
			}
		}
	}
}
