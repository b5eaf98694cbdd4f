package lifecycle_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

func (w *world) checkConsistency(messages driver.Diagnostics) {
	for _, message := range messages {
		if message.Inconsistent {
			path, _, _ := strings.Cut(message.Detail, ":")
			w.fail(consistency, message.Summary+" at "+path, "%s", message)
		}
	}
}

// checkNoTaint is rule 2: a tainted purchase would be cancelled and bought again.
func (w *world) checkNoTaint() {
	for _, key := range w.terraform.State.Keys() {
		object := w.terraform.State[key]
		if object.Tainted && slices.Contains(purchaseTypes, object.Type) && !w.tainted[text(object.Value, "id")] {
			w.fail(rule8, "a purchase was tainted", "%s", key.Address)
		}
	}
}

// isBilled leaves out a cancellation that winds down, since its charge had an opt-in.
func (w *world) isBilled(h sandbox.Holding) bool {
	return h.Live && h.State != "cancelling" && !w.isExcused(h.ID)
}

// checkBilled requires all that is billed after an apply to be in the state or named. A slice or a loan may wait
// for the next refresh of its source.
func (w *world) checkBilled(r *run) {
	known := idsIn(w.terraform.State)
	for _, h := range those(w.cloud.Holdings(), w.isBilled) {
		p := w.ownerOf(h.ID)
		sourceKnown := p != nil && known[p.id]
		if !known[h.ID] && !sourceKnown && !mentions(r.messages, h.ID) {
			w.fail(billed, "not in the state, and not named", "%s is %s with %d", h.ID, h.State, h.Total)
		}
	}
}

// checkPlanNamesSlices requires a plan to know each live slice, and to name it if its source has ended.
func (w *world) checkPlanNamesSlices(r *run) {
	known := idsIn(r.Prior)
	for _, change := range r.Changes {
		p := w.purchaseOf(change.Before)
		if p == nil || p.typeName != change.Before.Type || change.Action == driver.Forget || w.lagging {
			continue
		}
		if change.Before.Tainted && (operation{run: r, Change: change}).hiddenFromPlan() {
			continue
		}
		sourceEnded := !find(r.holdings, p.id).Live
		// For some minutes after a reshape slice_ids stays as it was, and only held_count has the new slices.
		counted := w.isSettling(p) && number(change.Before.Value, "held_count") >= p.held(r.holdings)
		for _, h := range p.members(r.holdings) {
			isSlice := h.ID != p.id && h.Lender == ""
			if isSlice && (sourceEnded || !known[h.ID] && !counted) && !mentions(r.Diagnostics, h.ID) {
				w.fail(billed, "a plan does not name a live slice", "%s, of %s", h.ID, p.id)
			}
		}
	}
}

// checkNoNamePasses is rule 9: no plan that succeeds takes a name from one object and gives it to another.
// A provider is not shown what a tainted object was.
func (w *world) checkNoNamePasses(r *run) {
	name := func(object driver.Object) string {
		if !object.Exists() || !slices.Contains(namedTypes, object.Type) || text(object.Value, "name") == "" {
			return ""
		}
		family := object.Type
		if slices.Contains(purchaseTypes, family) {
			family = "purchase"
		}
		return family + " " + text(object.Value, "name")
	}
	relabelled := those(r.Changes, func(change *driver.Change) bool {
		return change.Action != driver.Forget && name(change.Before) != name(change.After)
	})
	for _, from := range relabelled {
		for _, to := range relabelled {
			if name(from.Before) != "" && name(from.Before) == name(to.After) && !from.Before.Tainted {
				w.fail(rule9, "a name passes between addresses", "%s, from %s to %s", name(to.After), from.Address, to.Address)
			}
		}
	}
}

// checkSlicesStay requires a slice that is still configured, on the same source, to outlive the apply.
func (w *world) checkSlicesStay(r *run) {
	if r.destroying || r.disturbed {
		return
	}
	for _, each := range w.config.of(topology) {
		sourceID := text(w.stored(each.source).Value, "id")
		sourceReplaced := slices.ContainsFunc(r.Changes, func(change *driver.Change) bool {
			return change.Address == each.source.address() && change.Action.Replaces()
		})
		// Only a refresh tells the provider that a new topology replaces a tainted one.
		taintHidden := r.skipRefresh && r.state[driver.Key{Address: each.address()}].Tainted
		if sourceID == "" || sourceReplaced || taintHidden {
			continue
		}
		for _, h := range r.holdings {
			_, wanted := each.slices[h.Tags["capacity:slice"]]
			onSameSource := h.Tags["capacity:source"] == sourceID
			if h.Live && wanted && onSameSource && w.holding(h.ID).State == "cancelled" {
				w.fail(rule9, "a configured slice was merged away", "%s, of %s", h.ID, each.address())
			}
		}
	}
}

