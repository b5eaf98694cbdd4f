package provider_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func defaultTags(count int, value string) string {
	return fmt.Sprintf("provider \"capacity\" {\n  default_tags { tags = { for i in range(%d) : \"key${i}\" => %q } }\n}\n", count, value)
}

func TestEveryStateHasAWayOut(t *testing.T) {
	shared := `a = { instance_count = 2, share_with = ["222222222222"] }`
	stories{
		"a topology's create fails at the share": func(s story) {
			s.cloud.Inject(sandbox.Fault{Action: "CreateResourceShare", Kind: sandbox.Deny})
			s.refuses(serving()+teams(shared), "AccessDenied")
			s.says(s.run("plan"), "is not finished", s.id("a"))
			s.destroy()
		},
		"a block is replaced under create_before_destroy": func(s story) {
			next := createFirst(launch(`name = "second"`, "duration_days = 8", "allow_replace = true"))
			s.apply(createFirst(launch()))
			s.planRefuses(next, "set abandon_on_destroy = true and apply")
			s.ledgerHas(1, sandbox.Block)
			s.apply(createFirst(launch("abandon_on_destroy = true")))
			s.apply(next)
			s.Settled()
		},
		"a tainted block is deposed": func(s story) {
			s.apply(createFirst(launch()))
			s.run("taint", launchAddress)
			next := createFirst(launch(`name = "second"`))
			s.refuses(next, fmt.Sprintf("add %q to the provider's abandon_block_ids", s.id("launch")))
			s.apply(next + hcl(`provider "capacity"`, fmt.Sprintf("abandon_block_ids = [%q]", s.id("launch"))))
			s.Settled()
		},
		"a replacement keeps its name": func(s story) {
			s.apply(createFirst(serving()) + launch())
			s.Refuses("The new block needs a new name", "plan", "-replace="+launchAddress)
			moved := []string{"allow_replace = true", `availability_zone = "us-east-1b"`}
			out := s.refuses(createFirst(serving(moved...))+launch(), "replaces it under create_before_destroy")
			s.says(out, "with the same name, that apply is refused")
			s.apply(createFirst(serving(append(moved, `name = "serving-b"`)...)) + launch())
			s.ledgerHas(1, sandbox.Cancelled)
		},
		"a destroy removes an extended block, and fails elsewhere": func(s story) {
			s.apply(serving() + launch("abandon_on_destroy = true"))
			s.apply(serving() + launch("abandon_on_destroy = true", "extension_days = 1", "max_extension_fee = 3000"))
			s.cloud.Inject(sandbox.Fault{Action: "CancelCapacityReservation", Kind: sandbox.Deny})
			s.Refuses("was not seen to be cancelled", "destroy", "-auto-approve")
			s.destroy()
		},
		"a source is cancelled outside, and its slice is kept": func(s story) {
			config := serving() + teams(shared)
			s.apply(config)
			slice := s.id("a")
			s.cancel(s.id("serving"))
			s.says(s.Refuses("nowhere to go back to", "destroy", "-auto-approve"), "import the slice")
			kept := renamed(serving(`name = "kept"`, "instance_count = 2"), "serving", "kept")
			s.apply(config + kept + hcl("import", "to = capacity_reservation.kept", fmt.Sprintf("id = %q", slice)))
			s.apply(kept)
			s.holds(2)
			s.destroy()
		},
		"a source is cancelled outside, and its slice is given back": func(s story) {
			s.apply(serving() + teams(shared))
			s.cancel(s.id("serving"))
			s.cancelAsAdvised(s.Refuses("nowhere to go back to", "destroy", "-auto-approve"))
			s.destroy()
		},
		"default_tags change after the source has expired": func(s story) {
			config := serving(s.endIn(1)) + teams(shared)
			s.apply(defaultTags(1, "old") + config)
			s.waitDays(2)
			s.apply(defaultTags(1, "new") + config)
			s.Settled()
			s.destroy()
		},
		"a group in use is tainted": func(s story) {
			config := serving() + groupOf("["+servingAddress+".arn]")
			s.apply(config)
			s.cloud.Occupy(s.id("serving"), 2)
			s.run("taint", "capacity_group.gpus")
			protected := hcl(`provider "capacity"`, "protect_in_use = true")
			s.refuses(protected+config, "protect_in_use is set", "-refresh=false")
			s.says(s.apply(config), "withdraws reservations with 2 instances running", "1 added, 0 changed, 1 destroyed")
			s.Settled()
		},
		"a group will not take a block": func(s story) {
			s.doubt(sandbox.GroupsRefuseOtherKinds)
			purchases := serving() + launch()
			s.apply(purchases)
			s.waitDays(3)
			both := groupOf("[" + servingAddress + ".arn, " + launchAddress + ".arn]")
			out := s.refuses(purchases+both, "The group is not as asked")
			s.says(out, s.id("launch")+": The group does not take", "remove it from reservation_arns")
			s.apply(purchases + groupOf("["+servingAddress+".arn]"))
			s.Settled()
		},
		"a loan that no state has is in a topology's way": func(s story) {
			s.apply(serving() + loan(2))
			lent := s.cloud.Live()[1].ID
			s.run("state", "rm", "capacity_loan.training")
			divided := serving() + teams(`a = { instance_count = 1 }`)
			s.refuses(divided, fmt.Sprintf("give it a capacity_loan, imported by the ID %q", lent))
			s.apply(serving() + loan(2) + hcl("import", "to = capacity_loan.training", fmt.Sprintf("id = %q", lent)))
			s.apply(serving())
			s.apply(divided)
			s.ledgerHas(1, sandbox.Split)
			s.holds(4)
		},
		"a loan with create_before_destroy waits for the topology that waits for it": func(s story) {
			divided := serving() + teams(`a = { instance_count = 1 }`)
			s.apply(divided)
			s.apply(divided + createFirst(loan(2)))
			// Terraform destroys the topology before the source's update, and the loan after it.
			retagged := serving(`tags = { team = "a" }`)
			s.refuses(retagged, "apply that alone, with -target=capacity_loan.NAME")
			s.says(s.run("state", "list"), "capacity_loan.training")
			s.apply(retagged, "-target=capacity_loan.training")
			s.apply(retagged)
			s.Settled()
			s.holds(4)
		},
		"a name passes on from a deposed object": func(s story) {
			s.apply(createFirst(serving()))
			next := createFirst(serving(`name = "next"`))
			s.cloud.Inject(sandbox.Fault{Action: "CancelCapacityReservation", Kind: sandbox.Deny})
			s.refuses(next, "was not seen to be cancelled", "-replace="+servingAddress)
			config := next + renamed(serving("instance_count = 1"), "serving", "heir")
			out := s.planRefuses(config, "is both destroyed and created")
			s.says(out, "a deposed object", "put off the change to the other")
			s.apply(next)
			s.holds(4)
			s.apply(config)
			s.holds(5)
		},
		"48 tags": func(s story) {
			s.apply(defaultTags(48, "old") + serving() + teams(shared))
			s.apply(defaultTags(48, "new") + serving("instance_count = 6") + teams(`a = { instance_count = 1 }, b = { instance_count = 4 }`))
			s.Settled()
			s.destroy()
			s.planRefuses(defaultTags(49, "new")+serving(), "Too many tags")
		},
		"a fixed argument differs at a destroy": func(s story) {
			s.apply(serving())
			s.Configure(serving(`availability_zone = "us-east-1b"`))
			s.Refuses("run terraform destroy -refresh=false", "destroy", "-auto-approve")
			s.destroy("-refresh=false")
		},
		"a zone is unknown at plan time": func(s story) {
			late := serving("availability_zone = terraform_data.late.output")
			s.apply(late + unknown(1, `"us-east-1a"`))
			s.says(s.apply(late+unknown(2, `"us-east-1a"`)), "availability_zone is not known until apply")
			s.refuses(late+unknown(3, `"us-east-1b"`), "This cannot change in place")
			s.ledgerHas(0, sandbox.Cancelled)
		},
		"results are outputs": func(s story) {
			outputs := output("source", servingAddress) + output("topology", topologyAddress)
			for _, config := range []string{
				serving() + teams(shared),
				serving("instance_count = 8") + teams(shared),
				serving("instance_count = 8") + teams(`b = { instance_count = 5 }`),
				serving("instance_count = 8") + teams(`b = { instance_count = 5 }`) + loan(1),
			} {
				s.apply(config + outputs)
				s.Settled()
			}
			s.waitDays(1)
			s.says(s.run("apply", "-auto-approve"), `"available_count" = 2`, `"remainder" = 2`, `"slice_ids" = toset([ "`+s.id("b"))
		},
	}.onOneCLI(t)
}

