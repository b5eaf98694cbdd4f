package fill_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/fill"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// team has one fill, and a sandbox in which it can act while the fill waits between rounds.
type team struct {
	*testenv.Cloud
	t      *testing.T
	want   fill.Wanted
	record fill.Record
	// whileWaiting runs once, in the first wait between rounds.
	whileWaiting func()
}

func newTeam(t *testing.T, count, minCount int) *team {
	return &team{Cloud: testenv.NewCloud(t, 1), t: t, want: fill.Wanted{Spec: fill.Spec{
		Name: "training", Region: "us-east-1", InstanceTypes: []string{"p5.48xlarge"}, ZoneIDs: []string{"use1-az1", "use1-az2"},
		Count: count, MinCount: minCount, Platform: "Linux/UNIX", Tenancy: "default", Match: "targeted",
	}}}
}

func (tm *team) stock(first, second int) {
	tm.Behave(func(b *sandbox.Behavior) {
		b.Capacity = []sandbox.Capacity{
			{InstanceType: "p5.48xlarge", Zone: "use1-az1", Instances: first},
			{InstanceType: "p5.48xlarge", Zone: "use1-az2", Instances: second},
		}
	})
}

// apply is a refresh and then a create or an update. It returns the warnings as text.
func (tm *team) apply() (string, error) {
	clock := tm.Clock()
	sleep := clock.Sleep
	clock.Sleep = func(ctx context.Context, pause time.Duration) error {
		if act := tm.whileWaiting; act != nil && pause == 5*time.Second {
			tm.whileWaiting = nil
			act()
		}
		return sleep(ctx, pause)
	}
	client := fill.New(reservation.New(tm.Config(testenv.Production), testenv.Production, clock), clock)
	question := fill.Question{Want: &tm.want, Now: tm.Now(), OwnTags: func(map[string]string) map[string]string { return nil }}
	change := client.Create
	if tm.record.ID != "" {
		refreshed, _, err := client.Refresh(tm.t.Context(), tm.record)
		if err != nil {
			tm.t.Fatal(err)
		}
		question.Have, change = &refreshed, client.Update
	}
	outcome, err := change(tm.t.Context(), question)
	tm.record = outcome.Record
	return fmt.Sprint(outcome.Warnings), err
}

// applyToHold applies, which must succeed, and checks the total in the sandbox and in the record.
func (tm *team) applyToHold(want int) string {
	tm.t.Helper()
	warnings, err := tm.apply()
	if err != nil || tm.held() != want || tm.record.Held() != want {
		tm.t.Fatalf("%d are held and %d recorded, not %d: %v %s", tm.held(), tm.record.Held(), want, err, warnings)
	}
	return warnings
}

func (tm *team) held() int {
	total := 0
	for _, holding := range tm.Live() {
		total += holding.Total
	}
	return total
}

func (tm *team) setCount(id string, count int32) {
	input := &ec2.ModifyCapacityReservationInput{CapacityReservationId: &id, InstanceCount: &count}
	if _, err := ec2.NewFromConfig(tm.Config(testenv.Production)).ModifyCapacityReservation(tm.t.Context(), input); err != nil {
		tm.t.Fatal(err)
	}
}

func TestARefusalIsNoReasonToGiveCapacityBack(t *testing.T) {
	for _, code := range []string{"UnauthorizedOperation", "RequestExpired", "AuthFailure"} {
		tm := newTeam(t, 4, 1)
		tm.stock(4, 20)
		tm.applyToHold(4)
		tm.want.Count, tm.want.MinCount = 8, 6
		refusal := sandbox.Fault{Action: "CreateCapacityReservation", Kind: sandbox.Fail, Code: code}
		tm.Inject(refusal)
		if _, err := tm.apply(); err == nil || !strings.Contains(err.Error(), code) || tm.held() != 4 {
			t.Errorf("after %s, %d are held: %v", code, tm.held(), err)
		}
		// A later round asks the zone again.
		tm.Inject(refusal)
		tm.want.KeepTrying = time.Minute
		tm.applyToHold(8)
	}
}

func TestAZoneWithoutTheTypeDoesNotKeepTooFewHeld(t *testing.T) {
	tm := newTeam(t, 4, 1)
	tm.stock(4, 20)
	tm.applyToHold(4)
	tm.want.Count, tm.want.MinCount = 8, 6
	tm.Inject(sandbox.Fault{Action: "CreateCapacityReservation", Kind: sandbox.Fail, Code: "Unsupported", Times: -1})
	tm.applyToHold(0)
}

func TestWhatItGaveBackIsNotWhereSlotsWent(t *testing.T) {
	tm := newTeam(t, 8, 7)
	tm.stock(3, 3)
	if _, err := tm.apply(); err == nil || tm.held() != 0 {
		t.Fatalf("%d are held: %v", tm.held(), err)
	}
	tm.stock(30, 0)
	tm.applyToHold(8)
	tm.Advance(2 * testenv.Day)
	tm.setCount(tm.Live()[0].ID, 5)
	tm.applyToHold(8)
}

func TestAChangeDuringTheWaitIsRecorded(t *testing.T) {
	tm := newTeam(t, 16, 1)
	tm.stock(5, 0)
	tm.want.KeepTrying = time.Minute
	tm.whileWaiting = func() { tm.setCount(tm.Live()[0].ID, 2) }
	if warnings := tm.applyToHold(2); !strings.Contains(warnings, "holds 2 of the 16") || strings.Contains(warnings, "timed out") {
		t.Errorf("it warned: %s", warnings)
	}
	tm.applyToHold(5)
}

func TestItKeepsWhatItGetsOnceInstancesRun(t *testing.T) {
	tm := newTeam(t, 4, 1)
	tm.stock(5, 0)
	tm.applyToHold(4)
	tm.want.Count, tm.want.MinCount, tm.want.KeepTrying = 8, 7, time.Minute
	tm.whileWaiting = func() { tm.Occupy(tm.Live()[0].ID, 2) }
	if warnings := tm.applyToHold(5); !strings.Contains(warnings, "use1-az1: 5") || !strings.Contains(warnings, "Instances run in it") {
		t.Errorf("it warned: %s", warnings)
	}
}
