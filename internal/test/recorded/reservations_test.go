package recorded_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func reservations(t *testing.T, action string, reply object) *reservation.Client {
	cloud := replay(t, replies{"Action=" + action: asEC2(reply)})
	return reservation.New(cloud.Config(testenv.Production), testenv.Production, cloud.Clock())
}

func TestImmediateReservations(t *testing.T) {
	reply := custodian(t, "test_ec2_capacity_reservation_query__ec2.DescribeCapacityReservations_1")
	listing := must(reservations(t, "DescribeCapacityReservations", reply).List(t.Context()))(t)
	equal(t, "reservations", len(listing.All), 2)
	equal(t, "second type", listing.Find("cr-0004dfa40b26a5ca1").InstanceType, "c5.large")

	got := listing.Find("arn:aws:ec2:ap-southeast-1:111111111111:capacity-reservation/cr-0004ba84180b29fa3")
	equal(t, "ID and owner", []string{got.ID, got.Owner}, []string{"cr-0004ba84180b29fa3", testenv.Production})
	equal(t, "shape", got.Shape, reservation.Shape{
		InstanceType: "c5.4xlarge", Platform: "Linux/UNIX", Tenancy: "default",
		Zone: "ap-southeast-1c", ZoneID: "apse1-az3",
	})
	equal(t, "kind", got.Kind, reservation.Immediate)
	equal(t, "state", got.State, reservation.Active)
	equal(t, "criteria", got.Match, "open")
	equal(t, "total and available", []int{got.Total, got.Available}, []int{1, 0})
	equal(t, "created", stamp(got.Created), "2022-03-09T00:00:19Z")
	equal(t, "start", stamp(got.Start), "2022-03-09T00:00:20Z")
	equal(t, "has no end", got.End.IsZero(), true)
	equal(t, "tags", got.Tags, map[string]string{"app": "test"})
}

func TestABlock(t *testing.T) {
	block := decode[object](t, recording(t, "parallelcluster", "capacity-block.json"))
	client := reservations(t, "DescribeCapacityReservations", object{"CapacityReservations": []any{block}})
	got := must(client.List(t.Context()))(t).Find("cr-123456")
	equal(t, "kind", got.Kind, reservation.Block)
	equal(t, "state", got.State, reservation.Active)
	equal(t, "criteria", got.Match, "targeted")
	equal(t, "total, available and requested", []int{got.Total, got.Available, got.Requested}, []int{1, 1, 1})
	equal(t, "start", stamp(got.Start), "2023-11-15T11:30:00Z")
	equal(t, "end", stamp(got.End), "2023-11-16T11:30:00Z")
}

func TestASearchForADayAlsoGivesShorterAndLongerBlocks(t *testing.T) {
	recorded := decode[[]any](t, recording(t, "aws-samples", "DescribeCapacityBlockOfferings.json"))
	for _, item := range recorded {
		// The recording keeps five fields of each offer. The others follow from those and from the search.
		offer := item.(object)
		start := must(time.Parse(time.RFC3339, offer["StartDate"].(string)))(t)
		hours := offer["CapacityBlockDurationHours"].(float64)
		offer["EndDate"] = stamp(start.Add(time.Duration(hours) * time.Hour))
		offer["InstanceType"] = "p4d.24xlarge"
		offer["InstanceCount"] = 1
		offer["CurrencyCode"] = "USD"
	}
	client := reservations(t, "DescribeCapacityBlockOfferings", object{"CapacityBlockOfferings": recorded})
	search := reservation.Search{InstanceType: "p4d.24xlarge", Count: 1, Days: 1}
	var got []string
	for _, offer := range must(client.Offers(t.Context(), search))(t) {
		got = append(got, fmt.Sprintf("%s in %s: $%v for %v h from %s, fits %v",
			offer.ID, offer.Zone, offer.Fee, offer.Hours(), stamp(offer.Start), search.Fits(offer)))
	}
	equal(t, "offers", got, []string{
		"cb-0cfb51b701f835f96 in us-east-2a: $228 for 19 h from 2025-02-14T16:13:00Z, fits false",
		"cb-0bfad2f7fb1b4478a in us-east-2a: $283 for 24 h from 2025-02-15T11:30:00Z, fits true",
		"cb-0c1fa9b2125eb49e0 in us-east-2a: $511 for 43 h from 2025-02-14T16:13:00Z, fits true",
	})
}