// checkNothingLeft follows a destroy that finished.
func (w *world) checkNothingLeft(r *run) {
	for _, h := range those(w.cloud.Holdings(), w.isBilled) {
		w.fail(billed, "left after a destroy", "%s is %s with %d", h.ID, h.State, h.Total)
	}
	if len(w.terraform.State) > 0 {
		w.fail(billed, "the state is not empty after a destroy", "%v: %v", w.terraform.State.Keys(), r.messages)
	}
}

// checkSettled follows an apply that succeeded undisturbed: the next plan is empty, and AWS is as configured.
func (w *world) checkSettled(applied *run) {
	again := applied
	if !applied.Empty() {
		again = w.plan("plan, to confirm", false)
	}
	// A request that AWS decided, or a payment that failed, is a change made outside.
	if again != applied && outline(applied.afterApply) != outline(w.cloud.Holdings()) {
		return
	}
	w.tally[planConfirmed]++
	applied.confirmed = true
	for _, message := range again.Diagnostics.Errors() {
		w.fail(emptyPlan, "refused: "+message.Summary, "%s", message)
	}
	for _, change := range again.Changes {
		if change.Action != driver.NoOp {
			names, detail := differences(change.Before, change.After)
			w.fail(emptyPlan, fmt.Sprintf("%s %s %v", change.Action, change.Before.Type, names), "%s", detail)
		}
		names, detail := differences(w.terraform.State[change.Key], change.Before)
		// The owner's share and the consumer's accepter each show what the other account did after they were saved.
		if applied.changed(accepter) {
			names = those(names, func(name string) bool { return name != "invited_principals" })
		}
		if w.countWasRevealed(change.Before, applied) {
			names = those(names, func(name string) bool { return !slices.Contains(countResults, name) })
		}
		if w.caughtUp(change.Before, applied) {
			names = those(names, func(name string) bool { return !slices.Contains(lateResults, name) })
		}
		if change.Before.Type == accepter && !applied.changed(accepter) && len(applied.operations) > 0 {
			continue
		}
		if len(names) > 0 && !applied.faulted.Load() {
			w.fail(computed, fmt.Sprintf("%s %v", change.Before.Type, names), "the refresh changed %s", detail)
		}
	}
	for _, r := range w.config.of(resizableTypes...) {
		w.checkHeld(r, again)
	}
	for _, r := range w.config.of(topology) {
		w.checkSliceTags(r)
	}
}

// checkSliceTags requires each live slice to have its own team, and otherwise every key that its source has.
func (w *world) checkSliceTags(r *resource) {
	source := w.holding(text(w.stored(r.source).Value, "id"))
	for _, h := range w.cloud.Live() {
		if !source.Live || h.Tags["capacity:source"] != source.ID {
			continue
		}
		if own := r.slices[h.Tags["capacity:slice"]].team; own != "" && h.Tags["team"] != own {
			w.fail(emptyPlan, "a slice lacks its own tag", "%s has %v", h.ID, h.Tags)
		}
		for _, key := range []string{"team", "owner", "use"} {
			if source.Tags[key] != "" && h.Tags[key] == "" {
				w.fail(emptyPlan, "a slice lacks its source's tag", "%s has %v, of %v", h.ID, h.Tags, source.Tags)
			}
		}
	}
}

// lateResults catch up with a topology or a loan at the first refresh after the settling time, as the docs say.
var lateResults = []string{"available_count", "slice_ids", "remainder"}

// caughtUp is true where the settling time ran out during an apply, as when it waits for a block's payment.
func (w *world) caughtUp(object driver.Object, applied *run) bool {
	p := w.purchaseOf(object)
	if p == nil {
		return false
	}
	wasSettling := applied.at.Sub(p.rearrangedAt) <= settlingTime
	// The provider counts from its last move, and the model from the end of the wait for the shares after that.
	const shareWait = 6 * time.Minute
	return wasSettling && w.cloud.Now().Sub(p.rearrangedAt) >= settlingTime-shareWait
}

