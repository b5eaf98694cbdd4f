package provider_test

import (
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

func TestEveryPurchaseUnderCountIsWarnedOf(t *testing.T) {
	stories{
		"names are known": func(s story) {
			each := []string{"count = 2", `name = "n${count.index}"`}
			s.says(s.plan(serving(each...)), `This buys 4 x p5.48xlarge ("n0")`, `This buys 4 x p5.48xlarge ("n1")`)
			s.says(s.plan(launch(each...)), `for 7 days ("n0")`, `for 7 days ("n1")`, `start is open ("n1")`)
			s.says(s.plan(growth(s.cloud.InDays(20), each...)), `g6.48xlarge ("n0")`, `g6.48xlarge ("n1")`, `Short notice ("n1")`)
		},
		"names are not known": func(s story) {
			config := serving("count = 3", `name = "${`+lateValue+`}${count.index}"`) + unknown(1, `"n"`)
			s.says(s.plan(config), "2 more similar warnings")
		},
	}.onOneCLI(t)
}

func TestAHalfAppliedEndNamesItsSlices(t *testing.T) {
	stories{
		"the second slice is denied": func(s story) {
			layout := teams(`a = { instance_count = 1 }, b = { instance_count = 1 }`)
			s.apply(serving() + layout)
			s.cloud.Inject(sandbox.Fault{Action: "ModifyCapacityReservation", Kind: sandbox.Deny, Skip: 1})
			out := s.refuses(serving(s.endIn(3))+layout, "already on these slices: "+min(s.id("a"), s.id("b"))+".")
			s.says(out, "AWS refused the new end_date", "set it back, apply again")
			s.apply(serving() + layout)
			s.waitDays(4)
			s.holds(4)
		},
	}.onOneCLI(t)
}

func TestAPlanWarnsThatACommittedSourceCannotBeSplit(t *testing.T) {
	stories{
		"a delivered request": func(s story) {
			request := growth(s.cloud.InDays(6))
			s.apply(request)
			s.waitDays(7)
			layout := hcl(`resource "capacity_topology" "teams"`, "source_id = "+growthAddress+".id", "slices = { a = { instance_count = 1 } }")
			out := s.plan(request + layout)
			s.says(out, mayBeRefused, "is committed until")
			s.omits(out, "It splits")
		},
	}.onOneCLI(t)
}

func TestMessagesGiveTheWholeSizeAndAWayThatWorks(t *testing.T) {
	stories{
		"a name clash counts the slices": func(s story) {
			config := serving() + teams(`a = { instance_count = 3 }`)
			s.apply(config)
			s.run("state", "rm", servingAddress, topologyAddress)
			s.refuses(config, "(4 x p5.48xlarge with its slices, active)")
		},
		"a later end counts what is added": func(s story) {
			s.apply(serving(s.endIn(3)))
			s.says(s.plan(serving(s.endIn(30), "instance_count = 8")), "This moves the end of 8 x")
		},
		"the way to destroy a block works": func(s story) {
			s.apply(launch())
			id := s.id("launch")
			edited := launch("instance_count = 3", "allow_replace = true")
			s.planRefuses(edited, `in a destroy, add "`+id+`" to the provider's abandon_block_ids`, "-destroy")
			s.Configure(hcl(`provider "capacity"`, `abandon_block_ids = ["`+id+`"]`) + edited)
			s.run("destroy", "-auto-approve", "-refresh=false")
		},
	}.onOneCLI(t)
}
