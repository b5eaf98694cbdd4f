package settings_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/settings"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

var end = time.Date(2026, 12, 24, 0, 0, 0, 0, time.UTC)

// instances is so many days of a pool in us-east-1, whose hours repeat these values.
func instances(instanceType string, days int, values ...float64) measure.Measurement {
	history := usage.History{Start: end.AddDate(0, 0, -days)}
	for hour := range days * 24 {
		history.Hours = append(history.Hours, usage.Hour{Min: values[hour%len(values)], Present: true})
	}
	return measure.Measurement{
		InstanceTypes: []string{instanceType}, Region: "us-east-1", Unit: catalog.Instance,
		UnitsPerInstance: map[string]float64{instanceType: 1},
		Floor:            history.Floor(), Hours: days * 24, WindowEnd: end, History: history,
	}
}

var p5 = instances("p5.48xlarge", 90, 6)

// spell writes the long parts of a case, which all cases share.
var spell = strings.NewReplacer(
	"POOL", "instance_types: [p5.48xlarge], region: us-east-1, unit: instance",
	"OTHER", "instance_types: [g5.xlarge], region: us-east-1, unit: instance, floor: 1",
	"NEW", `instance_types: ["p5.48xlarge"], region: "us-east-1", unit: "instance", floor: 6, `+
		`measured_through: "2026-12-24T00:00:00Z"`,
	"DATE", `"2026-12-24T00:00:00Z"`,
).Replace

// block is the floor of p5 as it is added, with its dash after so many spaces.
func block(indent int) string {
	lines := []string{
		`- instance_types: ["p5.48xlarge"]`, `  region: "us-east-1"`, `  unit: "instance"`, `  floor: 6`,
		`  measured_through: DATE`,
	}
	pad := strings.Repeat(" ", indent)
	return pad + strings.Join(lines, "\n"+pad) + "\n"
}

var layouts = map[string]struct{ before, after string }{
	"no file":       {"", "capacity:\n  floors:\n" + block(4)},
	"only comments": {"# ours\n", "# ours\ncapacity:\n  floors:\n" + block(4)},
	"no settings":   {"capacity:  # none yet\n", "capacity:  # none yet\n  floors:\n" + block(4)},
	"an empty map":  {"capacity: {} # defaults\n", "capacity: # defaults\n  floors:\n" + block(4)},
	"no floors": {
		"capacity:\n    # why\n    severity: {over_committed: deny}\n",
		"capacity:\n    floors:\n" + block(6) + "    # why\n    severity: {over_committed: deny}\n",
	},
	"an empty list": {"capacity:\n  floors: []\n  waivers: []\n", "capacity:\n  floors:\n" + block(4) + "  waivers: []\n"},
	"a blank list":  {"capacity:\n  floors:\n  waivers: []\n", "capacity:\n  floors:\n" + block(4) + "  waivers: []\n"},
	"a floor on one line": {
		"capacity:\n  floors:\n    - {POOL, floor: 4,   measured_through: 2026-01-01}  # é\n",
		"capacity:\n  floors:\n    - {POOL, floor: 6,   measured_through: DATE}  # é\n",
	},
	"an undated floor on one line": {
		"---\ncapacity:\n  floors: [{note: 'é€', floor: 4.5, POOL}]\n...\n",
		"---\ncapacity:\n  floors: [{note: 'é€', floor: 6, measured_through: DATE, POOL}]\n...\n",
	},
	"an undated floor at the end": {
		"capacity:\n  floors:\n  - instance_types:\n    - P5.48xlarge\n    region: us-east-1\n    unit: gpu\n    floor: 4 # was 5\n",
		"capacity:\n  floors:\n  - instance_types:\n    - P5.48xlarge\n    region: us-east-1\n    unit: gpu\n    floor: 48 # was 5\n" +
			"    measured_through: DATE\n",
	},
	"blank values and a spaced date": {
		"capacity:\n  floors:\n    - <<: {POOL}\n      floor:\n      measured_through: 2026-01-01 10:00:00\n",
		"capacity:\n  floors:\n    - <<: {POOL}\n      floor: 6\n      measured_through: DATE\n",
	},
	"after a floor with comments": {
		"capacity:\n  floors:\n  - floor: 1\n# odd\n    unit: ptu\n    # last\n\n  # waivers next\n  waivers: []\n",
		"capacity:\n  floors:\n  - floor: 1\n# odd\n    unit: ptu\n    # last\n" + block(2) + "\n  # waivers next\n  waivers: []\n",
	},
	"after a floor on one line": {
		"capacity:\n  floors: &all\n    - {OTHER}\n",
		"capacity:\n  floors: &all\n    - {OTHER}\n    - {NEW}\n",
	},
	"in a list on one line": {
		"capacity: {floors: [{note: '}', OTHER}], waivers: []}\n",
		"capacity: {floors: [{note: '}', OTHER}, {NEW}], waivers: []}\n",
	},
	"in a map on one line": {"capacity: {waivers: []}\n", "capacity: {floors: [{NEW}], waivers: []}\n"},
	"an alias for a date": {
		"capacity:\n  floors:\n    - {OTHER, measured_through: &day 2026-01-01}\n    - {POOL, floor: 1, measured_through: *day}\n",
		"capacity:\n  floors:\n    - {OTHER, measured_through: &day 2026-01-01}\n    - {POOL, floor: 6, measured_through: DATE}\n",
	},
}

