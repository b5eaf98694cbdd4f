package provider_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

// aws#40311: assessing and scheduled are success, and neither a count of 0 nor AWS's own figures are drift.
func TestRequestThroughItsStates(t *testing.T) {
	a := newAcceptance(t)
	a.Behave(func(b *sandbox.Behavior) { b.GrantedCommitmentDays, b.DeliverShort = 21, 1 })
	start, later := a.InDays(15), a.InDays(18)
	postponed := growth(later, "max_added_commitment_days = 3")
	a.run(
		resource.TestStep{Config: growth(start), Check: has(growthAddress, "state", "assessing", "instance_count", "4", "delivered_count", "0")},
		resource.TestStep{PreConfig: a.advance(6), Config: growth(start), Check: has(growthAddress, "state", "scheduled", "commitment_days", "28", "granted_commitment_days", "21")},
		resource.TestStep{ResourceName: growthAddress, ImportState: true, ImportStateKind: resource.ImportBlockWithID},
		resource.TestStep{Config: growth(a.InDays(14)), ExpectError: saying("This cannot change in place")},
		resource.TestStep{Config: growth(later), ExpectError: saying("set max_added_commitment_days = 3")},
		resource.TestStep{Config: postponed, Check: all(has(growthAddress, "granted_commitment_days", "24", "original_start_date", start), a.events(1, sandbox.Commitment))},
		resource.TestStep{PreConfig: a.advance(13), Config: postponed, Check: all(has(growthAddress, "state", "active", "delivered_count", "3"), a.events(0, sandbox.Resized))},
		resource.TestStep{Config: postponed, Destroy: true, ExpectError: saying("Cancelling would be charged")},
		resource.TestStep{Config: growth(later, "max_cancellation_charge_hours = 300"), Check: a.events(0, sandbox.Cancelled, sandbox.Charge)},
	)
	if held := a.Holdings(); len(held) != 1 || held[0].State != "cancelling" || len(a.Ledger(sandbox.Charge)) != 1 {
		t.Errorf("left %+v", held)
	}
}

func TestDeclinedAndDelayedRequestsStay(t *testing.T) {
	for state, behave := range map[string]func(*sandbox.Behavior){
		"unsupported": func(b *sandbox.Behavior) { b.DeclineRequests = true },
		"delayed":     func(b *sandbox.Behavior) { b.DelayDelivery = true },
	} {
		t.Run(state, func(t *testing.T) {
			a := newAcceptance(t)
			a.Behave(behave)
			config := growth(a.InDays(10))
			a.run(resource.TestStep{Config: config}, resource.TestStep{PreConfig: a.advance(11), Config: config, Check: has(growthAddress, "state", state)})
			if a.Purchases() != 1 || len(a.Live()) > 0 || len(a.Ledger(sandbox.Charge)) > 0 {
				t.Errorf("the ledger has %+v", a.Ledger())
			}
		})
	}
}

func TestRequestLimitsAndWaits(t *testing.T) {
	a := newAcceptance(t)
	start := a.InDays(90)
	a.run(
		resource.TestStep{Config: growth(start, `instance_type = "p5.48xlarge"`), PlanOnly: true, ExpectError: saying("Book it with capacity_block")},
		resource.TestStep{Config: growth(a.InDays(4)), ExpectError: saying("5 to 120 days ahead")},
		resource.TestStep{Config: growth(a.InDays(4), `ignore_limits = ["lead_time"]`), ExpectError: saying("answered InvalidParameterValue")},
		// The wait runs out, which must not taint it.
		resource.TestStep{Config: growth(start, `wait_for = "scheduled"`, `wait_timeout = "1m"`), Check: has(growthAddress, "state", "assessing")},
	)
}
