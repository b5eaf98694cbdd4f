package lifecycle_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// checkOutcome looks at what a create or an update has left.
func (f *fillWorld) checkOutcome(o fillOperation) {
	r, stored := o.record, f.terraform.State[o.Key]
	held, faulted := r.held(o.after), o.run.faulted.Load()
	if o.action == driver.Create && r.id != "" && !f.isInState(r) {
		// Nothing can name a purchase whose reply never came. The next create of that name must find it.
		f.excused[r.id] = o.killed || faulted && mentions(o.errors(), o.wanted.name)
	}
	changedNothing := len(those(o.entries, movesMoney)) == 0
	stale := o.run.disturbed || o.run.skipRefresh
	// An apply may not give back what its plan did not show, as when instances have stopped since.
	unaware := stale && o.action == driver.Update && len(o.warnings(givingBack)) == 0
	// A plan that changes no count keeps the results that it showed, and the next one tells of what has changed since.
	leftAlone := changedNothing && (stale || f.lagging) && len(o.warnings(asking)) == 0
	if o.killed || !o.succeeded() && changedNothing || leftAlone {
		return
	}
	switch {
	case held == 0 || held >= o.wanted.minCount || r.ended:
	case changedNothing && r.awaitsAnswer(o.run):
		// The purchase that got no answer may have reached min_count.
	case r.running(o.after) == 0 && !faulted && !unaware && held+o.elsewhere() < o.wanted.minCount:
		f.fail(underMin, "on "+string(o.action), "it holds %d, under %d: %s", held, o.wanted.minCount, o)
	case len(o.said()) == 0 && !mentions(o.run.Diagnostics, "min_count"):
		f.fail(underMin, "with no warning", "it holds %d, under %d: %s", held, o.wanted.minCount, o)
	case r.running(o.after) > 0:
		f.tally[keptInUse]++
	}
	if o.wanted.singleZone && len(r.zones(o.after)) > 1 && (!faulted || len(o.said()) == 0) {
		f.fail(oneZone, "on "+string(o.action), "it holds %v: %s", countsOf(r.live(o.after)), o)
	}
	if !o.succeeded() || faulted && len(o.said()) > 0 {
		return
	}
	switch {
	case o.action == driver.Create && held == 0:
		f.fail(underMin, "a create succeeded with nothing", "%s", o)
	case held < o.wanted.count && !r.ended && len(o.said()) == 0 && !o.run.warnsAt(o.Address):
		f.fail(warned, "a shortfall", "it holds %d of %d: %s", held, o.wanted.count, o)
	}
	f.checkResults("after "+string(o.action), stored, r, o.after)
}

// elsewhere is how many slots the plan says may have been split off. They count toward min_count, since to give up
// for want of them would lose the rest. It is 0 unless the model has that doubt too.
func (o fillOperation) elsewhere() int {
	if !o.record.inDoubt {
		return 0
	}
	warning := pick(o.warnings(says(`may be elsewhere`)), 0)
	count, _ := strconv.Atoi(captured(`^(\d+) instance`, warning))
	return count
}

