package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

func renamed(resource, from, to string) string {
	return strings.Replace(resource, fmt.Sprintf("%q {", from), fmt.Sprintf("%q {", to), 1)
}

func TestItChecksBeforeLettingGo(t *testing.T) {
	stories{
		"an address or a key is renamed": func(s story) {
			s.apply(serving())
			out := s.planRefuses(renamed(serving(), "serving", "gpus"), `"serving" is both destroyed and created`)
			s.says(out, "moved { from = capacity_reservation.OLD to = capacity_reservation.NEW }", "state list -id="+s.id("serving"))
			s.says(s.run("state", "list", "-id="+s.id("serving")), servingAddress)
			s.apply(serving(`for_each = toset(["a"])`) + hcl("moved", "from = "+servingAddress, "to = "+servingAddress+`["a"]`))
			s.planRefuses(serving(`for_each = toset(["b"])`), "is both destroyed and created")
			s.ledgerHas(0, sandbox.Cancelled)
		},
		"a replacement ends in the past": func(s story) {
			s.apply(serving())
			s.planRefuses(serving("allow_replace = true", `availability_zone = "us-east-1b"`, s.endIn(-1)), "The end date has passed")
			s.holds(4)
		},
		"a saved replacement is applied too late": func(s story) {
			start := s.cloud.InDays(7)
			s.apply(growth(start))
			s.Configure(growth(start, "allow_replace = true", `availability_zone = "us-east-1b"`))
			s.run("plan", "-out=plan")
			s.waitDays(3)
			s.says(s.Refuses("The replacement would be refused", "apply", "plan"), "5 to 120 days ahead")
			s.ledgerHas(0, sandbox.Cancelled)
			// The refusal must not stick to a later destroy.
			s.destroy("-refresh=false")
		},
		"instances are running": func(s story) {
			s.NeedRefreshedRemovals()
			s.apply(serving())
			s.cloud.Occupy(s.id("serving"), 3)
			s.says(s.run("plan", "-destroy"), "This gives back 4 x p5.48xlarge", "with 3 instances running")
			s.run("taint", servingAddress)
			s.says(s.run("plan"), "with 3 instances running")
			s.planRefuses(serving("protect_in_use = true"), "protect_in_use is set")
			s.run("untaint", servingAddress)
			protected := hcl(`provider "capacity"`, "protect_in_use = true")
			s.planRefuses(protected+serving(), "protect_in_use is set", "-replace="+servingAddress)
			s.planRefuses(protected, "protect_in_use is set")
			s.apply(protected + serving("protect_in_use = false"))
			s.destroy()
		},
		"a topology is replaced or renamed": func(s story) {
			layout := teams(`a = { instance_count = 2 }`)
			dependent := createFirst(hcl(`resource "terraform_data" "user"`, `triggers_replace = capacity_topology.teams.slices["a"].id`))
			s.apply(serving() + layout + dependent)
			s.planRefuses(serving()+layout+dependent, "cannot be replaced on its own source", "-replace="+topologyAddress)
			s.planRefuses(serving()+renamed(layout, "teams", "parts"), "moved { from = capacity_topology.OLD")
			s.ledgerHas(0, sandbox.Moved)
		},
		"a topology is replaced for a source that turns out the same": func(s story) {
			layout := hcl(`resource "capacity_topology" "teams"`, "source_id = terraform_data.late.output", "slices = { a = { instance_count = 2 } }")
			s.apply(serving() + createFirst(layout) + unknown(1, servingAddress+".id"))
			s.says(s.apply(serving()+createFirst(layout)+unknown(2, servingAddress+".id")), "The slices stay")
			s.ledgerHas(0, sandbox.Moved)
			s.destroy()
		},
		"a source ends, and its slice does not": func(s story) {
			config := serving(s.endIn(5)) + teams(`a = { instance_count = 3 }`)
			s.apply(config)
			slice := s.id("a")
			s.setEnd(slice, 50)
			s.says(s.apply(config), "~ end_date", "The end of "+slice+" was changed outside")
			s.Settled()
			s.setEnd(slice, 50)
			s.waitDays(6)
			out := s.Settled()
			s.says(out, "are still billed", "3 x p5.48xlarge: "+slice)
			if strings.Contains(out, "holds no capacity") {
				s.t.Errorf("the plan hides the slice:\n%s", out)
			}
		},
		"a later end for what has expired": func(s story) {
			s.apply(serving(s.endIn(1)))
			s.waitDays(2)
			later := s.endIn(30)
			s.says(s.planRefuses(serving(later), "This edit cannot take effect"), "set allow_replace = true")
			s.says(s.apply(serving(later, "allow_replace = true")), "This buys 4 x p5.48xlarge")
			s.holds(4)
		},
		"a busy slice shrinks, or a busy reservation becomes targeted": func(s story) {
			open := serving(`instance_match_criteria = "open"`)
			s.apply(open + teams(`a = { instance_count = 3 }`))
			s.cloud.Occupy(s.id("a"), 3)
			s.Configure(serving() + teams(`a = { instance_count = 1 }`))
			s.says(s.run("plan"), mayBeRefused, `The slice "a" must give up 2 instances, and has 0 free`, "has 3 running")
		},
	}.onEachCLI(t)
}

