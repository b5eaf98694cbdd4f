package gate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
)

// estate is some purchases and the settings that they are judged by, in a form that a test can edit and check again.
type estate struct {
	purchases []planned
	floors    []floorSetting
	elsewhere []heldSetting
	// waivers are lines for the settings.
	waivers []string
}

type planned struct {
	kind, name, instanceType, region, zone, fate string
	// plan is which of the plans it is in, when they are split.
	plan          int
	before, after term
}

type floorSetting struct {
	InstanceTypes   []string `json:"instance_types"`
	Region          string   `json:"region"`
	Zones           []string `json:"zones,omitempty"`
	Unit            string   `json:"unit"`
	Floor           int      `json:"floor"`
	MeasuredThrough string   `json:"measured_through"`
}

type heldSetting struct {
	InstanceType string `json:"instance_type"`
	Region       string `json:"region"`
	Zone         string `json:"zone,omitempty"`
	Count        int    `json:"count"`
}

const (
	blockKind  = "capacity_block"
	futureKind = "capacity_future_reservation"
	// A p5.4xlarge has 16 vCPUs, and AWS takes no future-dated request under 32.
	smallType = "p5.4xlarge"
	largeType = "p5.48xlarge"
	// endless is the last day of a term with no end date.
	endless   = 1000
	mostPlans = 3
)

var (
	drawType   = rapid.SampledFrom([]string{largeType, largeType, smallType})
	drawRegion = rapid.SampledFrom([]string{"us-east-1", "us-east-1", "us-east-1", "us-west-2"})
	drawZone   = rapid.SampledFrom([]string{"a", "b"})
)

func drawEstate(t *rapid.T) estate {
	var e estate
	for i := range rapid.IntRange(1, 6).Draw(t, "purchases") {
		e.purchases = append(e.purchases, drawPurchase(t, fmt.Sprintf("r%d", i)))
	}
	for _, region := range []string{"us-east-1", "us-west-2"} {
		gpus := rapid.IntRange(0, 64).Draw(t, "gpus")
		e.floors = append(e.floors, floorSetting{[]string{largeType, smallType}, region, nil, "gpu", gpus, dateOf(0)})
	}
	// A second floor overlaps the first, so that one resource is in two pools.
	if rapid.Bool().Draw(t, "has a narrow floor") {
		narrow := floorSetting{[]string{drawType.Draw(t, "type")}, "us-east-1", nil, "instance", 0, dateOf(0)}
		narrow.Floor = rapid.IntRange(0, 6).Draw(t, "instances")
		if rapid.Bool().Draw(t, "is zonal") {
			narrow.Zones = []string{narrow.Region + drawZone.Draw(t, "zone")}
		}
		e.floors = append(e.floors, narrow)
	}
	if rapid.Bool().Draw(t, "holds elsewhere") {
		held := heldSetting{drawType.Draw(t, "type"), "us-east-1", "", rapid.IntRange(1, 3).Draw(t, "held")}
		if rapid.Bool().Draw(t, "is zonal") {
			held.Zone = held.Region + drawZone.Draw(t, "zone")
		}
		e.elsewhere = append(e.elsewhere, held)
	}
	return e
}

func drawPurchase(t *rapid.T, name string) planned {
	kinds := []string{"capacity_reservation", "aws_ec2_capacity_reservation", blockKind, futureKind}
	p := planned{
		kind:         rapid.SampledFrom(kinds).Draw(t, "kind"),
		name:         name,
		instanceType: drawType.Draw(t, "type"),
		region:       drawRegion.Draw(t, "region"),
		fate:         rapid.SampledFrom([]string{"create", "create", "update", "no-op", "delete"}).Draw(t, "fate"),
		plan:         rapid.IntRange(0, mostPlans-1).Draw(t, "plan"),
	}
	p.zone = p.region + drawZone.Draw(t, "zone")
	p.before = p.drawTerm(t)
	p.after = p.before
	switch {
	case p.fate != "update":
	case p.kind == blockKind:
		p.after.to += rapid.IntRange(1, 7).Draw(t, "extension")
	case p.kind == futureKind:
		p.fate = "no-op"
	default:
		p.after = p.drawTerm(t)
	}
	return p
}

func (p planned) drawTerm(t *rapid.T) term {
	drawn := term{count: rapid.IntRange(p.leastCount(), 6).Draw(t, "count"), to: endless}
	switch {
	case p.kind == futureKind:
		drawn.from = rapid.IntRange(6, 20).Draw(t, "from")
	case p.kind == blockKind:
		drawn.from = rapid.IntRange(1, 20).Draw(t, "from")
		drawn.to = drawn.from + rapid.IntRange(1, 7).Draw(t, "days")
	case rapid.Bool().Draw(t, "ends"):
		drawn.to = rapid.IntRange(1, 25).Draw(t, "to")
	}
	return drawn
}

