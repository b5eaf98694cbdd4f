package reservation_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

func TestAnEditBuysAndGivesBackNoMoreThanItsSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 20)
		before, after, held := count.Draw(t, "before"), count.Draw(t, "after"), count.Draw(t, "held")
		seen := reservation.Standing{ID: "cr-1", Kind: reservation.Immediate, State: reservation.Active, Held: held, Spare: held - 1}
		terms := reservation.Terms{Count: before}
		decision := reservation.Decide(reservation.Question{
			Kind: reservation.Immediate,
			Have: &reservation.Holding{Terms: terms, Record: reservation.Recalled(terms, seen)},
			Want: &reservation.Wanted{Terms: reservation.Terms{Count: after}},
		})
		result := held
		if resize, resizes := decision.Effects.Find(reservation.Resize); resizes {
			result = resize.To
		}
		bought, released := max(0, result-held), max(0, held-result)
		switch {
		case bought > max(0, after-before), released > max(0, before-after):
			t.Fatalf("%d are left", result)
		case bought > 0 && result > after, released > 0 && result < after:
			t.Fatalf("%d is past the count", result)
		case held == before && result != after:
			t.Fatalf("with no gap, %d are left", result)
		case (result != held || result != after) && len(decision.Warnings) == 0:
			t.Fatal("the plan says nothing")
		}
	})
}

// A record is in users' state, so each of these names must go on meaning the same.
func TestAStoredRecordOpens(t *testing.T) {
	const stored = `{"asked":{"count":16,"end":"2027-03-01T00:00:00Z"},"expected":6,"gap_cause":"A slice ended.",` +
		`"seen":{"id":"cr-1","name":"a","owner":"111111111111","region":"us-east-1","kind":"immediate","state":"active",` +
		`"instance_type":"p5.48xlarge","match":"targeted","held":4,"used":1,"spare":2,"slice_ids":["cr-2"]},` +
		`"slice_ids":["cr-2"],"ended_count":10,"topology_tag":"x 2 y","count_tag":"16 16","neighbours":"0"}`
	var record reservation.Record
	if err := json.Unmarshal([]byte(stored), &record); err != nil {
		t.Fatal(err)
	}
	if record.Modified() != -2 || record.Count() != 14 || !reflect.DeepEqual(record.Ref().SliceIDs, []string{"cr-2"}) {
		t.Errorf("read %+v", record)
	}
	if again, _ := json.Marshal(record); string(again) != stored {
		t.Errorf("wrote %s", again)
	}
}
