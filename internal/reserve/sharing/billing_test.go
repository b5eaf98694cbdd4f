package sharing_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const associate = "AssociateCapacityReservationBillingOwner"

func billingOf(cloud *testenv.Cloud, account string) sharing.Billing {
	cfg := cloud.Config(account)
	return sharing.Billing{
		Reservations: reservation.New(cfg, account, cloud.Clock()), Shares: sharing.New(cfg, cloud.Clock()),
	}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failsWith(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("want %q, got %v", words, err)
	}
}

// shared returns the ID of a new reservation that is shared with some principals.
func shared(t *testing.T, owner sharing.Billing, name string, principals ...string) string {
	t.Helper()
	bought, err := owner.Reservations.Reserve(t.Context(), reservation.Request{
		Shape: reservation.Shape{InstanceType: "g6.xlarge", Platform: "Linux/UNIX", Zone: "us-east-1a"},
		Terms: reservation.Terms{Name: name, Count: 2, Match: "targeted"}, Wait: reservation.Wait{Timeout: time.Minute},
	})
	succeeds(t, err)
	_, err = owner.Shares.Apply(t.Context(), sharing.Share{}, sharing.Share{
		Name: name, Reservations: []string{bought.ARN}, Principals: principals, AllowExternal: true,
	})
	succeeds(t, err)
	return bought.ID
}

func TestABillMovesUnderRandomFaults(t *testing.T) {
	faults := []sandbox.FaultKind{sandbox.Throttle, sandbox.Fail, sandbox.FailAfter, sandbox.LoseReply, ""}
	for seed := range uint64(20) {
		cloud, random := testenv.NewCloud(t, seed), rand.New(rand.NewPCG(seed, 5))
		owner := billingOf(cloud, testenv.Production)
		id := shared(t, owner, "pool", testenv.Staging, testenv.Research)
		cloud.Intercept(func(c sandbox.Call) sandbox.FaultKind {
			if !strings.Contains(c.Action, "BillingOwner") {
				return ""
			}
			return faults[random.IntN(len(faults))]
		})
		pays := func(want string) {
			t.Helper()
			if got := cloud.Live()[0].IdleBilledTo; got != want {
				t.Fatalf("seed %d: %q pays, not %q", seed, got, want)
			}
		}

		var bill sharing.Bill
		for _, consumer := range []string{testenv.Staging, testenv.Research} {
			var err error
			bill, err = owner.Assign(t.Context(), id, consumer, bill.Consumer)
			succeeds(t, err)
			pays("")
			_, err = billingOf(cloud, consumer).Accept(t.Context(), id)
			succeeds(t, err)
			pays(consumer)
		}
		succeeds(t, owner.Revoke(t.Context(), bill))
		pays("")
		cloud.Close()
	}
}

func TestALostReplyIsNotSentAgain(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	owner := billingOf(cloud, testenv.Production)
	id := shared(t, owner, "pool", testenv.Staging)
	cloud.Inject(sandbox.Fault{Action: associate, Kind: sandbox.LoseReply})
	for range 2 {
		bill, err := owner.Assign(t.Context(), id, testenv.Staging, "")
		succeeds(t, err)
		if bill.Status != reservation.BillingPending || len(cloud.Calls(associate)) != 1 {
			t.Fatalf("%+v after %+v", bill, cloud.Calls(associate))
		}
	}
}

func TestManyAssignmentsKeepWithinTheRateLimit(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	owner := billingOf(cloud, testenv.Production)
	var ids []string
	for i := range 12 {
		ids = append(ids, shared(t, owner, fmt.Sprint("pool-", i), testenv.Staging))
	}
	for _, id := range ids {
		_, err := owner.Assign(t.Context(), id, testenv.Staging, "")
		succeeds(t, err)
	}
	// The sandbox's clock has whole seconds, so a call can seem a little early. Unpaced, each is throttled several times.
	if throttled := len(cloud.Calls(associate)) - len(ids); throttled > len(ids)/2 {
		t.Errorf("%d calls were throttled", throttled)
	}
}

func TestAnAssignmentWaitsForTheShareToArrive(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	cloud.Behave(func(b *sandbox.Behavior) { b.AccessDelayMinutes = 3 })
	owner := billingOf(cloud, testenv.Production)
	id := shared(t, owner, "pool", "arn:aws:organizations::111111111111:organization/o-sandbox000")
	_, err := owner.Assign(t.Context(), id, testenv.Staging, "")
	succeeds(t, err)
}

func TestBillingRefusals(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	owner, staging := billingOf(cloud, testenv.Production), billingOf(cloud, testenv.Staging)
	id := shared(t, owner, "pool", testenv.Staging, testenv.Outsider)
	assign := func(from sharing.Billing, consumer, previous string) error {
		_, err := from.Assign(t.Context(), id, consumer, previous)
		return err
	}
	failsWith(t, assign(owner, testenv.Outsider, ""), "seems to have another payer")
	failsWith(t, assign(owner, testenv.Production, ""), "pays already")
	failsWith(t, assign(staging, testenv.Research, ""), "the owner's provider")
	_, err := staging.Accept(t.Context(), id)
	failsWith(t, err, "There is no request to accept")

	cloud.Inject(sandbox.Fault{Action: associate, Kind: sandbox.Deny})
	failsWith(t, assign(owner, testenv.Staging, ""), "UnauthorizedOperation")
	succeeds(t, assign(owner, testenv.Staging, ""))
	failsWith(t, assign(owner, testenv.Outsider, ""), "is already assigned")
	failsWith(t, assign(owner, testenv.Research, testenv.Staging), "is not shared with account 333333333333")
	known := sharing.Bill{ReservationID: id, Owner: testenv.Production, Consumer: testenv.Staging}
	failsWith(t, staging.Revoke(t.Context(), known), "the credentials are for 222222222222")

	// None of those took the request back.
	bill, err := owner.Assigned(t.Context(), known)
	if err != nil || bill.Status != reservation.BillingPending {
		t.Errorf("%+v, %v", bill, err)
	}
}
