package provider_test

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

const (
	trainingAddress = "capacity_fill.training"
	firstZone       = "use1-az1"
	secondZone      = "use1-az2"
)

func training(overrides ...string) string {
	return hcl(`resource "capacity_fill" "training"`, append([]string{
		`name = "training"`, `instance_types = ["p5.48xlarge"]`, `availability_zone_ids = ["use1-az1", "use1-az2"]`,
		`instance_count = 16`,
	}, overrides...)...) + output("held", trainingAddress+".held_count") + output("short", trainingAddress+".shortfall")
}

var trainingGroupAndShare = hcl(`resource "capacity_group" "training"`,
	`name = "training"`, "reservation_arns = "+trainingAddress+".reservation_arns") +
	hcl(`resource "capacity_share" "training"`,
		`name = "training"`, "reservation_arns = "+trainingAddress+".reservations[*].arn", `principals = ["222222222222"]`)

// stock sets how many p5.48xlarge there are in the two zones, those that are held included.
func (s story) stock(first, second int) {
	s.behave(func(b *sandbox.Behavior) {
		b.Capacity = []sandbox.Capacity{
			{InstanceType: "p5.48xlarge", Zone: firstZone, Instances: first},
			{InstanceType: "p5.48xlarge", Zone: secondZone, Instances: second},
		}
	})
}

func (s story) holdsByZone(first, second int) {
	s.t.Helper()
	held := map[string]int{firstZone: 0, secondZone: 0}
	for _, holding := range s.cloud.Live() {
		held[holding.Zone] += holding.Total
	}
	if want := map[string]int{firstZone: first, secondZone: second}; !maps.Equal(held, want) {
		s.t.Fatalf("%v is held, not %v, after %+v", held, want, s.cloud.Ledger())
	}
}

func (s story) idIn(zone string) string {
	s.t.Helper()
	for _, holding := range s.cloud.Live() {
		if holding.Zone == zone {
			return holding.ID
		}
	}
	s.t.Fatalf("nothing is held in %s", zone)
	return ""
}

var printedImport = regexp.MustCompile(`import \{ to = (\S+) id = (\S+) \}`)

func TestAFillTakesWhatThereIs(t *testing.T) {
	stories{
		"it holds 11 of 16, and later all": func(s story) {
			s.stock(5, 6)
			config := training() + trainingGroupAndShare
			s.says(s.apply(config), "This buys up to 16 x p5.48xlarge", "holds 11 of the 16", "held = 11", "short = 5")
			s.holdsByZone(5, 6)
			if calls := s.cloud.Calls("CreateCapacityReservation", "ModifyCapacityReservation"); len(calls) != 10 {
				s.t.Errorf("the guide says 10 purchase calls, and there were %d", len(calls))
			}

			// Only the fill changes, since its reservations stay the same ones.
			s.says(s.apply(config), "This buys up to 5 x p5.48xlarge", "0 added, 1 changed", "held = 11")
			s.stock(7, 20)
			s.says(s.apply(config), "held = 16", "short = 0")
			s.holdsByZone(7, 9)
			if out := s.Settled(); strings.Contains(out, "Warning") {
				s.t.Errorf("there is nothing to warn of:\n%s", out)
			}

			s.cloud.Occupy(s.idIn(firstZone), 2)
			s.says(s.apply(training("instance_count = 3")+trainingGroupAndShare), "This gives back 13 x p5.48xlarge")
			s.holdsByZone(3, 0)
			s.Settled()
			s.destroy()
		},
		"a lost state buys nothing": func(s story) {
			s.stock(10, 6)
			config := training(`instance_types = ["p5.48xlarge", "p5en.48xlarge"]`, "min_count = 4", `tags = { team = "ml" }`)
			s.apply(config)
			s.run("state", "rm", trainingAddress)
			printed := printedImport.FindStringSubmatch(s.refuses(config, "a fill that holds 16 instances"))
			s.says(s.apply(config+hcl("import", "to = "+printed[1], "id = "+printed[2])), "1 imported, 0 added, 0 changed")
			s.holdsByZone(10, 6)
			s.destroy()
		},
	}.onEachCLI(t)
}