func TestWhatIsInUseIsProtectedOnEveryResource(t *testing.T) {
	protected := hcl(`provider "capacity"`, "protect_in_use = true")
	group := hcl(`resource "capacity_group" "gpus"`, `name = "gpus"`, "reservation_arns = [capacity_reservation.serving.arn]")
	all := stories{
		"instances start after the plan": func(s story) {
			s.apply(serving())
			s.run("plan", "-destroy", "-out=plan")
			s.cloud.Occupy(s.id("serving"), 1)
			s.Refuses("was empty, and now has 1 instance running", "apply", "plan")
			s.holds(4)
			s.destroy("-refresh=false")
		},
		"a list shifts under count": func(s story) {
			named := func(names string) string {
				return serving("count = length("+names+")", "name = "+names+"[count.index]")
			}
			s.apply(named(`["a", "b", "c"]`))
			s.planRefuses(named(`["a", "c"]`), `"c" is both destroyed and created`)
		},
		"a replacement is not permitted": func(s story) {
			s.apply(serving())
			s.cloud.Inject(sandbox.Fault{Action: "CreateCapacityReservation", Kind: sandbox.Deny, Times: -1})
			s.refuses(serving("allow_replace = true", `availability_zone = "us-east-1b"`), "The replacement would be refused")
			s.holds(4)
		},
	}
	for name, arrangement := range map[string]string{"share": share(), "group": group, "loan": loan(2), "topology": teams(`a = { instance_count = 2 }`)} {
		all[name] = func(s story) {
			s.NeedRefreshedRemovals()
			s.apply(serving() + arrangement)
			live := s.cloud.Live()
			s.cloud.Occupy(live[len(live)-1].ID, 2)
			s.Configure(serving())
			s.says(s.run("plan"), "Warning", " 2 ")
			s.planRefuses(protected+serving(), "protect_in_use is set")
			address := strings.NewReplacer(`"gpus" {`, `"new" {`, `"training" {`, `"new" {`, `"teams" {`, `"new" {`)
			s.planRefuses(serving()+address.Replace(arrangement), "is both destroyed and created")
		}
	}
	all.onOneCLI(t)
}

// Some versions of Terraform plan a removed resource without its refresh. This must hold on those too.
func TestWhatIsRemovedInUseIsProtectedAtApply(t *testing.T) {
	protected := hcl(`provider "capacity"`, "protect_in_use = true")
	all := stories{}
	for name, edit := range map[string]struct{ kept, removed string }{
		"reservation": {removed: serving()},
		"fill":        {removed: training()},
		"share":       {kept: serving(), removed: share()},
		"group":       {kept: serving(), removed: groupOf("[" + servingAddress + ".arn]")},
		"loan":        {kept: serving(), removed: loan(2)},
	} {
		all[name] = func(s story) {
			s.apply(protected + edit.kept + edit.removed)
			live := s.cloud.Live()
			s.cloud.Occupy(live[len(live)-1].ID, 2)
			s.refuses(protected+edit.kept, "protect_in_use is set")
			s.ledgerHas(0, sandbox.Cancelled)

			// The guide's way to have the plan see it: a refresh while the resource is still configured.
			s.Configure(protected + edit.kept + edit.removed)
			s.run("apply", "-refresh-only", "-auto-approve")
			s.planRefuses(protected+edit.kept, "protect_in_use is set")
		}
	}
	all.onOneCLI(t)
}
