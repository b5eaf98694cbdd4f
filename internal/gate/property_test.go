package gate_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
)

const horizonDays = 30

var (
	planTime = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	gpusOf   = map[string]int{"p5.48xlarge": 8, "p5.4xlarge": 1}
)

// term is instances from one day to another. A count of 0 is no resource.
type term struct{ count, from, to int }

func (t term) on(day int) int {
	if t.from <= day && day < t.to {
		return t.count
	}
	return 0
}

type drawn struct {
	kind, instanceType, region, fate string
	before, after                    term
}

func (d drawn) isBlock() bool { return d.kind == "capacity_block" }

var drawResource = rapid.Custom(func(t *rapid.T) drawn {
	d := drawn{
		kind:         rapid.SampledFrom([]string{"capacity_reservation", "aws_ec2_capacity_reservation", "capacity_block", fillKind}).Draw(t, "kind"),
		instanceType: rapid.SampledFrom([]string{"p5.48xlarge", "p5.4xlarge"}).Draw(t, "type"),
		region:       rapid.SampledFrom([]string{"us-east-1", "us-east-1", "us-west-2"}).Draw(t, "region"),
		fate:         rapid.SampledFrom([]string{"create", "no-op", "update", "delete", "forget", "skipped"}).Draw(t, "fate"),
	}
	draw := func() (drawn term) {
		if d.isBlock() {
			drawn.from = rapid.IntRange(1, 10).Draw(t, "from")
		}
		drawn.count, drawn.to = rapid.IntRange(1, 4).Draw(t, "count"), drawn.from+rapid.IntRange(1, 7).Draw(t, "days")
		if !d.isBlock() && rapid.Bool().Draw(t, "endless") {
			drawn.to = horizonDays
		}
		return drawn
	}
	d.before = draw()
	d.after = d.before
	switch {
	case d.fate == "create":
		d.before = term{}
	case d.fate == "update" && !d.isBlock():
		d.after = draw()
	// A deleted block is still billed.
	case d.fate == "delete" && !d.isBlock():
		d.after = term{}
	// A fill here holds one instance, and that is all that is left of it.
	case d.fate == "forget" && d.kind == fillKind:
		d.after.count = 1
	}
	return d
})

func (d drawn) values(i int, t term, exists bool) string {
	day := func(n int) string { return planTime.AddDate(0, 0, n).Format(time.RFC3339) }
	text := fmt.Sprintf(`{"name": "r%d", "instance_type": %q, "region": %q, "availability_zone": "%[3]sa", "instance_count": %[4]d, "instance_match_criteria": "targeted"`,
		i, d.instanceType, d.region, t.count)
	if d.kind == fillKind {
		text = d.fillValues(i, t, exists)
	}
	if exists {
		text += fmt.Sprintf(`, "id": "cr-%d", "state": "active"`, i)
	}
	switch {
	case d.isBlock() && exists:
		text += fmt.Sprintf(`, "start_date": %q, "end_date": %q, "duration_days": %d`, day(t.from), day(t.to), t.to-t.from)
	case d.isBlock():
		text += fmt.Sprintf(`, "earliest_start": %q, "latest_end": %q, "duration_days": %d`, day(t.from), day(t.to), t.to-t.from)
	case t.to < horizonDays:
		text += fmt.Sprintf(`, "end_date_type": "limited", "end_date": %q`, day(t.to))
	}
	return text + "}"
}

// fillValues lists the small type first, so that the drawn one is the largest.
func (d drawn) fillValues(i int, t term, exists bool) string {
	types, _ := json.Marshal(slices.Compact([]string{"p5.4xlarge", d.instanceType}))
	zone := d.region + "a"
	text := fmt.Sprintf(`{"name": "r%d", "instance_types": %s, "region": %q, "availability_zones": [%q], `+
		`"instance_count": %d, "instance_match_criteria": "targeted"`, i, types, d.region, zone, t.count)
	if !exists {
		return text
	}
	return text + fmt.Sprintf(`, "reservations": [{"id": "cr-part-%d", "instance_type": %q, "instance_count": 1, `+
		`"availability_zone": %q, "availability_zone_id": "az1"}]`, i, d.instanceType, zone)
}