func TestTerraformFindsNoBugInTheProvider(t *testing.T) {
	refusesCleanly := func(s story, out string) {
		if strings.Contains(out, "bug in the provider") {
			s.t.Error(out)
		}
	}
	addsASlice := func(s story, before string) {
		s.apply(serving() + teams(before))
		s.Configure(serving() + teams(before+", b = { instance_count = 1 }"))
		s.run("plan", "-out=plan")
	}
	stories{
		"an unknown start turns out earlier": func(s story) {
			request := growth("", "start_date = terraform_data.late.output", "allow_replace = true")
			s.apply(request + unknown(1, fmt.Sprintf("%q", s.cloud.InDays(90))))
			refusesCleanly(s, s.refuses(request+unknown(2, fmt.Sprintf("%q", s.cloud.InDays(80))), "a replacement that the plan did not show"))
			s.run("apply", "-auto-approve")
			s.ledgerHas(2, sandbox.Requested)
		},
		"extension_days is unknown at create": func(s story) {
			block := launch("extension_days = terraform_data.late.output")
			refusesCleanly(s, s.refuses(block+unknown(1, "2"), "A new block has no extension"))
			s.apply(block + unknown(2, "0"))
			s.ledgerHas(1, sandbox.Block)
		},
		"a slice goes away after the plan": func(s story) {
			addsASlice(s, "a = { instance_count = 1 }")
			s.move(s.id("a"), s.id("serving"), 1)
			refusesCleanly(s, s.Refuses("The slices have changed since the plan", "apply", "plan"))
			s.ledgerHas(1, sandbox.Split)
		},
		"a share goes away after the plan": func(s story) {
			addsASlice(s, `a = { instance_count = 1, share_with = ["222222222222"] }`)
			client := ram.NewFromConfig(s.cloud.Config(testenv.Production))
			shares, err := client.GetResourceShares(t.Context(), &ram.GetResourceSharesInput{ResourceOwner: "SELF"})
			s.must(err)
			_, err = client.DeleteResourceShare(t.Context(), &ram.DeleteResourceShareInput{ResourceShareArn: shares.ResourceShares[0].ResourceShareArn})
			s.must(err)
			refusesCleanly(s, s.Refuses("The slices have changed since the plan", "apply", "plan"))
			s.run("apply", "-auto-approve")
			s.Settled()
		},
	}.onOneCLI(t)
}

