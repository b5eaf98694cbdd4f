package gate_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// reserving is a plan that buys one reservation of p5.48xlarge.
func reserving(count int) string {
	return fmt.Sprintf(`{"format_version": "1.2", "timestamp": "2026-06-01T00:00:00Z", "resource_changes": [
	{"address": "aws_vpc.main", "mode": "managed", "type": "aws_vpc", "change": {"actions": ["create"], "after": {}}},
	{"address": "capacity_reservation.a", "mode": "managed", "type": "capacity_reservation", "name": "a", "change": {
		"actions": ["create"], "before": null, "after_unknown": {"id": true},
		"after": {"name": "a", "instance_type": "p5.48xlarge", "region": "us-east-1", "availability_zone": "us-east-1a",
			"instance_count": %d, "instance_match_criteria": "targeted"}}}]}`, count)
}

// floorEntry is an item of capacity.floors that covers what reserving buys.
func floorEntry(instances int) string {
	const form = "{instance_types: [p5.48xlarge], region: us-east-1, unit: instance, floor: %d, measured_through: 2026-06-01}"
	return fmt.Sprintf(form, instances)
}

// inDirectory makes a directory of files the working one.
func inDirectory(t *testing.T, texts map[string]string) {
	t.Helper()
	files := gate.Files{}
	for path, text := range texts {
		files[path] = []byte(text)
	}
	t.Chdir(t.TempDir())
	if err := files.Save(".", false); err != nil {
		t.Fatal(err)
	}
}

// placesOf lists where a rule fired, as PLAN:ADDRESS.
func placesOf(rule string, findings []gate.Finding) []string {
	var places []string
	for _, finding := range findings {
		if finding.Rule == rule {
			places = append(places, finding.Plan+":"+finding.Address)
		}
	}
	slices.Sort(places)
	return places
}

// combined returns what `conftest test --combine` finds with the rules in a directory.
func combined(t *testing.T, policies string, args ...string) []gate.Finding {
	t.Helper()
	args = append([]string{"test", "--combine", "--output=json", "--no-fail", "--policy", policies}, args...)
	out, err := exec.CommandContext(t.Context(), testenv.Tool(t, "conftest"), args...).CombinedOutput()
	var files []struct {
		Failures, Warnings []struct{ Metadata gate.Finding }
	}
	if err != nil || json.Unmarshal(out, &files) != nil {
		t.Fatalf("conftest: %v\n%s", err, out)
	}
	var findings []gate.Finding
	for _, result := range slices.Concat(files[0].Failures, files[0].Warnings) {
		findings = append(findings, result.Metadata)
	}
	return findings
}

func exported(t *testing.T, settings []gate.Input, team ...string) string {
	t.Helper()
	dir := t.TempDir()
	files, err := gate.Export(t.Context(), "conftest", settings, team)
	if err != nil || files.Save(dir, false) != nil {
		t.Fatal(err)
	}
	return dir
}

func sameFindingsAndPlans(t *testing.T, ours, theirs []gate.Finding) {
	t.Helper()
	inPlans := func(findings []gate.Finding) []gate.Finding {
		findings = slices.Clone(findings)
		for i := range findings {
			findings[i].Address = findings[i].Plan + ":" + findings[i].Address
		}
		return findings
	}
	sameFindings(t, inPlans(ours), inPlans(theirs))
}

func TestPlansThatEachFitTheFloorAreDeniedTogether(t *testing.T) {
	inDirectory(t, map[string]string{
		"a/plan.json": reserving(10), "b/plan.json": reserving(10), "c/plan.json": reserving(10),
		"capacity.yaml": "capacity: {floors: [" + floorEntry(16) + "]}",
	})
	settings := gate.Paths("capacity.yaml")
	alone := gate.Check(t.Context(), gate.Request{Plans: gate.Paths("a/plan.json"), Settings: settings})
	if alone.Verdict != gate.Allow || alone.Findings[0].Plan != "" {
		t.Errorf("alone, got %+v", alone)
	}

	plans := []string{"c/plan.json", "a/plan.json", "b/plan.json"}
	together := gate.Check(t.Context(), gate.Request{Plans: gate.Paths(plans...), Settings: settings})
	if rules(together.Findings, gate.Deny) != "above_floor" || together.Pools[0].After != 30 {
		t.Errorf("together, got %+v", together)
	}
	sameFindingsAndPlans(t, together.Findings, combined(t, exported(t, settings), plans...))
}