// checkResults compares a fill's results with the truth.
func (f *fillWorld) checkResults(when string, object driver.Object, r *fillRecord, holdings []sandbox.Holding) {
	f.tally[resultsCompared]++
	var shown, actual, arns []string
	for _, each := range listed(object.Value) {
		shown = append(shown, fmt.Sprint(text(each, "id"), " ", text(each, "instance_type"), " ",
			text(each, "availability_zone_id"), " ", text(each, "availability_zone"), " ", number(each, "instance_count")))
		arns = append(arns, text(each, "arn"))
	}
	order := fillTerms{types: texts(object.Value, "instance_types"), zones: texts(object.Value, "availability_zone_ids")}
	for _, name := range texts(object.Value, "availability_zones") {
		hasName := func(id string) bool { return zoneNames.Replace(id) == name }
		order.zones = append(order.zones, pick(those(fillZones, hasName), 0))
	}
	live := order.inOrder(r.live(holdings))
	for _, h := range live {
		zoneName := zoneNames.Replace(h.Zone)
		actual = append(actual, fmt.Sprint(h.ID, " ", h.InstanceType, " ", h.Zone, " ", zoneName, " ", h.Total))
	}
	// A place that the state does not list has no rank.
	if slices.ContainsFunc(live, func(h sandbox.Holding) bool { return !slices.Contains(order.places(), placeOf(h)) }) {
		slices.Sort(shown)
		slices.Sort(actual)
	}
	slices.Sort(arns)
	held, state := r.held(holdings), text(object.Value, "state")
	endPassed := !r.applied.end.IsZero() && !r.applied.end.After(f.cloud.Now())
	switch {
	case text(object.Value, "id") != r.id:
		f.fail(computed, "id "+when, "%s, not %s", text(object.Value, "id"), r.id)
	case !slices.Equal(shown, actual):
		f.fail(computed, "reservations "+when, "%q, not %q", shown, actual)
	case !slices.Equal(arns, texts(object.Value, "reservation_arns")):
		f.fail(computed, "reservation_arns "+when, "%q, not %q", texts(object.Value, "reservation_arns"), arns)
	case number(object.Value, "held_count") != held:
		f.fail(computed, "held_count "+when, "%d, not %d", number(object.Value, "held_count"), held)
	case number(object.Value, "shortfall") != max(0, number(object.Value, "instance_count")-held):
		f.fail(computed, "shortfall "+when, "%d, with %d held", number(object.Value, "shortfall"), held)
	case r.ended && state != "ended", state == "ended" && (held > 0 || !r.mayLookEnded && !endPassed):
		f.fail(computed, "state "+when, "%s, with %d held", state, held)
	}
}

func texts(object cty.Value, name string) []string {
	var all []string
	if value, set := attribute(object, name); set {
		for _, each := range value.AsValueSlice() {
			all = append(all, each.AsString())
		}
	}
	return all
}

// checkPlan looks at a plan that refreshed: its results are true, and a fill that is short asks for the rest.
func (f *fillWorld) checkPlan(r *run) {
	for _, change := range r.Changes {
		record := f.recordIn(change.Before)
		if record == nil {
			continue
		}
		f.checkResults("after a refresh", change.Before, record, r.holdings)
		block := f.config.at(change.Address)
		if change.Action != driver.NoOp || block == nil {
			continue
		}
		held := record.held(r.holdings)
		// An import in this very plan has not been noted yet.
		inDoubt := record.inDoubt || change.Imported && record.modified
		switch {
		case held == block.count:
		case !r.warnsAt(change.Address):
			f.fail(warned, "a gap", "%s holds %d of %d", record.id, held, block.count)
		case text(change.Before.Value, "state") == "ended":
			f.tally[endedPlanEmpty]++
		case record.awaitsAnswer(r):
			f.tally[answerAwaited]++
		case inDoubt:
			f.tally[gapWarned]++
		default:
			f.fail(restored, "the plan is empty", "%s holds %d of %d", record.id, held, block.count)
		}
	}
}

// checkSettled follows an apply that succeeded undisturbed. AWS is as configured, and only a shortfall is left to plan.
func (f *fillWorld) checkSettled(applied *run) {
	again := applied
	if !applied.Empty() {
		again = f.plan("plan, to confirm", false)
	}
	troubled := applied.faulted.Load() && len(applied.messages) > len(applied.Diagnostics)
	if troubled || again != applied && outline(applied.afterApply) != outline(f.cloud.Holdings()) {
		return
	}
	for _, message := range again.Diagnostics.Errors() {
		f.fail(emptyPlan, "refused: "+message.Summary, "%s", message)
	}
	applied.confirmed = again.Empty()
	block, record := f.configured()
	if block == nil {
		return
	}
	f.checkMembers(block, record)
	if record.held(again.holdings) < block.count && !again.Empty() {
		f.checkAsksAgain(again, block, record)
		return
	}
	for _, change := range again.Changes {
		if change.Action != driver.NoOp {
			names, detail := differences(change.Before, change.After)
			f.fail(emptyPlan, fmt.Sprintf("%s %s %v", change.Action, change.Before.Type, names), "%s", detail)
		}
	}
	if record.held(again.holdings) == block.count {
		f.tally[fullPlanEmpty]++
	}
}

