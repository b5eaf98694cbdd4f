package lifecycle_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// purchase is the model's own record of something that the provider bought. It is kept from the configuration and
// from the truth in the sandbox, and takes from the state only whether an edit was saved.
type purchase struct {
	id, typeName string
	// parts are the slices and loans that the provider made of it.
	parts []string
	// applied is what was last asked for. Its count is the base from which the next edit is measured.
	applied       terms
	appliedSlices map[string]slice
	// lowered and raised add up the plain modifications made outside that may still be undone.
	lowered, raised int
	// mayHaveGap says that slots may have ended, not been delivered, or moved, so the count need not be restored.
	mayHaveGap bool
	untagged   bool
	// delivered and wasLent are how it stood at the last refresh that was saved.
	delivered, wasLent bool
	// countHidden says that it was changed outside while lent, so that AWS's count can be read in two ways.
	countHidden bool
	// neighbours and ledgerLength are how the reservations of its shape stood at the last refresh that was saved.
	neighbours         string
	ledgerLength       int
	neighbourChangedAt time.Time

	// rearrangedAt is when a topology or a loan last worked on it, and changedAt when someone outside did.
	rearrangedAt, changedAt time.Time
	// mayAddCommitment says that a postponement was applied with the opt-in.
	mayAddCommitment bool
}

func (p *purchase) has(id string) bool { return id == p.id || slices.Contains(p.parts, id) }

// settlingTime is how long the docs say that a listing which contradicts a split or a move is put down to lag.
const settlingTime = 15 * time.Minute

func (w *world) isSettling(p *purchase) bool {
	return w.cloud.Now().Sub(p.rearrangedAt) <= settlingTime
}

func (p *purchase) isModified() bool { return p.lowered > 0 || p.raised > 0 }

// members gives the live source, slices and loans.
func (p *purchase) members(holdings []sandbox.Holding) []sandbox.Holding {
	return those(holdings, func(h sandbox.Holding) bool { return h.Live && p.has(h.ID) })
}

func (p *purchase) held(holdings []sandbox.Holding) int {
	total := 0
	for _, h := range p.members(holdings) {
		total += h.Total
	}
	return total
}

func (p *purchase) lends(holdings []sandbox.Holding) bool {
	return slices.ContainsFunc(p.members(holdings), func(h sandbox.Holding) bool { return h.Lent > 0 })
}

// neighboursIn outlines the other reservations that its slots could have been moved to.
func (p *purchase) neighboursIn(holdings []sandbox.Holding) string {
	source := find(holdings, p.id)
	outline := ""
	for _, h := range holdings {
		if !p.has(h.ID) && sameShape(h, source) {
			outline += fmt.Sprintln(h.ID, h.State, h.Total)
		}
	}
	return outline
}

func find(holdings []sandbox.Holding, id string) sandbox.Holding {
	for _, h := range holdings {
		if h.ID == id {
			return h
		}
	}
	return sandbox.Holding{}
}

// ownerOf returns nil for a reservation that the provider did not make.
func (w *world) ownerOf(id string) *purchase {
	return pick(those(w.purchases, func(p *purchase) bool { return p.has(id) }), 0)
}

// purchaseOf returns the purchase that an object is, divides or lends from.
func (w *world) purchaseOf(object driver.Object) *purchase {
	if object.Type == loan {
		return w.ownerOf(text(object.Value, "source_id"))
	}
	return w.ownerOf(text(object.Value, "id"))
}

func (w *world) newPurchase(r *resource, h sandbox.Holding) *purchase {
	p := &purchase{id: h.ID, typeName: r.typeName, applied: r.terms}
	w.purchases = append(w.purchases, p)
	return p
}

// slotMove is a move made outside, from one purchase to another.
type slotMove struct {
	giver, taker        *purchase
	count, ledgerLength int
}

// noteHiddenMoves counts a move as modifications if one end was also modified, since AWS then shows the same either way.
func (w *world) noteHiddenMoves() {
	var plain []slotMove
	for _, moved := range w.unseenMoves {
		if moved.giver.raised == 0 && moved.taker.lowered == 0 {
			plain = append(plain, moved)
			continue
		}
		moved.giver.lowered += moved.count
		moved.taker.raised += moved.count
	}
	w.unseenMoves = plain
}

// noteGaps finds what time and the neighbours have done, before a plan.
func (w *world) noteGaps() {
	w.noteHiddenMoves()
	holdings, ledger := w.cloud.Holdings(), w.cloud.Ledger()
	for _, p := range w.purchases {
		source := find(holdings, p.id)
		justDelivered := p.typeName == future && source.State == "active" && !p.delivered
		// Until a refresh has seen the delivery, a count that was lowered since looks like a short one.
		short := justDelivered && (p.lowered > 0 || p.held(holdings)-p.raised < source.Wanted)
		sliceExpired := slices.ContainsFunc(p.parts, func(id string) bool {
			return find(holdings, id).State == "expired"
		})
		neighbourChanged := p.neighbours != p.neighboursIn(holdings) ||
			slices.ContainsFunc(ledger[p.ledgerLength:], func(e sandbox.Entry) bool {
				return !p.has(e.Reservation) && sameShape(find(holdings, e.Reservation), source)
			})
		if neighbourChanged {
			p.neighbourChangedAt = w.cloud.Now()
		}
		// A listing can show a neighbour's gain some minutes before the loss that goes with it.
		// So the doubt lasts until a refresh that is saved has seen the neighbours at rest.
		neighbourChanged = !p.neighbourChangedAt.IsZero()
		neighbourIsOff := slices.ContainsFunc(w.purchases, func(other *purchase) bool {
			isOff := other.mayHaveGap || other.isModified() || other.untagged
			return other != p && isOff && sameShape(find(holdings, other.id), source)
		})
		// AWS does not say whether a count includes what is lent.
		lends := p.lends(holdings)
		p.countHidden = lends && (p.isModified() || p.mayHaveGap)
		// A slice with no tags looks like a neighbour.
		inDoubt := neighbourChanged || neighbourIsOff || lends || p.wasLent || p.untagged
		if short || sliceExpired || p.isModified() && inDoubt {
			p.mayHaveGap = true
		}
	}
}