func TestAFillKeepsTheMoneyRules(t *testing.T) {
	stories{
		"a reservation that lacks capacity points to it": func(s story) {
			s.stock(3, 0)
			s.refuses(serving(), "use capacity_fill")
		},
		"too few are given back": func(s story) {
			s.stock(5, 6)
			s.says(s.refuses(training("min_count = 12"), "AWS has too little capacity"), "It reached 5, and gave them back")
			s.holds(0)
			s.says(s.run("plan"), "1 to add")
		},
		"a zone that holds capacity is not dropped unasked": func(s story) {
			s.stock(10, 6)
			s.apply(training())
			onlyFirst := `availability_zone_ids = ["use1-az1"]`
			s.planRefuses(training(onlyFirst), "set instance_count to 10 or less as well")
			s.cloud.Occupy(s.idIn(secondZone), 1)
			s.planRefuses(training(onlyFirst, "allow_replace = true", "protect_in_use = true"), "protect_in_use is set")
			s.stock(14, 6)
			s.says(s.apply(training(onlyFirst, "allow_replace = true")), "is in use", "0 added, 1 changed", "held = 14")
			s.holdsByZone(14, 0)
		},
		"an import of a short fill shows the shortfall as an edit": func(s story) {
			s.stock(5, 6)
			s.apply(training())
			s.run("state", "rm", trainingAddress)
			s.run("import", trainingAddress, "training")
			s.says(s.run("plan"), "instance_count = 11 -> 16", "This buys up to 5 x p5.48xlarge")
		},
		"a shrink takes only free slots": func(s story) {
			s.stock(10, 6)
			s.apply(training())
			s.cloud.Occupy(s.idIn(firstZone), 7)
			s.cloud.Occupy(s.idIn(secondZone), 4)
			s.refuses(training("instance_count = 8"), "set instance_count = 11")
			s.holdsByZone(10, 6)
			s.apply(training("instance_count = 12"))
			s.holdsByZone(8, 4)
		},
		"what was cancelled is asked for, and what was split off is not": func(s story) {
			s.stock(10, 6)
			s.apply(training())
			s.cancel(s.idIn(secondZone))
			s.split(s.idIn(firstZone), 2)
			s.stock(10, 20)
			s.says(s.apply(training()), "was cancelled outside", "2 instances of fill-", "They are not bought again", "held = 14")
			s.holds(16)
			s.Settled()
			s.apply(training("instance_count = 14"))
			s.says(s.apply(training()), "held = 16")
		},
		"a destroy that failed does not hide a later ending": func(s story) {
			s.stock(16, 0)
			s.apply(training())
			s.cloud.Inject(sandbox.Fault{Action: "CancelCapacityReservation", Kind: sandbox.Deny})
			s.refuses(training(), "Could not end", "-destroy")
			s.says(s.apply(training()), "This puts back a tag")
			s.cancel(s.idIn(firstZone))
			s.says(s.apply(training()), "This holds no capacity")
			s.holds(0)
		},
		"an ending is not drift": func(s story) {
			s.stock(5, 6)
			config := training(s.endIn(2))
			s.apply(config)
			s.waitDays(3)
			s.says(s.apply(config), "This holds no capacity", "0 added, 0 changed", "held = 0")
			s.planRefuses(training(s.endIn(2)), "This edit cannot take effect")
			s.says(s.apply(training(s.endIn(2), "allow_replace = true")), "1 added, 0 changed, 1 destroyed", "held = 11")
		},
		"its name, tags and end change in place": func(s story) {
			s.stock(10, 6)
			s.apply(training(`tags = { old = "x" }`))
			s.behave(func(b *sandbox.Behavior) { b.LagReads = 2 })
			config := training(`name = "tuning"`, `tags = { new = "y" }`, s.endIn(30), "availability_zone_ids",
				`availability_zones = ["us-east-1b", "us-east-1a"]`)
			s.apply(config)
			s.Settled()
			s.behave(func(b *sandbox.Behavior) { b.LagReads = 0 })
			s.setEnd(s.idIn(firstZone), 40)
			s.says(s.apply(config), "This moves the end", "1 changed")
			for _, holding := range s.cloud.Live() {
				got := fmt.Sprint(holding.Tags["capacity:name"], holding.Tags["old"], holding.Tags["new"], holding.End)
				if want := fmt.Sprint("tuning", "", "y", s.cloud.Live()[0].End); got != want {
					s.t.Errorf("%s has %s, not %s", holding.ID, got, want)
				}
			}
			s.ledgerHas(0, sandbox.Cancelled)
		},
		"its name and its reservations are its own": func(s story) {
			s.stock(10, 6)
			s.apply(training())
			s.planRefuses(serving(`name = "training"`), "A capacity_fill cannot become a capacity_reservation")
			s.refuses(training()+serving(`name = "training"`), "a fill that holds 16 instances")
			id := fmt.Sprintf("%q", s.idIn(firstZone))
			s.planRefuses(training()+serving()+hcl("import", "to = "+servingAddress, "id = "+id), "import that as a capacity_fill")
			s.refuses(training()+hcl(`resource "capacity_loan" "idle"`, "source_id = "+id, "instance_count = 1"), "is part of fill-")
			s.holds(16)
		},
	}.onOneCLI(t)
}