// checkAsksAgain requires the plan of a short fill to be an update that changes no argument, and says what it asks for.
func (f *fillWorld) checkAsksAgain(again *run, block *resource, record *fillRecord) {
	change := pick(those(again.Changes, func(c *driver.Change) bool { return c.Address == block.address() }), 0)
	names, detail := differences(change.Before, change.After)
	// The list may be known but for its counts.
	names = those(names, func(name string) bool { return name != "reservations" })
	missing := block.count - record.held(again.holdings)
	warnings := operation{run: again, Change: change}.warnings(asking)
	switch {
	case change.Action != driver.Update || len(names) > 0:
		f.fail(emptyPlan, fmt.Sprintf("short, and plans %s %v", change.Action, names), "%s", detail)
	case !record.inDoubt && !hasNumber(warnings, missing):
		f.fail(warned, "the shortfall", "no warning of the plan gives %d", missing)
	}
	f.tally[shortPlanAsks]++
}

// checkMembers requires each reservation to be as configured, and in the fill's group and share.
func (f *fillWorld) checkMembers(block *resource, record *fillRecord) {
	stored := f.stored(block).Value
	match := cmp.Or(strings.Trim(block.options["instance_match_criteria"], `"`), "targeted")
	for _, h := range record.live(f.cloud.Holdings()) {
		switch {
		case h.Tags[nameTag] != block.name || h.Tags[fillTag] != record.id:
			f.fail(restored, "the name", "%s has %v", h.ID, h.Tags)
		case !h.End.Equal(block.end):
			f.fail(restored, "the end", "%s ends at %q, not %q", h.ID, stamp(h.End), stamp(block.end))
		case h.Match != match:
			f.fail(restored, "the match criteria", "%s is %s", h.ID, h.Match)
		}
		tags, _ := attribute(stored, "tags_all")
		for _, key := range []string{"team", "owner", "use"} {
			if wanted := tagIn(tags, key); h.Tags[key] != wanted {
				f.fail(restored, "the tags", "%s has %v, where %s should be %q", h.ID, h.Tags, key, wanted)
			}
		}
	}
	for _, holder := range f.config.of(group, share) {
		f.tally[membersCompared]++
		members, arns := texts(f.stored(holder).Value, "reservation_arns"), texts(stored, "reservation_arns")
		if !slices.Equal(members, arns) {
			f.fail(computed, "the members of a "+holder.typeName, "%q, not %q", members, arns)
		}
	}
}

func tagIn(tags cty.Value, key string) string {
	if tags.IsNull() || tags.HasIndex(cty.StringVal(key)).False() {
		return ""
	}
	return tags.Index(cty.StringVal(key)).AsString()
}

// checkNoTaint is rule 2: a tainted fill would be cancelled and bought again.
func (f *fillWorld) checkNoTaint() {
	for _, object := range f.terraform.State {
		if object.Type == fill && object.Tainted && !f.tainted[text(object.Value, "id")] {
			f.fail(rule8, "a fill was tainted", "%s", text(object.Value, "id"))
		}
	}
}

// checkBilled requires each fill that holds something to be in the state, or named by the apply that left it out.
// The next refresh must then list all its reservations.
func (f *fillWorld) checkBilled(r *run) {
	for _, record := range f.records {
		if f.isInState(record) || f.excused[record.id] {
			continue
		}
		for _, h := range record.live(r.afterApply) {
			if !mentions(r.messages, h.ID) && !mentions(r.messages, record.id) {
				f.fail(billed, "not in the state, and not named", "%s is %s with %d", h.ID, h.State, h.Total)
			}
			f.excused[record.id] = true
		}
	}
}

// checkNothingLeft follows a destroy that finished.
func (f *fillWorld) checkNothingLeft(r *run) {
	for _, done := range r.operations {
		record := f.recordIn(done.Before)
		if record != nil && record.held(f.cloud.Holdings()) > 0 {
			f.fail(billed, "left after a destroy", "%v", countsOf(record.live(f.cloud.Holdings())))
		}
	}
	if len(f.terraform.State) > 0 {
		f.fail(billed, "the state is not empty after a destroy", "%v: %v", f.terraform.State.Keys(), r.messages)
	}
}
