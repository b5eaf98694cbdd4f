package lifecycle_test

import (
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// The checks that only fills have, by the names that -checks selects.
const (
	aboveTarget = "above-target"
	boughtTwice = "bought-twice"
	underMin    = "under-min"
	oneZone     = "one-zone"
	bestFit     = "best-fit"
	fewCalls    = "few-calls"
	shrinking   = "shrinking"
)

// fillOperation is a create, an update or a delete of a fill.
type fillOperation struct {
	operation
	*trace
	record *fillRecord
	// wanted is what the configuration says. A delete has none.
	wanted terms
	block  *resource
}

func (o fillOperation) errors() driver.Diagnostics {
	return those(slices.Concat(o.run.messages.Errors(), o.run.unseen), func(m driver.Diagnostic) bool {
		return m.Address == o.Address
	})
}

func (o fillOperation) succeeded() bool { return !o.killed && len(o.errors()) == 0 }

// said gives what the apply said of the fill, beyond its plan.
func (o fillOperation) said() driver.Diagnostics {
	return those(o.run.messages[len(o.run.Diagnostics):], func(m driver.Diagnostic) bool {
		return m.Address == o.Address && !slices.Contains(o.run.Diagnostics, m)
	})
}

func buys(entry sandbox.Entry) bool {
	return entry.Event == sandbox.Reserved || entry.Event == sandbox.Resized && entry.Count > 0
}

// released is how many instances an entry gave back.
func released(entry sandbox.Entry) int {
	switch entry.Event {
	case sandbox.Cancelled:
		return entry.Count
	case sandbox.Resized:
		return max(0, -entry.Count)
	}
	return 0
}

func (o fillOperation) bought() int {
	total := 0
	for _, entry := range those(o.entries, buys) {
		total += entry.Count
	}
	return total
}

// isDropped is true of a reservation in a place that the configuration no longer has.
// With single_zone on a fill in several zones, the provider chooses the zone to keep.
func (o fillOperation) isDropped(h sandbox.Holding) bool {
	if !slices.Contains(o.wanted.places(), placeOf(h)) {
		return true
	}
	wasSpread := o.wanted.singleZone && len(o.record.zones(o.before)) > 1
	return wasSpread && !find(o.after, h.ID).Live
}

// kept gives the reservations that the fill had before, and has no reason to drop.
func (o fillOperation) kept() []sandbox.Holding {
	return those(o.record.live(o.before), func(h sandbox.Holding) bool { return !o.isDropped(h) })
}

func (f *fillWorld) judge(done operation, seen *trace) {
	for _, entry := range done.entries {
		f.tally["ledger "+string(entry.Event)]++
	}
	if done.Before.Type != fill {
		f.judgeCompanion(done)
		return
	}
	o := fillOperation{operation: done, trace: seen, record: f.recordIn(done.Before)}
	if done.action == driver.Delete {
		f.judgeDelete(o)
		return
	}
	o.block = f.config.at(o.Address)
	o.wanted = o.block.terms
	if done.action == driver.Create {
		o.record = &fillRecord{applied: o.wanted}
		f.records = append(f.records, o.record)
		f.judgeCreate(o)
	}
	// Lowering the target toward what is held closes a gap.
	o.record.away = min(o.record.away, max(0, o.wanted.count-o.record.held(o.before)))
	for i, entry := range o.entries {
		then := seen.moments[o.firstEntry+i]
		switch {
		case buys(entry):
			f.judgeFillPurchase(o, entry, then)
		case released(entry) > 0:
			f.judgeRelease(o, entry, then)
		case entry.Event == sandbox.Displaced:
			f.judgeFillDisplacement(o, entry)
		case entry.Event == sandbox.Unpaid:
			f.tally[failedLater]++
		default:
			f.fail(rule8, "a fill made a "+string(entry.Event), "%s", o)
		}
	}
	f.checkAgainstPlan(o)
	f.checkShrink(o)
	f.checkOutcome(o)
	f.checkBestFit(o)
	f.noteOperation(o)
}

// judgeCompanion lets a reservation buy and cancel its own, under a free name. A group or a share moves nothing.
func (f *fillWorld) judgeCompanion(o operation) {
	name := text(o.After.Value, "name")
	holders := those(o.before, func(h sandbox.Holding) bool { return h.Live && h.Tags[nameTag] == name })
	for _, entry := range those(o.entries, movesMoney) {
		if o.Before.Type != reservation || f.recordOf(entry.Reservation) != nil {
			f.fail(rule8, "changed by something else", "%s", o)
		}
		if entry.Event == sandbox.Reserved && len(holders) > 0 {
			f.fail(boughtTwice, "a reservation took a name in use", "%s has it: %s", holders[0].ID, o)
		}
		// The other sequences judge what becomes of a reservation.
		f.excused[entry.Reservation] = true
	}
	if o.Before.Type == reservation && o.action == driver.Create && f.recordOf(pick(holders, 0).ID) != nil {
		f.tally[rivalRefused]++
	}
}

// judgeCreate is rule 1: a create that finds a live reservation with its name buys nothing.
func (f *fillWorld) judgeCreate(o fillOperation) {
	holder := pick(those(o.before, func(h sandbox.Holding) bool { return h.Live && h.Tags[nameTag] == o.wanted.name }), 0)
	earlier := f.recordOf(holder.ID)
	switch {
	case holder.ID != "" && o.bought() > 0:
		f.fail(boughtTwice, "a create took a name in use", "%s has it: %s", holder.ID, o)
	case o.Action.Replaces() && !f.mayReplaceFill(o.operation):
		f.fail(rule8, "replaced unasked", "%s", o)
	case o.Action == driver.Create && o.run.state[o.Key].Exists():
		f.fail(rule8, "bought again what the refresh dropped", "%s", o)
	case earlier == nil || f.isInState(earlier) || o.run.faulted.Load():
	case earlier.killed:
		f.tally[nameFoundAfterKill]++
	default:
		f.tally[nameFoundAfterLoss]++
	}
}

// mayReplaceFill reports whether the user asked for a replacement, or made an edit that needs one and allowed it.
func (f *fillWorld) mayReplaceFill(o operation) bool {
	r, old := f.config.at(o.Address), f.recordIn(o.Before)
	if f.tainted[old.id] || slices.Contains(o.run.replace, r) {
		return true
	}
	reshaped := r.fixed != old.applied.fixed
	ended := text(o.Before.Value, "state") == "ended"
	if r.options["allow_replace"] == "" {
		return reshaped && old.held(o.run.holdings) == 0
	}
	askedForMore := r.count > old.applied.count || !r.end.Equal(old.applied.end)
	return reshaped || r.unknown == "instance_platform" || ended && (askedForMore || r.unknown != "")
}

// judgeFillPurchase looks at the moment just after a call that bought.
func (f *fillWorld) judgeFillPurchase(o fillOperation, entry sandbox.Entry, then []sandbox.Holding) {
	r, h := o.record, find(then, entry.Reservation)
	if entry.Event == sandbox.Reserved {
		r.members = append(r.members, h.ID)
		if r.id == "" {
			r.id = h.Tags[fillTag]
		}
		if r.id == "" || h.Tags[fillTag] != r.id || h.Tags[nameTag] == "" {
			f.fail(boughtTwice, "the purchase call lacks the tags", "%s has %v", h.ID, h.Tags)
		}
	}
	held := r.held(then)
	inPlace := those(r.live(then), func(other sandbox.Holding) bool { return sameShape(other, h) })
	switch {
	case !slices.Contains(r.members, h.ID):
		f.fail(rule8, "grew what is not its own", "%s", o)
	case held > o.wanted.count:
		f.fail(aboveTarget, "on "+string(o.action), "it held %d of %d: %s", held, o.wanted.count, o)
	case held+r.away > o.wanted.count:
		f.fail(aboveTarget, "with what was split off",
			"it held %d of %d, and %d had left: %s", held, o.wanted.count, r.away, o)
	case entry.Event == sandbox.Reserved && len(inPlace) > 1:
		f.fail(boughtTwice, "two reservations in one place", "%s", o)
	case !slices.Contains(o.wanted.places(), placeOf(h)):
		f.fail(rule8, "bought in a place that is not listed", "%s: %s", placeOf(h), o)
	case r.ended:
		f.fail(boughtTwice, "an ended fill bought", "%s", o)
	case o.wanted.singleZone && len(o.kept()) > 0 && find(then, o.kept()[0].ID).Live && h.Zone != o.kept()[0].Zone:
		f.fail(oneZone, "it did not stay in its zone", "%s", o)
	}
	for outcome, reached := range map[string]bool{
		boughtUnderShift: len(o.shifts) > 0, shortfallBought: o.action == driver.Update, boughtBesideGap: r.away > 0,
		killedAfterBuying: o.killed, resumedAfterKill: r.killed,
	} {
		if reached {
			f.tally[outcome]++
		}
	}
}

// judgeRelease requires a reason for each call that gave back.
func (f *fillWorld) judgeRelease(o fillOperation, entry sandbox.Entry, then []sandbox.Holding) {
	r, old := o.record, find(o.before, entry.Reservation)
	heldAfter := r.held(then)
	switch {
	case !slices.Contains(r.members, entry.Reservation):
		f.fail(rule8, "gave back what is not its own", "%s", o)
	case old.ID == "" && o.wanted.singleZone:
		// Only a purchase shows what a zone has, so the search for the best one gives back what it has just bought.
	case heldAfter+released(entry) < o.wanted.minCount:
		f.tally[map[driver.Action]string{driver.Create: createGaveBack, driver.Update: updateGaveBack}[o.action]]++
	case old.ID != "" && o.isDropped(old):
		f.judgeDrop(o)
	case heldAfter >= o.wanted.count:
		f.tally[surplusGivenBack]++
	default:
		f.fail(rule8, "gave back for no reason", "it then held %d of %d: %s", heldAfter, o.wanted.count, o)
	}
}

// judgeDrop requires allow_replace, or a target that fell by as much as the dropped places hold.
func (f *fillWorld) judgeDrop(o fillOperation) {
	f.tally[droppedPlaceEmptied]++
	dropped := o.record.held(o.before) - countsOf(o.kept()).total()
	fall := o.record.highest + o.record.raised - o.wanted.count
	if o.block.options["allow_replace"] == "" && fall < dropped {
		f.fail(rule9, "dropped a place unasked", "it held %d, and the target fell by %d: %s", dropped, fall, o)
	}
}

// judgeFillDisplacement lets instances lose their slots only with a whole place, and under the usual warning.
func (f *fillWorld) judgeFillDisplacement(o fillOperation, entry sandbox.Entry) {
	if find(o.after, entry.Reservation).State == "expired" {
		return
	}
	if o.action != driver.Delete && !o.isDropped(find(o.before, entry.Reservation)) {
		f.fail(shrinking, "it took slots in use", "%s", o)
	}
	r := f.config.at(o.Address)
	protected := r != nil && r.options["protect_in_use"] == "true"
	if o.action == driver.Delete {
		protected = isTrue(o.Before.Value, "protect_in_use") && (r == nil || o.run.destroying || protected)
	}
	lifted := r != nil && r.options["protect_in_use"] == "false"
	switch {
	case protected || f.config.protect && !lifted:
		f.fail(inUse, "displaced under protect_in_use, on "+f.cause(o.operation), "%s", o)
	case len(o.warnings(running)) == 0:
		f.fail(inUse, "displaced without a warning, on "+f.cause(o.operation), "%s", o)
	}
}

func (f *fillWorld) judgeDelete(o fillOperation) {
	cancelled := 0
	for _, entry := range o.entries {
		switch {
		case entry.Event == sandbox.Displaced:
			f.judgeFillDisplacement(o, entry)
		case entry.Event == sandbox.Cancelled && slices.Contains(o.record.members, entry.Reservation):
			cancelled += entry.Count
		case movesMoney(entry):
			f.fail(rule8, "a delete made a "+string(entry.Event), "%s", o)
		}
	}
	o.record.modified = true
	o.record.cutShort = o.record.cutShort || o.run.faulted.Load()
	o.record.mayLookEnded = o.record.mayLookEnded || o.record.held(o.after) == 0
	createdElsewhere := slices.ContainsFunc(o.run.Changes, func(other *driver.Change) bool {
		return other.Action == driver.Create && text(other.After.Value, "name") == text(o.Before.Value, "name")
	})
	switch {
	case cancelled == 0:
	case o.Action.Replaces() && !f.mayReplaceFill(o.operation):
		f.fail(rule8, "replaced unasked", "%s", o)
	case o.Action == driver.Delete && createdElsewhere && !o.Before.Tainted:
		f.fail(rule9, "cancelled for a change of address", "%s", o)
	case len(o.warnings(releasing)) == 0 && !o.hiddenFromPlan():
		f.fail(warned, "a cancellation, on "+f.cause(o.operation), "no warning of the plan says that it cancels: %s", o)
	}
	if o.Action == driver.DeleteThenCreate && cancelled > 0 && !o.run.faulted.Load() {
		f.judgeSuccessor(o)
	}
}

// judgeSuccessor is rule 9: only AWS may stop the new fill once the old one is cancelled.
// No plan sees that a configuration gives one name to two resources, so the other may take it in between.
func (f *fillWorld) judgeSuccessor(o fillOperation) {
	name := f.config.at(o.Address).name
	hasRival := slices.ContainsFunc(f.config.of(reservation), func(r *resource) bool { return r.name == name })
	for _, message := range o.errors() {
		lostName := hasRival && strings.Contains(message.Detail, "that capacity is gone")
		if !lostName && !awsRefused.MatchString(wording(message)) && !lacking.MatchString(wording(message)) {
			f.fail(rule9, "cancelled, then refused: "+message.Summary, "%s", message)
		}
	}
}