// saves are ways in which an editor writes the same file.
var saves = map[string]func(string) string{
	"plain":            func(text string) string { return text },
	"Windows":          func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
}

func TestOnlyTheFloorsChange(t *testing.T) {
	for name, layout := range layouts {
		for how, save := range saves {
			if layout.before == "" && how != "plain" {
				continue
			}
			t.Run(name+", "+how, func(t *testing.T) {
				want := save(spell(layout.after))
				got, _, err := settings.Update([]byte(save(spell(layout.before))), []measure.Measurement{p5})
				if err != nil || string(got) != want {
					t.Fatalf("got %v and\n%s\nwant\n%s", err, got, want)
				}
				again, changes, err := settings.Update(got, []measure.Measurement{p5})
				if err != nil || string(again) != want {
					t.Errorf("a second update gave %v, %+v and\n%s", err, changes, again)
				}
			})
		}
	}
}

func TestSettingsInJSONStayJSON(t *testing.T) {
	for _, before := range []string{
		`{"capacity": {}}`, `{"capacity":{"floors":[]}}`, `{"capacity": {"waivers": []}}`,
		"{\n\t\"capacity\": {\"floors\": [\n\t\t{\"unit\": \"ptu\", \"floor\": 1}\n\t]}\n}\n",
		`{"capacity":{"floors":[{"instance_types":["p5.48xlarge"],"region":"us-east-1","unit":"instance","floor":1}]}}`,
	} {
		got, _, err := settings.Update([]byte(before), []measure.Measurement{p5})
		if err != nil || !json.Valid(got) || !strings.Contains(string(got), `"measured_through": "2026-12-24`) {
			t.Errorf("%s became %s, %v", before, got, err)
		}
	}
}

func TestWhatCannotBeEditedSafelyIsRefused(t *testing.T) {
	for before, want := range map[string]string{
		"capacity:\n  floors: [\n":                 "not valid YAML",
		"services: {}\n":                           `no "capacity" key`,
		"capacity: {}\n---\ncapacity: {}\n":        "several YAML documents",
		"capacity:\n  floors: 4\n":                 "line 2",
		"capacity:\n  floors: []\n  floors: []\n":  "already defined",
		"capacity:\n  floors:\n    - {POOL}\n":     "line 3 has no floor",
		"capacity: &loop\n  waivers: [*loop]\n":    "contains itself",
		"\xff\xfec\x00":                            "not UTF-8",
		"capacity:\n  a: &x []\n  floors: *x\n":    "alias",
		"capacity:\n  floors:\n    - {floor: x}\n": "line 3",
		"capacity:\n  floors:\n    - {POOL, floor: &n 4}\n  waivers: [{up_to: *n}]\n": "without changing something else",
	} {
		got, _, err := settings.Update([]byte(spell(before)), []measure.Measurement{p5})
		if err == nil || !strings.Contains(err.Error(), want) || got != nil {
			t.Errorf("%q gave %q and %v, want an error with %q", before, got, err, want)
		}
	}
}

func outcomes(t *testing.T, before string, measured ...measure.Measurement) (text, summary string) {
	t.Helper()
	got, changes, err := settings.Update([]byte(spell(before)), measured)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, change := range changes {
		line := fmt.Sprint(change.InstanceTypes, " ", change.Outcome)
		if change.After != nil {
			line += fmt.Sprint(" ", *change.After)
		}
		lines = append(lines, strings.TrimSpace(line+" "+change.Note))
	}
	return string(got), strings.Join(lines, "\n")
}

