package gate_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// These plans of a fill are made by Terraform and OpenTofu, against a sandbox that has 5 in one zone and 6 in another.

// arguments are a resource's, as HCL.
type arguments map[string]string

func (a arguments) with(more arguments) arguments {
	joined := maps.Clone(a)
	maps.Copy(joined, more)
	return joined
}

var trainingFill = arguments{
	"name": `"training"`, "instance_types": `["p5.48xlarge"]`, "instance_count": "16",
	"availability_zone_ids": `["use1-az1", "use1-az2"]`,
}

type fillStory struct {
	*testenv.Workspace
	t        *testing.T
	cloud    *testenv.Cloud
	settings string
}

func eachFillStory(t *testing.T, test func(fillStory)) {
	eachCLI(t, func(t *testing.T, w *testenv.Workspace, cloud *testenv.Cloud) {
		s := fillStory{Workspace: w, t: t, cloud: cloud, settings: filepath.Join(w.Dir, "capacity.yaml")}
		s.stock(5, 6)
		s.waive()
		test(s)
	})
}

func (s fillStory) stock(first, second int) {
	s.cloud.Behave(func(b *sandbox.Behavior) {
		b.Capacity = []sandbox.Capacity{
			{InstanceType: "p5.48xlarge", Zone: "use1-az1", Instances: first},
			{InstanceType: "p5.48xlarge", Zone: "use1-az2", Instances: second},
		}
	})
}

// waive writes the settings, whose floors are 16 of one type and 4 of another.
func (s fillStory) waive(waivers ...string) {
	const entry = "{instance_types: [%s], region: us-east-1, unit: instance, floor: %d, measured_through: %q}"
	floors := fmt.Sprintf(entry, "p5.48xlarge", 16, s.cloud.InDays(0)) + ", " +
		fmt.Sprintf(entry, "p5en.48xlarge", 4, s.cloud.InDays(0))
	s.Write("capacity.yaml", fmt.Sprintf("capacity: {floors: [%s], waivers: [%s]}", floors, strings.Join(waivers, ", ")))
}

func fillBlock(label string, given arguments) string {
	text := fmt.Sprintf("resource %q %q {\n", fillKind, label)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		text += fmt.Sprintf("  %s = %s\n", name, given[name])
	}
	return text + "}\n"
}

func (s fillStory) configure(blocks ...string) {
	s.Configure(`provider "capacity" { region = "us-east-1" }` + "\n" + strings.Join(blocks, "\n"))
}

// judge plans, and checks the rules that deny and the first pool's totals.
func (s fillStory) judge(denied string, before, after float64, args ...string) gate.Result {
	s.t.Helper()
	result := check(s.t, s.PlanJSON(args...), s.settings)
	if got := rules(result.Findings, gate.Deny); got != denied {
		s.t.Fatalf("denied by %q, want %q: %+v", got, denied, result.Findings)
	}
	if pool := result.Pools[0]; pool.Before != before || pool.After != after {
		s.t.Fatalf("got %s, want %v -> %v", pool.Change, before, after)
	}
	return result
}

func (s fillStory) releases(result gate.Result, want string) {
	s.t.Helper()
	got := ""
	for _, finding := range result.Findings {
		if finding.Rule == "releases_capacity" {
			got, _, _ = strings.Cut(finding.Message, ", and that")
		}
	}
	if got != want {
		s.t.Fatalf("got %q, want %q", got, want)
	}
}

// edited makes a result's edits. JSON's numbers and lists are HCL too.
func edited(given arguments, result gate.Result) arguments {
	for _, edit := range editsOf(result) {
		given = given.with(arguments{edit.Attribute: string(edit.Value)})
	}
	return given
}

func TestAFillFromShortToShrunk(t *testing.T) {
	eachFillStory(t, func(s fillStory) {
		const listing = `data "capacity_reservations" "all" {}`
		tooMany := trainingFill.with(arguments{"instance_count": "17"})
		s.configure(fillBlock("a", tooMany))
		s.configure(fillBlock("a", edited(tooMany, s.judge("above_floor", 0, 17))), listing)
		s.judge("", 0, 16)
		s.Apply()

		// It holds 11, which the listing shows too.
		s.judge("", 16, 16)
		s.configure(fillBlock("a", trainingFill.with(arguments{"instance_count": "11"})))
		s.releases(s.judge("", 16, 11), "")
		s.configure(fillBlock("a", trainingFill.with(arguments{"availability_zone_ids": `["use1-az2"]`, "allow_replace": "true"})))
		s.releases(s.judge("", 16, 16), "It gives back 5 x p5.48xlarge in us-east-1a")

		wider := trainingFill.with(arguments{
			"instance_types": `["p5en.48xlarge", "p5.48xlarge"]`, "instance_count": "20", "min_count": "18",
		})
		s.configure(fillBlock("a", wider))
		denied := s.judge("above_floor", 16, 20)
		s.waive(slices.Concat(denied.Findings[0].Waivers, denied.Findings[1].Waivers)...)
		denies(s.t, filepath.Join(s.Dir, "plan.json"), s.settings, "")
		s.waive()
		s.configure(fillBlock("a", edited(wider, denied)))
		s.releases(s.judge("", 16, 16), "")

		s.stock(5, 20)
		s.Apply()
		s.configure(fillBlock("a", trainingFill.with(arguments{"instance_count": "14"})))
		s.releases(s.judge("", 16, 14), "It gives back 2 x p5.48xlarge in us-east-1b")
	})
}

