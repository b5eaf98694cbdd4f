package gate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
)

// These put fills of several types and zones under several floors, some of them zonal.

const fillKind = "capacity_fill"

var (
	fillGPUs  = map[string]int{"p5.48xlarge": 8, "g6.12xlarge": 4, "p5.4xlarge": 1}
	fillTypes = slices.Sorted(maps.Keys(fillGPUs))
	fillZones = []string{"us-east-1a", "us-east-1b", "us-east-1c"}
)

// fillValues is a fill in a plan. A Count of 0 is no resource.
type fillValues struct {
	Types        []string          `json:"instance_types"`
	Zones        []string          `json:"availability_zones"`
	Count        int               `json:"instance_count"`
	MinCount     int               `json:"min_count"`
	ID           string            `json:"id,omitempty"`
	Region       string            `json:"region"`
	Match        string            `json:"instance_match_criteria"`
	Reservations []fillReservation `json:"reservations,omitempty"`
}

type fillReservation struct {
	ID     string `json:"id"`
	Type   string `json:"instance_type"`
	Zone   string `json:"availability_zone"`
	ZoneID string `json:"availability_zone_id"`
	Count  int    `json:"instance_count"`
}

type drawnFill struct {
	Action        string
	Before, After fillValues
}

type drawnFloor struct {
	Types    []string `json:"instance_types"`
	Zones    []string `json:"zones,omitempty"`
	Region   string   `json:"region"`
	Unit     string   `json:"unit"`
	Floor    int      `json:"floor"`
	Measured string   `json:"measured_through"`
}

type fillCase struct {
	Fills   []drawnFill
	Floors  []drawnFloor
	Waivers []string
}

func drawSome(t *rapid.T, from []string) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(from), 1, len(from), rapid.ID).Draw(t, "list")
}

func drawFillValues(t *rapid.T) fillValues {
	count := rapid.IntRange(1, 6).Draw(t, "count")
	return fillValues{
		Types: drawSome(t, fillTypes), Zones: drawSome(t, fillZones), Region: "us-east-1", Match: "targeted",
		Count: count, MinCount: rapid.IntRange(1, count).Draw(t, "min_count"),
	}
}

func drawFill(t *rapid.T, id string) drawnFill {
	action := rapid.SampledFrom([]string{"create", "update", "update", "no-op", "delete", "forget"}).Draw(t, "action")
	if action == "create" {
		return drawnFill{Action: action, After: drawFillValues(t)}
	}
	fill := drawnFill{Action: action, Before: drawFillValues(t)}
	fill.Before.ID = id
	fill.Before.Reservations = []fillReservation{{
		ID: "cr-" + id, Type: fill.Before.Types[0], Zone: fill.Before.Zones[0], ZoneID: "id-of-" + fill.Before.Zones[0],
		Count: rapid.IntRange(1, fill.Before.Count).Draw(t, "held"),
	}}
	switch action {
	case "no-op":
		fill.After = fill.Before
	case "update":
		fill.After = drawFillValues(t)
		fill.After.ID = id
	}
	return fill
}

var drawFloor = rapid.Custom(func(t *rapid.T) drawnFloor {
	floor := drawnFloor{Types: drawSome(t, fillTypes), Region: "us-east-1", Measured: "2026-06-01"}
	floor.Unit = rapid.SampledFrom([]string{"gpu", "instance"}).Draw(t, "unit")
	floor.Floor = rapid.IntRange(0, 8*floor.size("p5.48xlarge")).Draw(t, "floor")
	if rapid.Bool().Draw(t, "zonal") {
		floor.Zones = drawSome(t, fillZones)
	}
	return floor
})

var drawFillCase = rapid.Custom(func(t *rapid.T) fillCase {
	c := fillCase{Floors: rapid.SliceOfN(drawFloor, 1, 3).Draw(t, "floors")}
	for i := range rapid.IntRange(1, 3).Draw(t, "fills") {
		c.Fills = append(c.Fills, drawFill(t, fmt.Sprintf("fill-%d", i)))
	}
	return c
})

