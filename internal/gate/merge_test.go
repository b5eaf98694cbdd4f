package gate_test

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func twoSettings(first, second string) []gate.Input {
	return []gate.Input{
		{Name: "first.yaml", Content: strings.NewReader("capacity: " + first)},
		{Name: "team/second.yaml", Content: strings.NewReader("capacity: " + second)},
	}
}

func TestAnExportHoldsTheStrictestOfItsSettings(t *testing.T) {
	t.Parallel()
	const (
		held   = "{instance_type: p5.48xlarge, region: us-east-1, count: 1}"
		other  = "{instance_type: p5.48xlarge, region: us-west-2, count: 1}"
		outage = `{start: "2026-01-01", end: "2026-01-02"}`
		first  = `{max_term_months: "12", max_monthly_cost: 500, max_non_cancellable: 7, quotes: null,
			held_elsewhere: [` + held + `, ` + held + `],
			severity: {unconsumed: off, no_floor: Deny, long_term: warn, unsized: warn},
			evidence: {min_window_days: 30, max_age_days: 3, sources: [Prometheus, athena], exclusions: [` + outage + `]}}`
		second = `{max_term_months: 3, max_monthly_cost: 1000,
			held_elsewhere: [` + other + `, ` + held + `],
			severity: {unconsumed: warn, no_floor: warn, long_term: deny, unsized: "off"},
			evidence: {min_window_days: 100, max_age_days: 10, sources: [file, prometheus], exclusions: [` + outage + `]}}`
		want = `{max_term_months: 3, max_monthly_cost: 500, max_non_cancellable: 7, quotes: null,
			held_elsewhere: [` + held + `, ` + held + `, ` + other + `],
			severity: {unconsumed: warn, no_floor: Deny, long_term: deny, unsized: warn},
			evidence: {min_window_days: 100, max_age_days: 3, sources: [Prometheus], exclusions: [` + outage + `]}}`
	)
	spaced := strings.NewReplacer("\t", " ").Replace
	dir := exported(t, twoSettings(spaced(first), spaced(second)))
	opa := exec.CommandContext(t.Context(), testenv.Tool(t, "opa"), "eval", "--format=raw", "--data", dir, "data.capacity")
	got, err := opa.Output()
	if err != nil || !json.Valid(got) {
		t.Fatalf("%v: %s", err, got)
	}
	wanted, _ := yaml.YAMLToJSON([]byte(spaced(want)))
	if strings.TrimSpace(string(got)) != string(wanted) {
		t.Errorf("got  %s\nwant %s", got, wanted)
	}
}

func TestAFloorBindsInWhicheverFileItIs(t *testing.T) {
	t.Parallel()
	strict, loose := "{floors: ["+floorEntry(4)+"]}", "{floors: ["+floorEntry(16)+"]}"
	for want, settings := range map[string][]gate.Input{
		"first.yaml:capacity.floors[0]":       twoSettings(strict, loose),
		"team/second.yaml:capacity.floors[0]": twoSettings(loose, strict),
	} {
		result := gate.Check(t.Context(), gate.Request{Plans: given(reserving(5)), Settings: settings})
		isBinding := func(pool gate.Pool) bool { return *pool.Floor == 4 && strings.Contains(pool.Evidence, want) }
		if rules(result.Findings, gate.Deny) != "above_floor" || !slices.ContainsFunc(result.Pools, isBinding) {
			t.Errorf("got %+v, want a denial by %s", result, want)
		}
	}
}

func TestAMistakeNamesItsFileAndItsOwnIndex(t *testing.T) {
	t.Parallel()
	good := "{max_term_months: 3, floors: [" + floorEntry(4) + "]}"
	for bad, want := range map[string]string{
		"{floors: [{unit: hourly_spend}]}": "capacity.floors[0] needs floor",
		"{max_term_months: long}":          "capacity.max_term_months must be",
		"[":                                "not valid YAML",
		"3":                                "must be a map",
	} {
		result := gate.Check(t.Context(), gate.Request{Plans: given(reserving(1)), Settings: twoSettings(good, bad)})
		found := result.Findings[0]
		if result.Readable() || found.Address != "team/second.yaml" || !strings.Contains(found.Message, want) {
			t.Errorf("%s: got %+v, want %q", bad, result.Findings, want)
		}
	}
}

func TestAWaiverOfAnEntryFollowsItIntoTheMergedList(t *testing.T) {
	t.Parallel()
	const (
		undated = "{instance_types: [p5.48xlarge], region: us-east-1, unit: instance, floor: 8}"
		ending  = "expires: 2027-01-01, reason: Agreed}]"
	)
	for name, test := range map[string]struct {
		inFirst, inSecond string
		isWaived          bool
	}{
		"its own file's": {inSecond: `waivers: [{rule: weak_floor, address: "capacity.floors[0]", ` + ending, isWaived: true},
		"another file's": {inFirst: `waivers: [{rule: weak_floor, address: "capacity.floors[0]", ` + ending},
		"by its file's name": {
			inFirst: `waivers: [{rule: weak_floor, address: "second.yaml:capacity.floors[0]", ` + ending, isWaived: true,
		},
	} {
		settings := twoSettings(
			"{floors: ["+floorEntry(9)+"], "+test.inFirst+"}",
			"{floors: ["+undated+"], "+test.inSecond+"}",
		)
		result := gate.Check(t.Context(), gate.Request{Plans: given(reserving(1)), Settings: settings})
		stands := slices.Equal(placesOf("weak_floor", result.Findings), []string{":team/second.yaml:capacity.floors[0]"})
		if !result.Readable() || stands == test.isWaived {
			t.Errorf("%s: got %+v", name, result.Findings)
		}
	}
}

func TestAWaiverAddedWithNoKeyAboveItLeadsToTheFix(t *testing.T) {
	t.Parallel()
	const line = `    - {rule: above_floor, address: "a.b", up_to: 2, expires: "2027-02-01", reason: "Launch"}`
	for _, last := range []string{"", "max_term_months: 3", "severity:\n    no_floor: warn", "floors:\n    - " + floorEntry(4)} {
		settings := "capacity:\n  " + last + "\n" + line + "\n"
		result := gate.Check(t.Context(), gate.Request{Plans: given(reserving(1)), Settings: given(settings)})
		if len(result.Findings) != 1 || !strings.Contains(result.Findings[0].Remedy, `"waivers:"`) {
			t.Errorf("%s: got %+v", settings, result.Findings)
		}
	}
}