func TestASplitThatHangsTimesOut(t *testing.T) {
	a := newAcceptance(t)
	a.attemptLimit = 2 * time.Second
	config := serving() + teams(`a = { instance_count = 2 }`)
	a.Inject(sandbox.Fault{Action: "CreateCapacityReservationBySplitting", Kind: sandbox.Hang, Times: -1})
	a.run(
		resource.TestStep{Config: config, ExpectError: saying("No capacity is lost")},
		resource.TestStep{PreConfig: func() { a.Inject() }, Config: config, Check: a.events(1, sandbox.Split)},
	)
}

func TestChangesReadOnlyTheirOwnReservations(t *testing.T) {
	t.Parallel()
	s := newStory(t, testenv.NewWorkspace(t, testenv.AnyCLI()))
	s.reserve(1)
	group := hcl(`resource "capacity_group" "gpus"`, `name = "gpus"`, "reservation_arns = [capacity_reservation.serving.arn]")
	arranged := share() + group + launch("abandon_on_destroy = true")
	s.apply(serving() + teams(`a = { instance_count = 1 }`) + arranged)
	s.Configure(defaultTags(1, "new") + serving("instance_count = 6") + teams(`a = { instance_count = 2 }`) + arranged)
	for _, plan := range [][]string{{"plan", "-out=plan"}, {"plan", "-out=plan", "-destroy"}} {
		s.run(plan...)
		before := len(s.cloud.Calls())
		s.run("apply", "plan")
		for _, call := range s.cloud.Calls()[before:] {
			if call.Whole || call.Listed > 2 {
				t.Errorf("the apply of %v made the call %+v", plan, call)
			}
		}
	}
}

func TestTheLogExplainsADecision(t *testing.T) {
	t.Parallel()
	s := newStory(t, testenv.NewWorkspace(t, testenv.AnyCLI()))
	s.apply(serving())
	s.setCount(s.id("serving"), 3)
	s.Env = append(s.Env, "TF_LOG=debug")
	s.says(s.run("plan"), "Decision", "[resize 3 to 4]", "4 asked for, 4 expected, 3 held", "modified outside Terraform")
}