func TestAFloorOfSeveralTypesIsMeasuredTogether(t *testing.T) {
	const before = "capacity:\n  floors:\n" +
		"    - {instance_types: [p5.48xlarge, g5.xlarge, p4d.24xlarge], region: us-east-1, unit: gpu, floor: 99}\n"
	// Work moves between the types, so their own floors of 8 and 0 GPUs would add up to too little.
	_, got := outcomes(t, before, instances("p5.48xlarge", 90, 1, 3), instances("g5.xlarge", 90, 12, 0))
	want := "[p5.48xlarge g5.xlarge p4d.24xlarge] lowered 20 It counts nothing for p4d.24xlarge."
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatWasNotMeasuredKeepsItsDate(t *testing.T) {
	const before = "capacity:\n  floors:\n" +
		"    - {POOL, zones: [us-east-1a], floor: 2, measured_through: 2026-01-01}\n" +
		"    - {OTHER, measured_through: 2026-01-01}\n" +
		"    - {unit: hourly_spend, floor: 3, measured_through: 2026-01-01}\n"
	nowhere := instances("g6.xlarge", 90, 1)
	nowhere.Region = ""
	text, got := outcomes(t, before, p5, instances("A", 90, 1), nowhere)
	want := `[p5.48xlarge] not_measured It is for some zones only: measure it with --zones.
[g5.xlarge] not_measured This measurement does not have the pool.
[] not_measured It needs a measurement of its own, in the unit hourly_spend, for its types and region.
[p5.48xlarge] added 6
[A] not_added 1 That is not an instance type.
[g6.xlarge] not_added 1 The source does not tell its region: give --region.`
	if got != want || !strings.HasPrefix(text, spell(before)) {
		t.Errorf("got\n%s\nand\n%s", got, text)
	}
}

func TestAWeakMeasurementSaysSoInTheFile(t *testing.T) {
	weak, _ := outcomes(t, "", instances("p5.48xlarge", 5, 9))
	strong, _ := outcomes(t, weak, p5)
	tooShortHere, _ := outcomes(t, "capacity:\n  evidence: {min_window_days: 180}\n", p5)
	for text, want := range map[string]string{weak: "hours: 120\n", strong: "hours: 2160\n", tooShortHere: "hours: 2160\n"} {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
}

func TestOnlyHoursThatWereNotApprovedCountAsIgnored(t *testing.T) {
	patchy := p5
	patchy.Hours, patchy.HoursIgnored, patchy.HoursExcluded = 2136, 24, 24
	patchy.Exclusions = []usage.Exclusion{{Start: end.AddDate(0, 0, -9), End: end.AddDate(0, 0, -8)}}
	for evidence, isWeak := range map[string]bool{
		"{}":                      true,
		"{max_ignored_hours: 24}": false,
		`{exclusions: [{start: 2026-12-15, end: "2026-12-16T00:00:00Z"}]}`: false,
		`{exclusions: [{start: 2026-12-15, end: "2026-12-15T23:00:00Z"}]}`: true,
	} {
		text, _ := outcomes(t, "capacity:\n  evidence: "+evidence+"\n", patchy)
		if strings.Contains(text, "hours_ignored: 24\n") != isWeak {
			t.Errorf("with the evidence %s it wrote\n%s", evidence, text)
		}
	}
}

func TestMeasuredSpendIsMarkedAsOnDemandDollars(t *testing.T) {
	spend := instances("", 90, 100)
	spend.InstanceTypes, spend.Region, spend.Unit = nil, "", catalog.HourlySpend
	for _, before := range []string{"", "capacity:\n  floors:\n    - unit: hourly_spend\n      floor: 70\n"} {
		text, _ := outcomes(t, before, spend)
		if strings.Count(text, "floor: ") != 1 || !strings.Contains(text, "      basis: \"on_demand\"\n") {
			t.Errorf("%q became\n%s", before, text)
		}
	}
}

// TestCommentsAndBlankLinesSurviveAnywhere puts them between any lines, and wants the same file with them in it.
func TestCommentsAndBlankLinesSurviveAnywhere(t *testing.T) {
	const plain = "capacity:\n  floors:\n    - instance_types:\n        - p5.48xlarge\n      region: us-east-1\n" +
		"      unit: instance\n      floor: 4\n  waivers:\n    - {rule: above_floor, up_to: 4}\n"
	measured := []measure.Measurement{p5, instances("g5.xlarge", 90, 2)}
	want, _ := outcomes(t, plain, measured...)
	remark := rapid.SampledFrom([]string{"", "# floor: 1", "# - {é}", "#'\"", "# ---"})

	rapid.Check(t, func(t *rapid.T) {
		var before strings.Builder
		var remarks []string
		for line := range strings.Lines(plain) {
			for _, text := range rapid.SliceOfN(remark, 0, 2).Draw(t, "remarks") {
				remarks = append(remarks, strings.Repeat(" ", rapid.IntRange(0, 9).Draw(t, "indent"))+text+"\n")
				before.WriteString(remarks[len(remarks)-1])
			}
			before.WriteString(line)
		}
		got, _, err := settings.Update([]byte(before.String()), measured)
		var kept, rest string
		for line := range strings.Lines(string(got)) {
			if content := strings.TrimSpace(line); content == "" || content[0] == '#' {
				kept += line
			} else {
				rest += line
			}
		}
		if err != nil || rest != want || kept != strings.Join(remarks, "") {
			t.Fatalf("got %v and\n%s", err, got)
		}
	})
}