func TestAPlanNamedTwiceCountsOnce(t *testing.T) {
	inDirectory(t, map[string]string{"plan.json": reserving(10)})
	absolute, _ := filepath.Abs("plan.json")
	if err := os.Link("plan.json", "link.json"); err != nil {
		t.Fatal(err)
	}
	result := gate.Check(t.Context(), gate.Request{
		Plans: gate.Paths("plan.json", "plan.json", "./plan.json", absolute, "link.json"),
	})
	if len(result.Pools) != 1 || result.Pools[0].After != 10 {
		t.Errorf("got %+v", result)
	}
}

func TestEachBadPlanIsNamed(t *testing.T) {
	inDirectory(t, map[string]string{
		"good.json": reserving(1), "cut.json": reserving(1)[:99], "list.json": "[]", "other.json": "{}",
	})
	for plans, want := range map[string][]string{
		"good.json cut.json absent.json list.json": {"absent.json:", "cut.json:", "list.json:"},
		"good.json other.json":                     {"other.json:"},
	} {
		result := gate.Check(t.Context(), gate.Request{Plans: gate.Paths(strings.Fields(plans)...)})
		if got := placesOf("unreadable_plan", result.Findings); !slices.Equal(got, want) {
			t.Errorf("%s: got %+v", plans, result.Findings)
		}
	}
}

func TestATeamsRulesForOnePlanFireAmongSeveral(t *testing.T) {
	inDirectory(t, map[string]string{
		"a.json": reserving(3), "b.json": reserving(4), "buckets.json": bucketPlan,
		"team/vpc.rego": `package capacity_gate.rules.no_vpcs
level := "deny"
findings contains {"address": change.address, "message": "No."} if {
	some change in input.resource_changes
	change.type == "aws_vpc"
}`,
		"team/main.rego": `package main
deny contains "It has a bucket." if input.resource_changes[_].type == "aws_s3_bucket"
deny contains "It has no date." if not input.timestamp`,
		"team/pool.rego": `package capacity_gate.rules.over_three
import data.capacity_gate.pools
level := "deny"
findings contains {"address": held.address, "message": sprintf("It is %d.", [total])} if {
	some pool in pools.listed
	total := sum([held.count | some held in pool.after])
	total > 3
	some held in pool.adders
}`,
	})
	plans := []string{"a.json", "b.json", "buckets.json"}
	result := gate.Check(t.Context(), gate.Request{Plans: gate.Paths(plans...), Policies: []string{"team"}})
	for rule, want := range map[string][]string{
		"no_vpcs":     {"a.json:aws_vpc.main", "b.json:aws_vpc.main"},
		"team_policy": {"buckets.json:"},
		// a.json is over only beside b.json, which is over alone too and is found once.
		"over_three": {"a.json:capacity_reservation.a", "b.json:capacity_reservation.a"},
	} {
		if got := placesOf(rule, result.Findings); !slices.Equal(got, want) {
			t.Errorf("%s fired at %q, want %q", rule, got, want)
		}
	}
	sameFindingsAndPlans(t, result.Findings, combined(t, exported(t, nil, "team"), plans...))
}

func TestAdditionsAreWhatMayRaiseAPool(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]int{"destroy-only": 0, "replace": 1, "opaque-commitments": 3} {
		plan := filepath.Join("testdata", "plans", name, "plan.terraform.json")
		result, addresses := gate.Additions(t.Context(), gate.Paths(plan), nil)
		if !result.Readable() || len(addresses) != want {
			t.Errorf("%s adds %q: %+v", name, addresses, result.Findings)
		}
	}
}