func fillAddress(i int) string { return fmt.Sprintf("%s.f%d", fillKind, i) }

func (v fillValues) json() []byte {
	if v.Count == 0 {
		return []byte("null")
	}
	text, _ := json.Marshal(v)
	return text
}

func (c fillCase) plan() []byte {
	var changes []string
	for i, fill := range c.Fills {
		if fill.Before.Count == 0 && fill.After.Count == 0 {
			continue
		}
		change := fmt.Sprintf(`{"actions": [%q], "before": %s, "after": %s}`, fill.Action, fill.Before.json(), fill.After.json())
		head := fmt.Sprintf(`"address": %q, "mode": "managed", "type": %q`, fillAddress(i), fillKind)
		changes = append(changes, fmt.Sprintf(`{%s, "change": %s}`, head, change))
	}
	return fmt.Appendf(nil, `{"format_version": "1.2", "timestamp": %q, "planned_values": {}, "resource_changes": [%s]}`,
		planTime.Format(time.RFC3339), strings.Join(changes, ", "))
}

func (c fillCase) settings() []byte {
	floors, _ := json.Marshal(c.Floors)
	return fmt.Appendf(nil, "capacity: {floors: %s, waivers: [%s]}", floors, strings.Join(c.Waivers, ", "))
}

func (c fillCase) String() string { return fmt.Sprintf("%s\n%s", c.plan(), c.settings()) }

func (c fillCase) check(t *rapid.T) gate.Result {
	result := gate.Check(t.Context(), gate.Request{Plans: given(string(c.plan())), Settings: given(string(c.settings()))})
	if !result.Readable() || slices.ContainsFunc(result.Findings, func(f gate.Finding) bool { return f.Rule == "unsized" }) {
		t.Fatalf("%+v\n%v", result.Findings, c)
	}
	return result
}

func (f drawnFloor) size(instanceType string) int {
	if f.Unit == "gpu" {
		return fillGPUs[instanceType]
	}
	return 1
}

func (f drawnFloor) covers(instanceType, zone string) bool {
	return slices.Contains(f.Types, instanceType) && (f.Zones == nil || slices.Contains(f.Zones, zone))
}

// worst tries every place where all of the fill could land, and shares no code with the rules.
func (f drawnFloor) worst(fill fillValues) int {
	most := 0
	for _, instanceType := range fill.Types {
		for _, zone := range fill.Zones {
			if f.covers(instanceType, zone) {
				most = max(most, fill.Count*f.size(instanceType))
			}
		}
	}
	return most
}

// remains is what may be held after the plan.
func (d drawnFill) remains() fillValues {
	if d.Action != "forget" {
		return d.After
	}
	held := d.Before.Reservations[0]
	return fillValues{Types: []string{held.Type}, Zones: []string{held.Zone}, Count: held.Count}
}

func (c fillCase) totals(floor drawnFloor) (before, after int) {
	for _, fill := range c.Fills {
		before += floor.worst(fill.Before)
		after += floor.worst(fill.remains())
	}
	return before, after
}

// uncovered is the instances of a type that a fill could hold under no floor.
func (c fillCase) uncovered(fill fillValues, instanceType string) int {
	for _, zone := range fill.Zones {
		isCovered := slices.ContainsFunc(c.Floors, func(floor drawnFloor) bool { return floor.covers(instanceType, zone) })
		if !isCovered && slices.Contains(fill.Types, instanceType) {
			return fill.Count
		}
	}
	return 0
}

// denials are the rules that should deny the plan.
func (c fillCase) denials() string {
	var denied []string
	for _, floor := range c.Floors {
		if before, after := c.totals(floor); after > floor.Floor && after > before {
			denied = append(denied, "above_floor")
		}
	}
	for _, instanceType := range fillTypes {
		added := 0
		for _, fill := range c.Fills {
			added += c.uncovered(fill.remains(), instanceType) - c.uncovered(fill.Before, instanceType)
		}
		if added > 0 {
			denied = append(denied, "no_floor")
		}
	}
	return strings.Join(slices.Compact(denied), " ")
}

