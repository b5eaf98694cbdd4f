package gate_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
)

// checkProperty fails a property that was put to too few cases to mean anything. Each case says whether it counted.
func checkProperty(t *testing.T, property func(*rapid.T) bool) {
	t.Parallel()
	cases, counted := 0, 0
	rapid.Check(t, func(r *rapid.T) {
		cases++
		if property(r) {
			counted++
		}
	})
	t.Logf("%d of %d cases counted", counted, cases)
	if counted*5 < cases {
		t.Error("too few cases counted")
	}
}

func TestThePrintedEditPassesAndOneInstanceMoreDoesNot(t *testing.T) {
	checkProperty(t, func(t *rapid.T) bool {
		e, split := drawWaivedEstate(t), rapid.Bool().Draw(t, "split")
		result := e.check(t, split)
		if result.Verdict == gate.Allow {
			return false
		}
		edits := editsOf(result)
		fixed := e
		for _, edit := range edits {
			fixed = fixed.edited(edit.Address, func(p *planned) { p.apply(t, edit) })
		}
		if after := fixed.check(t, split); after.Verdict != gate.Allow {
			t.Fatalf("after %s: %+v\n%v", fixesOf(result), after.Findings, e)
		}
		for _, edit := range edits {
			if more, isCount := oneMore(e, fixed, edit); isCount && more.check(t, split).Verdict == gate.Allow {
				t.Fatalf("after %s, one more of %s passes\n%v", fixesOf(result), edit.Address, e)
			}
		}
		return true
	})
}

// editsOf gives each edit once, though the finding of every pool that needs it has it.
func editsOf(result gate.Result) []gate.Edit {
	var edits []gate.Edit
	for _, finding := range result.Findings {
		for _, edit := range finding.Edits {
			isSame := func(other gate.Edit) bool { return fmt.Sprint(other) == fmt.Sprint(edit) }
			if !slices.ContainsFunc(edits, isSame) {
				edits = append(edits, edit)
			}
		}
	}
	return edits
}

func fixesOf(result gate.Result) string {
	var fixes []string
	for _, finding := range result.Findings {
		if finding.Severity == gate.Deny {
			fixes = append(fixes, finding.Remedy)
		}
	}
	return strings.Join(fixes, "\n")
}

// apply makes an edit, and fails on one that Terraform or AWS would refuse.
func (p *planned) apply(t *rapid.T, edit gate.Edit) {
	var number int
	var date time.Time
	isPaidFor := p.kind == blockKind && p.fate != "create"
	switch {
	case edit.Remove && p.fate == "create":
		p.after.count = 0
	case edit.Attribute == "instance_count" && !isPaidFor && json.Unmarshal(edit.Value, &number) == nil:
		p.after.count = number
		if number < p.leastCount() {
			t.Fatalf("AWS does not sell %d of %s", number, p.address())
		}
	case edit.Attribute == "extension_days" && json.Unmarshal(edit.Value, &number) == nil:
		p.after.to = p.before.to + number
	case edit.Attribute == "end_date" && json.Unmarshal(edit.Value, &date) == nil:
		p.after.to = int(date.Sub(planTime).Hours() / 24)
	case edit.Attribute == "end_date_type" && string(edit.Value) == `"limited"`:
	default:
		t.Fatalf("%+v cannot be made on %+v", edit, *p)
	}
}

// oneMore gives the fixed estate with the next count that can be bought, if the edit was to a count.
func oneMore(original, fixed estate, edit gate.Edit) (estate, bool) {
	if !edit.Remove {
		return fixed.edited(edit.Address, func(p *planned) { p.after.count++ }), edit.Attribute == "instance_count"
	}
	at := slices.IndexFunc(original.purchases, func(p planned) bool { return p.address() == edit.Address })
	least := original.purchases[at]
	least.after.count = least.leastCount()
	fixed.purchases = append(slices.Clone(fixed.purchases), least)
	return fixed, true
}