func (p planned) leastCount() int {
	if p.kind == futureKind && p.instanceType == smallType {
		return 2
	}
	return 1
}

func (p planned) address() string { return p.kind + "." + p.name }

func dateOf(n int) string { return planTime.AddDate(0, 0, n).Format(time.RFC3339) }

func (p planned) values(t term) string {
	const form = `{"name": %q, "instance_type": %q, "region": %q, "availability_zone": %q, "instance_count": %d, ` +
		`"instance_match_criteria": "targeted"`
	text := fmt.Sprintf(form, p.name, p.instanceType, p.region, p.zone, t.count)
	if p.fate != "create" {
		text += fmt.Sprintf(`, "id": "cr-%s", "state": "active"`, p.name)
	}
	days := p.before.to - p.before.from
	switch {
	case p.kind == futureKind:
		text += fmt.Sprintf(`, "start_date": %q, "commitment_days": 14`, dateOf(t.from))
	case p.kind == blockKind && p.fate == "create":
		text += fmt.Sprintf(`, "earliest_start": %q, "latest_end": %q, "duration_days": %d`, dateOf(t.from), dateOf(t.to), days)
	case p.kind == blockKind:
		const bought = `, "start_date": %q, "end_date": %q, "duration_days": %d, "extension_days": %d`
		text += fmt.Sprintf(bought, dateOf(t.from), dateOf(t.to), days, t.to-p.before.to)
	case t.to == endless:
		text += `, "end_date_type": "unlimited", "end_date": null`
	default:
		text += fmt.Sprintf(`, "end_date_type": "limited", "end_date": %q`, dateOf(t.to))
	}
	return text + "}"
}

func (p planned) change() string {
	before, after := p.values(p.before), p.values(p.after)
	switch p.fate {
	case "create":
		before = "null"
	case "delete":
		after = "null"
	}
	const form = `{"address": %q, "mode": "managed", "type": %q, "name": %q, ` +
		`"change": {"actions": [%q], "before": %s, "after": %s, "after_unknown": {}}}`
	return fmt.Sprintf(form, p.address(), p.kind, p.name, p.fate, before, after)
}

// plans gives one plan with every purchase, or else the plans that they are split into.
func (e estate) plans(split bool) []gate.Input {
	changes := map[string][]string{"0.json": nil}
	for _, p := range e.purchases {
		name := "0.json"
		if split {
			name = fmt.Sprintf("%d.json", p.plan)
		}
		changes[name] = append(changes[name], p.change())
	}
	var plans []gate.Input
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		const form = `{"format_version": "1.2", "timestamp": %q, "resource_changes": [%s]}`
		text := fmt.Sprintf(form, dateOf(0), strings.Join(changes[name], ",\n"))
		plans = append(plans, gate.Input{Name: name, Content: strings.NewReader(text)})
	}
	return plans
}

func (e estate) settings() string {
	floors, _ := json.Marshal(e.floors)
	elsewhere, _ := json.Marshal(e.elsewhere)
	// AWS takes no future-dated request for these types, which is beside the point here.
	const form = "capacity:\n  severity: {lead_time: warn}\n  floors: %s\n  held_elsewhere: %s\n  waivers: [%s]\n"
	return fmt.Sprintf(form, floors, elsewhere, strings.Join(e.waivers, ",\n    "))
}

func (e estate) check(t *rapid.T, split bool) gate.Result {
	result := gate.Check(t.Context(), gate.Request{Plans: e.plans(split), Settings: given(e.settings())})
	if !result.Readable() {
		t.Fatalf("%+v\n%s", result.Findings, e.settings())
	}
	return result
}

// edited returns a copy in which one purchase is changed.
func (e estate) edited(address string, edit func(*planned)) estate {
	e.purchases = slices.Clone(e.purchases)
	at := slices.IndexFunc(e.purchases, func(p planned) bool { return p.address() == address })
	edit(&e.purchases[at])
	isGone := e.purchases[at].fate == "create" && e.purchases[at].after.count == 0
	if isGone {
		e.purchases = slices.Delete(e.purchases, at, at+1)
	}
	return e
}

func (e estate) withWaivers(lines ...string) estate {
	e.waivers = slices.Concat(e.waivers, lines)
	return e
}

func (e estate) String() string { return fmt.Sprintf("%+v\n%s", e.purchases, e.settings()) }