func TestFillsAgreeWithBruteForceAndTheirFixesPass(t *testing.T) {
	checkProperty(t, func(t *rapid.T) bool {
		c := drawFillCase.Draw(t, "case")
		result := c.check(t)
		c.agreesWith(t, result)
		c.passesWithWaivers(t, result)
		return c.passesWithEdits(t, result)
	})
}

func (c fillCase) agreesWith(t *rapid.T, result gate.Result) {
	if got := rules(result.Findings, gate.Deny); got != c.denials() {
		t.Fatalf("denied by %q, want %q\n%v", got, c.denials(), c)
	}
	for i, floor := range c.Floors {
		before, after := c.totals(floor)
		if pool := result.Pools[i]; pool.Before != float64(before) || pool.After != float64(after) {
			t.Fatalf("floor %d has %v -> %v, want %d -> %d\n%v", i, pool.Before, pool.After, before, after, c)
		}
	}
}

// apply makes an edit, and fails on one that the provider would refuse.
func (d *drawnFill) apply(t *rapid.T, edit gate.Edit) {
	var err error
	switch {
	case edit.Remove && d.Action == "create":
		d.After = fillValues{}
	case edit.Attribute == "instance_count":
		err = json.Unmarshal(edit.Value, &d.After.Count)
	case edit.Attribute == "min_count":
		err = json.Unmarshal(edit.Value, &d.After.MinCount)
	case edit.Attribute == "instance_types":
		d.After.Types = nil
		err = json.Unmarshal(edit.Value, &d.After.Types)
	case edit.Attribute == "availability_zones":
		d.After.Zones = nil
		err = json.Unmarshal(edit.Value, &d.After.Zones)
	default:
		t.Fatalf("%+v cannot be made on %+v", edit, *d)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// passesWithEdits says whether there were edits to try.
func (c fillCase) passesWithEdits(t *rapid.T, result gate.Result) bool {
	// A fill that has left all of its old places to another has no edit that is sure to pass.
	hasNoEdit := func(f gate.Finding) bool { return f.Rule == "above_floor" && len(f.Edits) == 0 }
	if !strings.Contains(c.denials(), "above_floor") || slices.ContainsFunc(result.Findings, hasNoEdit) {
		return false
	}
	fixed := fillCase{Fills: slices.Clone(c.Fills), Floors: c.Floors}
	for i := range fixed.Fills {
		fill := &fixed.Fills[i]
		for _, edit := range editsOf(result) {
			if edit.Address == fillAddress(i) {
				fill.apply(t, edit)
			}
		}
		hasAPlace := len(fill.After.Types) > 0 && len(fill.After.Zones) > 0
		if fill.After.MinCount > fill.After.Count || (fill.After.Count > 0 && !hasAPlace) {
			t.Fatalf("%s gives %+v\n%v", fixesOf(result), fill.After, c)
		}
	}
	if strings.Contains(fixed.denials(), "above_floor") {
		t.Fatalf("it is still denied after %s\n%v", fixesOf(result), c)
	}
	return true
}

func (c fillCase) passesWithWaivers(t *rapid.T, result gate.Result) {
	if result.Verdict == gate.Allow {
		return
	}
	for _, finding := range result.Findings {
		if finding.Severity == gate.Deny {
			c.Waivers = append(c.Waivers, finding.Waivers...)
		}
	}
	if after := c.check(t); after.Verdict != gate.Allow {
		t.Fatalf("%s\n%v", fixesOf(after), c)
	}
}

func TestCheckAgreesWithConftestOnFills(t *testing.T) {
	t.Parallel()
	floors := fillCase{Floors: rapid.SliceOfN(drawFloor, 3, 3).Example(1)}
	agreesWithConftest(t, floors.settings(), 25, func(seed int) []byte { return drawFillCase.Example(seed).plan() })
}