func TestThePrintedWaiversPassAndOneInstanceMoreDoesNot(t *testing.T) {
	checkProperty(t, func(t *rapid.T) bool {
		e, split := drawWaivedEstate(t), rapid.Bool().Draw(t, "split")
		result := e.check(t, split)
		if result.Verdict == gate.Allow {
			return false
		}
		var lines []string
		for _, finding := range result.Findings {
			if finding.Severity == gate.Deny {
				lines = append(lines, finding.Waivers...)
			}
		}
		if len(slices.Compact(slices.Sorted(slices.Values(lines)))) != len(lines) {
			t.Fatalf("a waiver is printed twice: %q", lines)
		}
		waived := e.withWaivers(lines...)
		if after := waived.check(t, split); after.Verdict != gate.Allow {
			t.Fatalf("%+v\n%v", after.Findings, waived)
		}
		for _, line := range lines {
			var waiver gate.Waiver
			if err := yaml.Unmarshal([]byte(line), &waiver); err != nil {
				t.Fatal(err)
			}
			more := waived.edited(waiver.Address, func(p *planned) { p.after.count++ })
			if more.check(t, split).Verdict == gate.Allow {
				t.Fatalf("one more of %s passes\n%v", waiver.Address, waived)
			}
		}
		return true
	})
}

// drawWaivedEstate may have a waiver already, as the settings do after an earlier pull request.
func drawWaivedEstate(t *rapid.T) estate {
	e := drawEstate(t)
	if rapid.IntRange(0, 2).Draw(t, "has a waiver") == 0 {
		address := rapid.SampledFrom(e.purchases).Draw(t, "waived").address()
		return e.withWaivers(waiverLine("above_floor", address, rapid.IntRange(1, 3).Draw(t, "up_to"), nil))
	}
	return e
}

func waiverLine(rule, address string, upTo int, keys []string) string {
	const form = `{rule: %s, address: %q, up_to: %d, expires: "2026-08-01", reason: Say why%s}`
	return fmt.Sprintf(form, rule, address, upTo, strings.Join(append([]string{""}, keys...), ", "))
}

func drawAddress(t *rapid.T, e estate) string {
	exact := rapid.SampledFrom(e.purchases).Draw(t, "waived")
	return rapid.SampledFrom([]string{exact.address(), exact.kind + ".*", "*"}).Draw(t, "address")
}

// drawKeys gives each key that narrows a waiver, in some order.
func drawKeys(t *rapid.T) []string {
	return rapid.Permutation([]string{
		"instance_type: " + drawType.Draw(t, "type"),
		"region: " + drawRegion.Draw(t, "region"),
		fmt.Sprintf("count: %d", rapid.IntRange(1, 12).Draw(t, "count")),
		fmt.Sprintf("start: %q", dateOf(rapid.IntRange(0, 8).Draw(t, "start"))),
		fmt.Sprintf("end: %q", dateOf(rapid.IntRange(9, 30).Draw(t, "end"))),
		fmt.Sprintf("held_until: %q", dateOf(rapid.IntRange(1, 30).Draw(t, "held_until"))),
		fmt.Sprintf("term_months: %d", rapid.IntRange(0, 2).Draw(t, "months")),
		fmt.Sprintf("term_days: %d", rapid.IntRange(0, 30).Draw(t, "days")),
		fmt.Sprintf("max_fee: %d", rapid.IntRange(0, 100_000).Draw(t, "fee")),
	}).Draw(t, "keys")
}