var countResults = []string{"held_count", "available_count", "slice_ids", "delivered_count"}

// countWasRevealed is true of a source whose true count shows only after its own turn in the apply:
// its topology has put a slice's tags back, or a loan that hid a change made outside has gone.
func (w *world) countWasRevealed(source driver.Object, applied *run) bool {
	p := w.purchaseOf(source)
	if p == nil || p.typeName != source.Type {
		return false
	}
	retagged := p.untagged && applied.changed(topology)
	changedWhileLent := p.wasLent && (p.isModified() || p.mayHaveGap)
	return retagged || changedWhileLent && applied.changed(loan)
}

func outline(holdings []sandbox.Holding) string {
	all := ""
	for _, h := range holdings {
		all += fmt.Sprintln(h.ID, h.State, h.Total, h.Start, h.End)
	}
	return all
}

// differences gives the attributes that differ, where both are known, and their values.
func differences(before, after driver.Object) (names []string, detail string) {
	if !before.Exists() || !after.Exists() {
		return nil, ""
	}
	was, now := before.Value.AsValueMap(), after.Value.AsValueMap()
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if now[name].IsKnown() && !was[name].RawEquals(now[name]) {
			names = append(names, name)
			detail += fmt.Sprintf("\n  %s: %#v -> %#v", name, was[name], now[name])
		}
	}
	return names, detail
}

// checkHeld compares what is held with the configuration, once a plan is empty. Only a gap with a warning may remain.
func (w *world) checkHeld(r *resource, empty *run) {
	refreshed := empty.Prior[driver.Key{Address: r.address()}]
	p := w.purchaseOf(refreshed)
	if p == nil || find(empty.holdings, p.id).State != "active" || w.lagging {
		return
	}
	held := p.held(empty.holdings)
	hasWarning := empty.warnsAt(r.address())
	switch {
	case w.isSettling(p) && p.changedAt.After(p.rearrangedAt) && hasWarning:
		// A change so close to a reshape looks like lag. It needs only a warning for now.
		return
	case held != r.count && !p.mayHaveGap:
		w.fail(restored, "the count", "%s holds %d, and is configured with %d", p.id, held, r.count)
	case p.untagged, p.countHidden:
	case held != r.count && !hasWarning:
		w.fail(warned, "a gap", "%s holds %d of %d", p.id, held, r.count)
	case held != number(refreshed.Value, "held_count"):
		w.fail(warned, "held_count", "%s holds %d, not %d", p.id, held, number(refreshed.Value, "held_count"))
	case held != r.count:
		w.tally[gapWarned]++
	}
	for _, h := range p.members(empty.holdings) {
		if h.Lender == "" && !h.End.Equal(r.end) && !p.untagged {
			w.fail(restored, "the end", "%s ends at %q, and is configured with %q", h.ID, stamp(h.End), stamp(r.end))
		}
	}
	for _, layout := range those(w.config.of(topology), func(each *resource) bool { return each.source == r }) {
		ids := sliceIDs(empty.Prior[driver.Key{Address: layout.address()}].Value)
		w.checkSlicesHeld(p, layout, ids, empty)
	}
}

// checkSlicesHeld lets slices stay short only if the source has too few free slots, and the plan warns of it.
func (w *world) checkSlicesHeld(p *purchase, layout *resource, ids map[string]string, empty *run) {
	missing := 0
	var wrong []string
	for _, name := range slices.Sorted(maps.Keys(layout.slices)) {
		h := find(empty.holdings, ids[name])
		held := 0
		if h.Live {
			held = h.Total
		}
		wanted := layout.slices[name].count
		missing += wanted - held
		if held != wanted {
			wrong = append(wrong, fmt.Sprintf("%s holds %d, not %d", name, held, wanted))
		}
	}
	source := find(empty.holdings, p.id)
	// A source keeps at least one instance.
	spare := source.Total - max(1, source.Used)
	explained := missing > spare && empty.warnsAt(layout.address())
	if len(wrong) > 0 && !p.mayHaveGap && !explained {
		w.fail(restored, "a slice", "%s", strings.Join(wrong, "; "))
	}
}

func (r *run) warnsAt(address string) bool {
	return slices.ContainsFunc(r.Diagnostics, func(m driver.Diagnostic) bool { return m.Address == address })
}
