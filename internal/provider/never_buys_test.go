package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

// deliveredShort has asked for 8 and been given 3.
func deliveredShort(s story) func(count int) string {
	s.behave(func(b *sandbox.Behavior) { b.DeliverShort = 5 })
	start := s.cloud.InDays(10)
	request := func(count int) string {
		return growth(start, fmt.Sprint("instance_count = ", count)) +
			output("held", growthAddress+".held_count") + output("delivered", growthAddress+".delivered_count")
	}
	s.apply(request(8))
	s.waitDays(11)
	return request
}

func sixteenWithTen(s story, overrides ...string) string {
	config := serving(append(overrides, "instance_count = 16")...) + teams(`a = { instance_count = 10, share_with = ["222222222222"] }`)
	s.apply(config)
	return config
}

func TestItBuysOnlyWhatWasAskedFor(t *testing.T) {
	stories{
		"a short delivery is lowered": func(s story) {
			request := deliveredShort(s)
			s.says(s.apply(request(6)), "buys nothing and gives nothing back", "holds 3 of the 6 instances asked for", "held = 3")
			s.Settled()
			s.says(s.apply(request(3)), "delivered = 3")
			if out := s.Settled(); strings.Contains(out, "Warning") {
				s.t.Errorf("there is no gap left to warn of:\n%s", out)
			}
			s.ledgerHas(0, sandbox.Resized)
		},
		"a short delivery is imported after its commitment": func(s story) {
			request := deliveredShort(s)
			s.waitDays(30)
			s.run("state", "rm", growthAddress)
			imported := hcl("import", "to = "+growthAddress, fmt.Sprintf("id = %q", s.id("growth")))
			s.says(s.apply(request(8)+imported), "0 added, 0 changed", "holds 3 of the 8")
			s.holds(3)
		},
		"a slice is cancelled outside": func(s story) {
			config := sixteenWithTen(s)
			s.cancel(s.id("a"))
			s.says(s.apply(config), "0 added, 0 changed", "holds 6 of the 16", "A slice was cancelled", `The slice "a"`)
			s.holds(6)

			// The warning's way to buy them again also makes the slice again.
			s.apply(strings.Replace(config, "instance_count = 16", "instance_count = 6", 1))
			s.says(s.apply(config), "This buys 10 x p5.48xlarge", `splits 10 off the source to make "a"`)
			s.holds(16)
			s.Settled()
		},
		"a slice expires, and is no longer listed": func(s story) {
			s.behave(func(b *sandbox.Behavior) { b.ListEndedDays = 1 })
			config := sixteenWithTen(s)
			s.setEnd(s.id("a"), 1)
			s.waitDays(3)
			s.says(s.apply(config), "0 added, 0 changed", "holds 6 of the 16")
			s.destroy()
		},
		"a slice is cancelled under a topology that is not finished": func(s story) {
			s.doubt(sandbox.EndedShowNoCount)
			config := serving("instance_count = 16") + teams(`a = { instance_count = 3, share_with = ["222222222222"] }`)
			s.cloud.Inject(sandbox.Fault{Action: "CreateResourceShare", Kind: sandbox.Deny})
			s.refuses(config, "AccessDenied")
			s.run("plan", "-out=plan")
			s.cancel(s.id("a"))
			// The create splits the slice anew, so the source has as many slices as its tag says.
			s.run("apply", "plan")
			s.says(s.apply(config), "0 added, 0 changed", "holds 13 of the 16", "A slice was cancelled")
			s.ledgerHas(0, sandbox.Resized)
		},
		"slots are split off outside": func(s story) {
			s.apply(serving("instance_count = 10"))
			elsewhere := s.split(s.id("serving"), 4)
			s.says(s.Settled(), "holds 6 of the 10", "split off or moved to "+elsewhere)
			s.says(s.apply(serving("instance_count = 12")), "This buys 2 x p5.48xlarge", "holds 8 of the 12")
			s.holds(12)
		},
		"slice tags are removed before the first refresh": func(s story) {
			config := serving("instance_count = 16") + teams(`a = { instance_count = 10 }, b = { instance_count = 3 }`)
			s.apply(config)
			s.untag(s.id("a"))
			s.untag(s.id("b"))
			s.says(s.apply(config), "have lost their tags")
			if out := s.Settled(); strings.Contains(out, "Warning") {
				s.t.Errorf("the source does not count its slices again:\n%s", out)
			}
			s.ledgerHas(0, sandbox.Resized)
		},
		"an expired block has an unknown count, or another region": func(s story) {
			block := launch("instance_count = terraform_data.late.output")
			s.apply(block + unknown(1, "2"))
			s.waitDays(20)
			s.apply(block + unknown(2, "2"))
			s.refuses(block+unknown(3, "3"), "set allow_replace = true")
			s.apply(block + unknown(4, "2"))
			s.Env = append(s.Env, "AWS_REGION=us-west-2")
			s.says(s.Settled(), "has expired")
			s.ledgerHas(1, sandbox.Block)
			s.run("apply", "-auto-approve", "-replace="+launchAddress)
			s.ledgerHas(2, sandbox.Block)
		},
		"a new block is not listed yet": func(s story) {
			s.behave(func(b *sandbox.Behavior) { b.LagReads = 100_000 })
			s.apply(launch(`wait_timeout = "1s"`))
			out := s.Settled()
			s.says(out, "AWS does not list", "Do not buy it again")
			if strings.Contains(out, "-replace") {
				s.t.Errorf("the plan advises buying it again:\n%s", out)
			}
			out = s.Refuses("A block cannot be cancelled", "destroy", "-auto-approve")
			s.says(out, "is paid for until")
			s.says(s.run("state", "list"), launchAddress)
		},
		"two aliases buy one name": func(s story) {
			s.behave(func(b *sandbox.Behavior) { b.LagReads = 100_000 })
			config := ""
			for _, alias := range []string{"a", "b", "c"} {
				config += hcl(`provider "capacity"`, fmt.Sprintf("alias = %q", alias)) +
					strings.Replace(launch("provider = capacity."+alias, `wait_timeout = "1s"`), `"launch" {`, `"`+alias+`" {`, 1)
			}
			s.refuses(config, "A live reservation has this name")
			s.ledgerHas(1, sandbox.Block)
		},
	}.onEachCLI(t)
}