func TestAddingAKeyToAWaiverNeverAllowsMore(t *testing.T) {
	checkProperty(t, func(t *rapid.T) bool {
		e := drawEstate(t)
		rule := rapid.SampledFrom([]string{"above_floor", "above_floor", "no_floor"}).Draw(t, "rule")
		if rule == "no_floor" {
			e.floors = nil
		}
		address, upTo, keys := drawAddress(t, e), rapid.IntRange(1, 8).Draw(t, "up_to"), drawKeys(t)
		wide := e.withWaivers(waiverLine(rule, address, upTo, nil)).check(t, false)
		for n := 1; n <= 2; n++ {
			narrowed := e.withWaivers(waiverLine(rule, address, upTo, keys[:n]))
			narrow := narrowed.check(t, false)
			if wide.Verdict == gate.Deny && narrow.Verdict == gate.Allow {
				t.Fatalf("%s allows more\n%v", keys[n-1], narrowed)
			}
			wide = narrow
		}
		return wide.Verdict == gate.Deny
	})
}

func TestAMistypedNameNeverAllowsInSilence(t *testing.T) {
	checkProperty(t, func(t *rapid.T) bool {
		e := drawEstate(t)
		if e.check(t, false).Verdict == gate.Allow {
			return false
		}
		// With no_floor off, losing a floor is no denial in itself.
		isNoFloorOff := rapid.Bool().Draw(t, "no_floor is off")
		for _, name := range e.names() {
			right := *name
			*name = drawTypo(t, right)
			settings := e.settings()
			if isNoFloorOff {
				settings += "  severity: {no_floor: off}\n"
			}
			result := gate.Check(t.Context(), gate.Request{Plans: e.plans(false), Settings: given(settings)})
			isSaid := slices.ContainsFunc(result.Findings, func(f gate.Finding) bool { return f.Rule == "mistyped_settings" })
			if result.Verdict == gate.Allow && !isSaid {
				t.Fatalf("%s for %s passes in silence\n%v", *name, right, e)
			}
			*name = right
		}
		return true
	})
}

// names points at each type, region and zone in the settings.
func (e estate) names() []*string {
	var names []*string
	for i := range e.floors {
		floor := &e.floors[i]
		names = append(names, &floor.Region)
		for _, list := range [][]string{floor.InstanceTypes, floor.Zones} {
			for j := range list {
				names = append(names, &list[j])
			}
		}
	}
	for i := range e.elsewhere {
		held := &e.elsewhere[i]
		names = append(names, &held.InstanceType, &held.Region)
		if held.Zone != "" {
			names = append(names, &held.Zone)
		}
	}
	return names
}

// drawTypo drops, doubles, swaps or changes one character, or cuts the name short.
func drawTypo(t *rapid.T, name string) string {
	at := rapid.IntRange(0, len(name)-2).Draw(t, "at")
	other := rapid.SampledFrom([]string{"e", "2", "c", "-"}).Draw(t, "character")
	typos := []string{
		name[:at] + name[at+1:],
		name[:at+1] + name[at:],
		name[:at] + name[at+1:at+2] + name[at:at+1] + name[at+2:],
		name[:at+1] + other + name[at+1:],
		name[:len(name)-1] + other,
		name[:max(at, 3)],
	}
	// Another type of the same pool is counted there, so nothing shows it to be a slip.
	isNoTypo := func(typo string) bool { return typo == name || typo == smallType }
	return rapid.SampledFrom(slices.DeleteFunc(typos, isNoTypo)).Draw(t, "typo")
}

func TestSplittingAPlanNeverChangesTheVerdict(t *testing.T) {
	checkProperty(t, func(t *rapid.T) bool {
		e := drawEstate(t)
		if rapid.Bool().Draw(t, "has a waiver") {
			keys := drawKeys(t)[:rapid.IntRange(0, 1).Draw(t, "keys")]
			e = e.withWaivers(waiverLine("above_floor", drawAddress(t, e), rapid.IntRange(1, 8).Draw(t, "up_to"), keys))
		}
		whole, split := e.check(t, false), e.check(t, true)
		if whole.Verdict != split.Verdict || rules(whole.Findings, gate.Deny) != rules(split.Findings, gate.Deny) {
			t.Fatalf("whole: %s\nsplit: %s\n%v", decisions(whole), decisions(split), e)
		}
		return len(e.plans(true)) > 1
	})
}