// planOf puts a resource that no rule reads after each one, for the gate to leave out.
func planOf(resources []drawn) string {
	var changes, stored []string
	for i, d := range resources {
		head := fmt.Sprintf(`"address": "%s.r%d", "mode": "managed", "type": %[1]q`, d.kind, i)
		before, after := "null", "null"
		if d.fate != "create" {
			before = d.values(i, d.before, true)
			stored = append(stored, fmt.Sprintf(`{%s, "values": %s}`, head, before))
		}
		if d.fate != "delete" && d.fate != "forget" {
			after = d.values(i, d.after, d.fate != "create")
		}
		if d.fate != "skipped" {
			changes = append(changes, fmt.Sprintf(`{%s, "change": {"actions": [%q], "before": %s, "after": %s, "after_unknown": {}}}`, head, d.fate, before, after))
		}
		changes = append(changes, fmt.Sprintf(`{"address": "aws_vpc.v%d", "mode": "managed", "type": "aws_vpc", "change": {"actions": ["create"], "after": {"a": "]}"}}}`, i))
	}
	return fmt.Sprintf(`{"format_version": "1.2", "timestamp": %q, "resource_changes": [%s], "prior_state": {"values": {"root_module": {"child_modules": [{"resources": [%s]}]}}}}`,
		planTime.Format(time.RFC3339), strings.Join(changes, ",\n"), strings.Join(stored, ","))
}

// bruteForce walks the days, and shares no code with the rules.
func bruteForce(resources []drawn, floor int) (rule string) {
	for day := range horizonDays {
		before, after, binds := 0, 0, false
		for _, d := range resources {
			if d.region == "us-east-1" {
				before += d.before.on(day) * gpusOf[d.instanceType]
				after += d.after.on(day) * gpusOf[d.instanceType]
				binds = binds || d.isBlock() && d.fate == "create" && d.after.on(day) > 0
			}
		}
		if after > floor && (after > before || binds) {
			return "above_floor"
		}
		if after > floor {
			rule = "over_committed"
		}
	}
	return rule
}

func floorSettings(gpus int) string {
	return fmt.Sprintf("capacity: {floors: [{instance_types: [p5.48xlarge, p5.4xlarge], region: us-east-1, unit: gpu, floor: %d, measured_through: 2026-06-01}]}", gpus)
}

func TestPoolArithmeticAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	rapid.Check(t, func(r *rapid.T) {
		resources, floor := rapid.SliceOfN(drawResource, 1, 8).Draw(r, "resources"), rapid.IntRange(0, 48).Draw(r, "floor")
		result := checkText(t, []byte(planOf(resources)), []byte(floorSettings(floor)))
		var got []string
		for _, finding := range result.Findings {
			if finding.Rule == "above_floor" || finding.Rule == "over_committed" || finding.Rule == "unreadable_plan" {
				got = append(got, finding.Rule)
			}
		}
		want := bruteForce(resources, floor)
		if seen[want]++; strings.Join(slices.Compact(got), " ") != want {
			text, _ := json.Marshal(result)
			r.Fatalf("want %q, got %s", want, text)
		}
	})
	if len(seen) != 3 {
		t.Errorf("the plans gave only %v", seen)
	}
}

// conftest is handed the whole plan, so this also holds the resources that `capacity check` leaves out to be of no consequence.
func TestCheckAgreesWithConftest(t *testing.T) {
	t.Parallel()
	agreesWithConftest(t, []byte(floorSettings(24)), 60, func(seed int) []byte {
		return []byte(planOf(rapid.SliceOfN(drawResource, 1, 8).Example(seed)))
	})
}

// agreesWithConftest draws a plan for each seed, and wants the same findings from the gate as from conftest.
func agreesWithConftest(t *testing.T, settingsText []byte, seeds int, drawPlan func(seed int) []byte) {
	t.Helper()
	dir, files := t.TempDir(), gate.Files{"capacity.yaml": settingsText}
	var plans []string
	for seed := range seeds {
		name := fmt.Sprintf("%d.json", seed)
		files[name] = drawPlan(seed)
		plans = append(plans, filepath.Join(dir, name))
	}
	if err := files.Save(dir, false); err != nil {
		t.Fatal(err)
	}
	settings := filepath.Join(dir, "capacity.yaml")
	theirs := conftest(t, settings, plans...)
	if len(theirs) < len(plans)/2 {
		t.Fatalf("only %d plans have findings", len(theirs))
	}
	for _, plan := range plans {
		sameFindings(t, check(t, plan, settings).Findings, theirs[plan])
	}
}