// notePlan takes in what an apply saves before its first change: the refresh, the imports and what is forgotten.
func (w *world) notePlan(r *run) {
	if !r.skipRefresh {
		w.unseenMoves = those(w.unseenMoves, func(moved slotMove) bool { return moved.ledgerLength > r.ledgerLength })
	}
	for _, change := range r.Changes {
		w.tally[string(change.Action)+" "+change.Before.Type]++
		if change.Action == driver.Forget {
			w.letGo(change.Before)
		}
		if change.Imported {
			w.tally["import "+change.Before.Type]++
		}
		if change.Imported && slices.Contains(purchaseTypes, change.Before.Type) {
			w.noteImport(w.config.at(change.Address), find(r.holdings, text(change.Before.Value, "id")), r.holdings)
		}
		p := w.purchaseOf(change.Before)
		if p != nil && p.typeName == change.Before.Type && !r.skipRefresh {
			p.neighbours, p.ledgerLength = p.neighboursIn(r.holdings), r.ledgerLength
			p.delivered = p.delivered || find(r.holdings, p.id).State == "active"
			if r.at.Sub(p.neighbourChangedAt) > settlingTime && !p.isModified() {
				p.neighbourChangedAt = time.Time{}
			}
			p.wasLent = p.lends(r.holdings)
		}
	}
}

// noteImport starts a record afresh. Nothing tells an import why slots are missing, so it may not buy them again.
// Without its tags, what a purchase holds is all that can be known of what was asked for.
func (w *world) noteImport(r *resource, h sandbox.Holding, holdings []sandbox.Holding) {
	p := w.ownerOf(h.ID)
	if p != nil && p.id != h.ID {
		p.parts = those(p.parts, func(id string) bool { return id != h.ID })
		p.mayHaveGap = true
	}
	if p == nil || p.id != h.ID {
		p = w.newPurchase(r, h)
	}
	if r.is(block) {
		return
	}
	asked := p.held(holdings)
	if h.Tags["capacity:name"] != "" && !p.untagged {
		asked = max(asked, p.applied.count)
	} else if r.is(future) {
		asked = max(asked, h.Wanted)
	}
	p.applied.count, p.lowered, p.raised = asked, 0, 0
	p.mayHaveGap = p.mayHaveGap || asked > p.held(holdings)
}

// noteApply moves the base of each purchase whose edit the state has saved.
func (w *world) noteApply(r *run) {
	holdings := w.cloud.Holdings()
	for _, each := range w.config.of(purchaseTypes...) {
		object := w.stored(each)
		p := w.purchaseOf(object)
		if p == nil || r.destroying {
			continue
		}
		// A refresh puts a count that was modified outside in the state, and that saves no edit.
		if number(object.Value, "instance_count") == each.count && !p.isModified() {
			p.applied.count = each.count
		}
		if !r.succeededAt(each.address()) {
			continue
		}
		p.applied = each.terms
		if p.held(holdings) == each.count && !r.disturbed && !r.skipRefresh {
			p.lowered, p.raised, p.mayHaveGap = 0, 0, false
		}
	}
	for _, each := range w.config.of(topology) {
		p := w.purchaseOf(w.stored(each))
		if p != nil && !r.destroying && r.succeededAt(each.address()) {
			p.appliedSlices = each.slices
		}
	}
	for id := range idsIn(w.terraform.State) {
		if w.ownerOf(id) != nil {
			delete(w.excused, id)
		}
	}
	w.excuseUntraceable()
}

// letGo excuses a purchase that the user has taken out of the state.
func (w *world) letGo(object driver.Object) {
	if slices.Contains(purchaseTypes, object.Type) || object.Type == fill {
		w.excused[text(object.Value, "id")] = true
	}
	w.excuseUntraceable()
}

// excuseUntraceable gives up on each slice that has lost its tags and is not in the state.
// Nothing links it to its source.
func (w *world) excuseUntraceable() {
	known := idsIn(w.terraform.State)
	for _, h := range w.cloud.Live() {
		p := w.ownerOf(h.ID)
		isSlice := p != nil && p.id != h.ID && h.Lender == ""
		if isSlice && h.Tags["capacity:source"] == "" && !known[h.ID] {
			p.parts = those(p.parts, func(id string) bool { return id != h.ID })
			p.mayHaveGap = true
			w.excused[h.ID] = true
		}
	}
}

// isExcused covers the slices and loans of an excused source too.
func (w *world) isExcused(id string) bool {
	p := w.ownerOf(id)
	return w.excused[id] || p != nil && w.excused[p.id]
}
