package provider_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// aws#37530: no quote or search argument may cause a diff.
func TestBlockFromPurchaseToExpiry(t *testing.T) {
	a := newAcceptance(t)
	first := a.Now().Truncate(testenv.Day).AddDate(0, 0, 3)
	earliest, end := fmt.Sprintf("earliest_start = %q", first.Format(time.RFC3339)), first.AddDate(0, 0, 8).Add(11*time.Hour+30*time.Minute)
	extended := launch("extension_days = 2", "max_extension_fee = 3000")
	a.run(
		resource.TestStep{Config: launch("max_upfront_fee = 10000"), ExpectError: saying("costs $10321.92 upfront")},
		resource.TestStep{Config: launch(earliest), Check: has(launchAddress, "state", "scheduled", "upfront_fee", "10321.92", "instance_count", "2",
			"end_date", end.Format(time.RFC3339), "termination_date", end.Add(-30*time.Minute).Format(time.RFC3339))},
		resource.TestStep{ResourceName: launchAddress, ImportState: true, ImportStateKind: resource.ImportBlockWithID},
		resource.TestStep{Config: launch("max_upfront_fee = 1", fmt.Sprintf("latest_end = %q", a.InDays(40))), ConfigPlanChecks: planned(launchAddress, plancheck.ResourceActionUpdate)},
		resource.TestStep{Config: launch("max_upfront_fee = 2", fmt.Sprintf("earliest_start = %q", a.InDays(9))), PlanOnly: true},
		resource.TestStep{Config: launch("duration_days = 8"), ExpectError: saying("buy a second block")},
		resource.TestStep{Config: launch("duration_days = 8", "allow_replace = true"), ExpectError: saying("needs a new name")},
		resource.TestStep{Config: launch("extension_days = 2"), ExpectError: saying("needs a price limit")},
		resource.TestStep{Config: launch("extension_days = 2", "max_extension_fee = 2000"), ExpectError: saying("cost $2949.12 upfront")},
		resource.TestStep{Config: extended, Check: all(has(launchAddress, "end_date", end.AddDate(0, 0, 2).Format(time.RFC3339)), a.events(1, sandbox.Extension),
			has(launchAddress, "extension_fees", "2949.12"))},
		resource.TestStep{RefreshState: true, Check: has(launchAddress, "extension_fees", "2949.12")},
		resource.TestStep{Config: launch("extension_days = 1"), ExpectError: saying("cannot be undone")},
		resource.TestStep{Config: extended, Destroy: true, ExpectError: saying("set abandon_on_destroy = true and apply")},
		resource.TestStep{PreConfig: a.advance(20), Config: extended, Check: all(has(launchAddress, "state", "expired"), a.events(1, sandbox.Block))},
	)
}

// aws#46829 and #38652: nothing that goes wrong after the purchase may taint it. CUDly#1012: nor may a retry buy again.
func TestAPaidBlockIsNeverTainted(t *testing.T) {
	for name, faults := range map[string][]sandbox.Fault{
		"the wait runs out":    nil,
		"the reply is lost":    {{Action: "PurchaseCapacityBlock", Kind: sandbox.LoseReply}},
		"the next read fails":  {{Action: "DescribeCapacityReservations", Kind: sandbox.Deny, Skip: 2}},
		"a 500 after the sale": {{Action: "PurchaseCapacityBlock", Kind: sandbox.FailAfter}},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAcceptance(t)
			a.Behave(func(b *sandbox.Behavior) { b.SlowPayment = true })
			a.Inject(faults...)
			a.run(resource.TestStep{
				Config: launch(`wait_timeout = "30s"`, "abandon_on_destroy = true"),
				Check:  all(has(launchAddress, "state", "payment-pending", "upfront_fee", "10321.92"), a.events(1, sandbox.Block)),
			})
		})
	}
}

func TestABlockEndsLaterOnlyOnceItsExtensionIsPaid(t *testing.T) {
	t.Parallel()
	s := newStory(t, testenv.NewWorkspace(t, testenv.AnyCLI()))
	end := output("end", launchAddress+".end_date")
	s.apply(launch() + end)
	paidUntil := s.cloud.Live()[0].End
	s.behave(func(b *sandbox.Behavior) { b.SlowPayment = true })
	extended := launch("extension_days = 2", "max_extension_fee = 3000", `wait_timeout = "1s"`) + end
	s.says(s.apply(extended), "Extended, but not seen to be paid")
	s.says(s.run("output", "end"), paidUntil.Format(time.RFC3339))
	s.waitDays(1)
	s.says(s.apply(extended), "0 added, 0 changed")
	s.says(s.run("output", "end"), paidUntil.AddDate(0, 0, 2).Format(time.RFC3339))
	s.ledgerHas(1, sandbox.Extension)
}

func TestUltraServerAndOfferings(t *testing.T) {
	a := newAcceptance(t)
	a.run(resource.TestStep{
		Config: launch("instance_type", "instance_count", `ultraserver_type = "u-p6e-gb200x36"`, "max_upfront_fee = 50000", "abandon_on_destroy = true") + `
data "capacity_block_offerings" "week" {
  instance_type  = "p5.48xlarge"
  instance_count = 2
  duration_days  = 7
}`,
		Check: all(
			has(launchAddress, "instance_type", "p6e-gb200.36xlarge", "instance_count", "9"),
			has("data.capacity_block_offerings.week", "offerings.#", "3", "offerings.0.instance_hour_rate", "30.72", "offerings.0.gpu_hour_rate", "3.84", "offerings.0.fits", "true"),
		),
	})
}
