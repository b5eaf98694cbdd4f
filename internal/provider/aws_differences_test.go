package provider_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// These take the side of AWS's documents that the sandbox does not take by default.

func TestWhereAWSMayDiffer(t *testing.T) {
	stories{
		"delivery restamps the start": func(s story) {
			s.doubt(sandbox.DeliveryRestampsStart)
			start := s.cloud.InDays(10)
			request := growth(start, "allow_replace = true")
			s.apply(request)
			s.waitDays(11)
			actual := s.cloud.Live()[0].Start.Format("2006-01-02T15:04:05Z")
			outputs := output("start", growthAddress+".start_date") + output("real", growthAddress+".actual_start_date")
			s.says(s.apply(request+outputs), "0 added, 0 changed", fmt.Sprintf("start = %q", start), fmt.Sprintf("real = %q", actual))
			s.run("state", "rm", growthAddress)
			s.run("import", growthAddress, s.id("growth"))
			s.apply(request)
			s.Settled()
			if s.ledgerHas(1, sandbox.Requested); actual == start {
				s.t.Error("the sandbox did not restamp the start")
			}
		},
		"a block starts today, or weeks away": func(s story) {
			s.behave(func(b *sandbox.Behavior) { b.SameDayOffers, b.FirstOfferDays = true, 46 })
			// A block that is bought at 16:00 UTC starts at about 16:30, and so lasts 19 or 43 hours.
			now := s.cloud.Now()
			s.cloud.Advance(now.Truncate(testenv.Day).Add(testenv.Day + 16*time.Hour).Sub(now))
			s.Configure(launch("duration_days = 1"))
			s.says(s.run("plan"), "The block's start is open")
			out := s.apply(launch("duration_days = 1", fmt.Sprintf("latest_start = %q", s.cloud.InDays(2))))
			s.says(out, "A longer block was bought", "lasts 43 hours")
			block := s.cloud.Live()[0]
			if block.Start.After(s.cloud.Now().Add(testenv.Day)) || block.End.Sub(block.Start) < testenv.Day {
				s.t.Errorf("bought %+v", block)
			}
		},
		"a loan is retained at 0": func(s story) {
			retain := func(count int32) {
				_, err := s.outside.UpdateInterruptibleCapacityReservationAllocation(t.Context(), &ec2.UpdateInterruptibleCapacityReservationAllocationInput{
					CapacityReservationId: new(s.id("serving")), TargetInstanceCount: &count, ZeroSizePreference: "retain",
				})
				s.must(err)
			}
			s.apply(serving() + loan(2))
			retain(2)
			s.apply(serving())
			s.apply(serving() + loan(2))
			retain(0)
			s.run("state", "rm", "capacity_loan.training")
			s.destroy()
			if live := s.cloud.Live(); len(live) > 0 {
				s.t.Errorf("left %+v", live)
			}
		},
		"a Trn2 UltraServer": func(s story) {
			block := launch("instance_type", "instance_count", `ultraserver_type = "u-trn2x64"`, "max_upfront_fee = 900000")
			s.says(s.apply(block+output("held", launchAddress+".held_count")), "one u-trn2x64", "held = 4")
			s.run("state", "rm", launchAddress)
			s.run("import", launchAddress, s.id("launch"))
			s.apply(block)
			s.Settled()
			s.ledgerHas(1, sandbox.Block)
		},
		"one modification at a time": func(s story) {
			s.doubt(sandbox.OneModificationAtATime)
			s.apply(growth(s.cloud.InDays(70), s.endIn(100)))
			s.waitDays(6)
			s.apply(growth(s.cloud.InDays(74), s.endIn(120)))
			s.Settled()
		},
		"a free quote has no terms": func(s story) {
			s.doubt(sandbox.FreeCancelNeedsQuote, sandbox.FreeQuoteHasNoTerms)
			s.apply(growth(s.cloud.InDays(90)))
			s.waitDays(6)
			s.destroy()
			s.ledgerHas(1, sandbox.Cancelled)
		},
		"a reservation is on an Outpost": func(s story) {
			outpost := "arn:aws:outposts:us-east-1:111111111111:outpost/op-0123456789abcdef0"
			s.apply(serving(fmt.Sprintf("outpost_arn = %q", outpost)))
			s.run("state", "rm", servingAddress)
			s.run("import", servingAddress, s.id("serving"))
			s.says(s.run("state", "show", servingAddress), outpost)
			s.Settled()
		},
	}.onOneCLI(t)
}

// These wait for minutes, so they run on the sandbox's clock.

func TestAConsumerWaitsForAccess(t *testing.T) {
	t.Parallel()
	s := newStory(t, testenv.NewWorkspace(t, testenv.AnyCLI()))
	s.behave(func(b *sandbox.Behavior) { b.AccessDelayMinutes = 3 })
	s.apply(serving() + share(`principals = ["999999999999"]`, "allow_external_principals = true") + output("share", shareAddress+".arn"))
	consumer := &acceptance{Cloud: s.cloud, t: t, settings: `assume_role { role_arn = "arn:aws:iam::999999999999:role/a" }`}
	consumer.run(resource.TestStep{
		Config: hcl(`resource "capacity_share_accepter" "gpus"`, fmt.Sprintf("share_arn = %q", s.Run("output", "-raw", "share"))) +
			hcl(`resource "capacity_group" "gpus"`, `name = "gpus"`, "reservation_arns = capacity_share_accepter.gpus.reservation_arns"),
		Check: has(groupAddress, "member_arns.#", "1"),
	})
}

func TestASlowShareIsKept(t *testing.T) {
	a := newAcceptance(t)
	a.Behave(func(b *sandbox.Behavior) { b.ShareDelayMinutes = 8 })
	a.run(resource.TestStep{Config: serving() + share(), Check: has(shareAddress, "principals.#", "1")})
	if made := a.Calls("CreateResourceShare"); len(made) != 1 {
		t.Errorf("made %+v", made)
	}
}
