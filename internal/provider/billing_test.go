package provider_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// billedTo checks which consumers pay for idle slots.
func (s story) billedTo(want ...string) {
	s.t.Helper()
	var payers []string
	for _, holding := range s.cloud.Live() {
		if holding.IdleBilledTo != "" {
			payers = append(payers, holding.IdleBilledTo)
		}
	}
	if !slices.Equal(payers, want) {
		s.t.Fatalf("idle slots are billed to %v, not %v", payers, want)
	}
}

func TestTheChargebackExample(t *testing.T) {
	example := testenv.Contents(t, testenv.Root(), "examples/guides/chargeback/main.tf")
	stories{"one apply with two providers": func(s story) {
		s.says(s.apply(example), "This account will pay for the idle slots")
		s.billedTo(testenv.Research)
		s.sliceHas("research", "project:llm team:research")
		s.Settled()

		slice := s.id("research")
		_, err := s.outside.DisassociateCapacityReservationBillingOwner(s.t.Context(),
			&ec2.DisassociateCapacityReservationBillingOwnerInput{
				CapacityReservationId: &slice, UnusedReservationBillingOwnerId: new(testenv.Research),
			})
		s.must(err)
		s.cloud.Advance(time.Minute)
		s.says(s.run("apply", "-auto-approve"), "The owner is paying", "was revoked", "2 to change")
		s.billedTo(testenv.Research)

		addresses := []string{"capacity_billing_assignment.research", "capacity_billing_accepter.research"}
		s.run(append([]string{"state", "rm"}, addresses...)...)
		imports := ""
		for _, address := range addresses {
			imports += hcl("import", "to = "+address, fmt.Sprintf("id = %q", slice))
		}
		s.says(s.apply(example+imports), "2 to import, 0 to add, 0 to change")
		s.destroy()
	}}.onEachCLI(t)
}

const assignmentAddress = "capacity_billing_assignment.idle"

func sharedWhole(principals string) string {
	return serving() + hcl(`resource "capacity_share" "whole"`, `name = "whole"`,
		"reservation_arns = [capacity_reservation.serving.arn]", "principals = "+principals)
}

func assignment(account string, arguments ...string) string {
	return hcl(`resource "capacity_billing_assignment" "idle"`, append([]string{
		"reservation_id = capacity_reservation.serving.id", fmt.Sprintf("account_id = %q", account),
	}, arguments...)...)
}

func TestABillIsAssignedAcrossTwoStates(t *testing.T) {
	stories{"through each status": func(owner story) {
		consumer := owner
		consumer.Workspace = testenv.NewWorkspace(owner.t, testenv.AnyCLI())
		consumer.Env = slices.Concat(consumer.Env, owner.cloud.Env(), []string{"AWS_ACCESS_KEY_ID=" + testenv.Staging})

		// With no depends_on, the assignment waits for the share.
		owner.apply(sharedWhole(`["222222222222"]`) + assignment(testenv.Staging))
		owner.says(owner.Settled(), "has yet to accept")
		id := owner.id("serving")

		owner.cloud.Advance(12 * time.Hour)
		owner.says(owner.run("apply", "-auto-approve"), "was not accepted within 12 hours", "1 to change")

		_, err := ec2.NewFromConfig(owner.cloud.Config(testenv.Staging)).RejectCapacityReservationBillingOwnership(
			owner.t.Context(), &ec2.RejectCapacityReservationBillingOwnershipInput{CapacityReservationId: &id})
		owner.must(err)
		owner.cloud.Advance(time.Minute)
		owner.says(owner.Settled(), "has rejected the bill", "-replace")
		owner.run("apply", "-auto-approve", "-replace="+assignmentAddress)

		consumer.apply(hcl(`resource "capacity_billing_accepter" "idle"`, fmt.Sprintf("reservation_id = %q", id)))
		owner.billedTo(testenv.Staging)
		consumer.says(consumer.run("plan", "-destroy"), "does not end the bill")

		owner.apply(sharedWhole(`["222222222222"]`))
		owner.billedTo()
		consumer.says(consumer.run("plan"), "no longer pays", "remove this resource")
		consumer.apply("")
	}}.onOneCLI(t)
}

func TestAnAssignmentSaysWhatIsInTheWay(t *testing.T) {
	a := newAcceptance(t)
	const ordered = "depends_on = [capacity_share.whole]"
	both := sharedWhole(`["222222222222", "333333333333"]`)
	a.run(
		resource.TestStep{
			Config:      serving() + assignment(testenv.Staging),
			ExpectError: saying("is not shared with account 222222222222"),
		},
		resource.TestStep{
			Config: both + assignment(testenv.Staging, ordered),
			Check:  has(assignmentAddress, "status", "pending", "owner_id", testenv.Production),
		},
		resource.TestStep{
			Config: both + assignment(testenv.Research, ordered),
			Check:  has(assignmentAddress, "status", "pending", "account_id", testenv.Research),
		},
		resource.TestStep{
			Config: both + assignment(testenv.Research, ordered) + hcl(`resource "capacity_billing_accepter" "idle"`,
				"reservation_id = "+assignmentAddress+".reservation_id"),
			ExpectError: saying("Give this resource the consumer's provider"),
		},
		// Unsharing ends the request before the destroy gets to it.
		resource.TestStep{Config: sharedWhole(`["222222222222"]`) + assignment(testenv.Research, ordered), ExpectNonEmptyPlan: true},
	)
	if calls := a.Calls("DisassociateCapacityReservationBillingOwner"); len(calls) != 1 {
		t.Errorf("only the change of account had a request to take back, and the calls were %+v", calls)
	}
}

func TestAnAssignmentOutlivesItsReservationQuietly(t *testing.T) {
	stories{"it expires": func(s story) {
		config := serving(s.endIn(2)) + hcl(`resource "capacity_share" "whole"`, `name = "whole"`,
			"reservation_arns = [capacity_reservation.serving.arn]", `principals = ["222222222222"]`)
		s.behave(func(b *sandbox.Behavior) { b.LagReads = 2 })
		s.apply(config + assignment(testenv.Staging, "depends_on = [capacity_share.whole]"))
		s.waitDays(3)
		s.says(s.Settled(), "It has no idle slots for account 222222222222 to pay for")
		s.destroy()
	}}.onOneCLI(t)
}