func TestAFillThatChangesHandsAndEnds(t *testing.T) {
	eachFillStory(t, func(s fillStory) {
		const listing = `data "capacity_reservations" "all" {}`
		dated := trainingFill.with(arguments{"end_date": fmt.Sprintf("%q", s.cloud.InDays(2))})
		s.configure(fillBlock("a", dated))
		s.Apply()

		s.configure(fillBlock("b", dated), "moved {\nfrom = capacity_fill.a\nto = capacity_fill.b\n}")
		s.judge("", 16, 16)
		s.configure(listing, "removed {\nfrom = capacity_fill.a\nlifecycle { destroy = false }\n}")
		s.releases(s.judge("", 16, 11), "")
		s.Apply()

		// It is now another state's.
		s.configure(listing, reservationBlock("more", 6, ""))
		s.judge("above_floor", 11, 17)

		// An import brings only what is held, so the rest of the target is an addition.
		s.configure(listing, fillBlock("a", dated), "import {\nto = capacity_fill.a\nid = \"training\"\n}")
		s.judge("", 11, 16)
		s.Apply()
		s.judge("replaces_capacity", 16, 16, "-replace=capacity_fill.a")

		s.cloud.Advance(3 * testenv.Day)
		s.configure(fillBlock("a", dated))
		s.judge("", 0, 0)
		s.configure(fillBlock("a", trainingFill.with(arguments{"instance_count": "17", "allow_replace": "true"})))
		s.judge("above_floor", 0, 17, "-replace=capacity_fill.a")
	})
}

func TestAFillThatUnknownValuesMayEmpty(t *testing.T) {
	eachFillStory(t, func(s fillStory) {
		const later = `resource "terraform_data" "later" { input = { least = 16, zone = "use1-az3", on = true } }`
		s.configure(fillBlock("a", trainingFill))
		s.Apply()
		expect := func(want string, given arguments) {
			s.configure(later, fillBlock("a", trainingFill.with(given)))
			s.releases(s.judge("", 16, 16), want)
		}
		expect("It may give back up to 11 instances, since the plan does not show its min_count",
			arguments{"min_count": "terraform_data.later.output.least"})
		expect("It may give back up to 5 instances, since the plan does not show its allow_replace, single_zone",
			arguments{"single_zone": "terraform_data.later.output.on", "allow_replace": "terraform_data.later.output.on"})

		zones := arguments{"availability_zone_ids": `["use1-az1", terraform_data.later.output.zone]`}
		expect("", zones)
		expect("It may give back up to 6 instances, since the plan does not show its availability_zone_ids",
			zones.with(arguments{"allow_replace": "true"}))
	})
}

func TestAFillWithHiddenValues(t *testing.T) {
	eachFillStory(t, func(s fillStory) {
		const later = `resource "terraform_data" "type" { input = "p5en.48xlarge" }`
		s.configure(later, fillBlock("a", trainingFill.with(arguments{
			"instance_types": `["p5.48xlarge", terraform_data.type.output]`, "instance_count": "4",
		})))
		waiver := s.judge("unsized", 0, 0).Findings[0].Waivers[0]
		s.waive(strings.Replace(waiver, "(type)", "p5en.48xlarge", 1))
		s.judge("", 0, 4)

		s.waive()
		s.configure(fillBlock("a", trainingFill.with(arguments{
			"instance_types": `[sensitive("p6-b200.48xlarge")]`, "availability_zone_ids": `sensitive(["use1-az1"])`,
		})))
		result := s.judge("no_floor", 0, 0)
		if text := fmt.Sprintf("%+v", result); strings.Contains(text, "b200") || strings.Contains(text, "use1-az1") {
			s.t.Errorf("got %s", text)
		}
	})
}