func TestAChangeOutsideIsRestoredOnlyIfItIsPlain(t *testing.T) {
	other := strings.Replace(serving(`name = "other"`), `"serving" {`, `"other" {`, 1)
	stories{
		"modified, beside others of its shape": func(s story) {
			s.reserve(2)
			s.apply(serving() + other)
			s.setCount(s.id("serving"), 1)
			s.says(s.apply(serving()+other), "This buys 3 x p5.48xlarge to restore", "modified outside Terraform, from 4 to 1")
			s.setCount(s.id("serving"), 9)
			s.says(s.apply(serving()+other), "This gives back 5 x p5.48xlarge to restore")
			s.holds(10)
		},
		"a slice is modified": func(s story) {
			config := serving() + teams(`a = { instance_count = 3 }`)
			s.apply(config)
			s.setCount(s.id("a"), 1)
			s.says(s.apply(config), "This buys 2 x p5.48xlarge to restore", `moves 2 from the source to "a"`)
			s.Settled()
			s.holds(4)
		},
		"moved to an older reservation": func(s story) {
			older := s.reserve(2)
			s.apply(serving())
			s.move(s.id("serving"), older, 3)
			s.says(s.Settled(), "holds 1 of the 4", older)
		},
		"moved between two of ours": func(s story) {
			s.apply(serving() + other)
			s.move(s.id("serving"), s.id("other"), 3)
			s.says(s.Settled(), "holds 1 of the 4", "holds 7 instances, and 4 were asked for")
		},
		"changed between the plan and the apply": func(s story) {
			s.apply(serving())
			s.Configure(serving("instance_count = 6", `tags = { a = "b" }`))
			s.run("plan", "-out=plan")
			s.split(s.id("serving"), 2)
			tagged := len(s.cloud.Calls("CreateTags"))
			s.Refuses("has changed since the plan", "apply", "plan")
			if s.holds(4); len(s.cloud.Calls("CreateTags")) != tagged {
				s.t.Error("the apply changed the tags before it stopped")
			}
		},
	}.onOneCLI(t)
}
