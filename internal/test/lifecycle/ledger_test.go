package lifecycle_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// The checks, by the names that -checks selects.
const (
	rule8       = "rule8"
	rule9       = "rule9"
	warned      = "warned"
	inUse       = "in-use"
	billed      = "billed"
	restored    = "restored"
	emptyPlan   = "empty-plan"
	computed    = "computed"
	consistency = "consistency"
	deadEnd     = "dead-end"
)

// moneyEvents are those that only a call can cause. The others also come with time.
var moneyEvents = []sandbox.Event{
	sandbox.Reserved, sandbox.Requested, sandbox.Block, sandbox.Extension,
	sandbox.Resized, sandbox.Cancelled, sandbox.Charge, sandbox.Split, sandbox.Moved,
}

func movesMoney(entry sandbox.Entry) bool { return slices.Contains(moneyEvents, entry.Event) }

// operation is one create, update or delete, with what the ledger recorded during it.
type operation struct {
	run *run
	*driver.Change
	action  driver.Action
	entries []sandbox.Entry
	// firstEntry is where its entries begin in the ledger.
	firstEntry    int
	before, after []sandbox.Holding
	endedAt       time.Time
	// killed says that Terraform did not live to save the result.
	killed bool
}

func (o operation) String() string {
	var effects []string
	for _, entry := range o.entries {
		effects = append(effects, fmt.Sprintf("%s %d %s", entry.Event, entry.Count, entry.Reservation))
	}
	return fmt.Sprintf("%s %s [%s]", o.action, o.Address, strings.Join(effects, ", "))
}

func (o operation) id() string { return text(o.Before.Value, "id") }

// warnings gives the plan's warnings about this resource that have some words.
// Where Terraform leaves the provider no way to warn in the plan, the apply must.
func (o operation) warnings(about *regexp.Regexp) driver.Diagnostics {
	messages := o.run.Diagnostics
	if o.hiddenFromPlan() {
		messages = o.run.messages
	}
	return those(messages, func(m driver.Diagnostic) bool {
		concerns := m.Address == o.Address || o.id() != "" && strings.Contains(wording(m), o.id())
		return concerns && !m.Error && about.MatchString(wording(m))
	})
}

// hiddenFromPlan is true in two cases. Terraform drops the warnings of the only call that shows a -replace.
// And it plans for a tainted object as for a new one, so only a refresh and the name link the two.
func (o operation) hiddenFromPlan() bool {
	if o.Before.Tainted {
		return o.run.skipRefresh || text(o.Before.Value, "name") != text(o.After.Value, "name")
	}
	return o.Action.Replaces() && slices.Contains(addresses(o.run.replace), o.Address)
}

var (
	buying    = regexp.MustCompile(`(?i)\b(buys|requests)\b`)
	releasing = regexp.MustCompile(`(?i)\b(releases|gives back|cancels)\b`)
	notKnown  = regexp.MustCompile(`not known until apply`)
	modified  = regexp.MustCompile(`modified outside Terraform, from \d+ to \d+`)
	running   = regexp.MustCompile(`(?i)running|in use|terminat`)
)

// judge requires a reason for each entry that an operation made in the ledger.
func (w *world) judge(o operation) {
	w.noteParts(o)
	purchases := 0
	for _, entry := range o.entries {
		w.tally["ledger "+string(entry.Event)]++
		switch entry.Event {
		case sandbox.Reserved, sandbox.Requested, sandbox.Block:
			purchases++
			w.judgePurchase(o, entry, purchases)
		case sandbox.Resized:
			w.judgeResize(o, entry)
		case sandbox.Cancelled:
			w.judgeCancel(o, entry)
		case sandbox.Extension:
			w.judgeExtension(o, entry)
		case sandbox.Split, sandbox.Moved:
			w.judgeReshape(o, entry)
		case sandbox.Displaced, sandbox.Terminated:
			w.judgeDisplacement(o, entry)
		case sandbox.Charge:
			if entry.Amount > float64(number(o.Before.Value, "max_cancellation_charge_hours")) {
				w.fail(rule8, "a charge without its opt-in", "%s was charged %v hours", entry.Reservation, entry.Amount)
			}
		case sandbox.Commitment:
			if !w.ownerOf(entry.Reservation).mayAddCommitment {
				w.fail(rule8, "a commitment without its opt-in", "%s", o)
			}
		}
	}
	if o.action == driver.Delete && o.Before.Type == block {
		w.judgeAbandonment(o)
	}
	if o.action == driver.Delete && o.Action == driver.DeleteThenCreate {
		w.judgeFailedReplacement(o)
	}
}

// noteParts records the slices and loans that an operation made, and the opt-in that it carried.
func (w *world) noteParts(o operation) {
	for _, h := range o.after[len(o.before):] {
		source := w.ownerOf(h.Lender + h.Tags["capacity:source"])
		if source != nil {
			source.parts = append(source.parts, h.ID)
		}
	}
	rearranged := w.ownerOf(text(o.Before.Value, "source_id"))
	r := w.config.at(o.Address)
	if o.action == driver.Create && r.is(topology, loan) {
		rearranged = w.purchaseOf(w.stored(r.source))
	}
	if rearranged != nil {
		rearranged.rearrangedAt = o.endedAt
	}
	if o.action == driver.Update && number(o.After.Value, "max_added_commitment_days") > 0 {
		w.ownerOf(o.id()).mayAddCommitment = true
	}
}

func (w *world) judgePurchase(o operation, entry sandbox.Entry, nth int) {
	r := w.config.at(o.Address)
	if o.action != driver.Create || !r.is(purchaseTypes...) {
		w.fail(rule8, "bought outside a create", "%s", o)
		return
	}
	w.newPurchase(r, find(o.after, entry.Reservation))
	twins := those(o.after, func(h sandbox.Holding) bool {
		return h.Live && h.State != "cancelling" && h.Tags["capacity:name"] == r.name && h.ID != o.id()
	})
	switch {
	case nth > 1 || len(twins) > 1:
		w.fail(rule8, "bought twice", "%s", o)
	case entry.Count != r.count:
		w.fail(rule8, "bought another count", "%s asks for %d: %s", o.Address, r.count, o)
	case o.Action.Replaces() && !w.mayReplace(o):
		w.fail(rule8, "replaced unasked", "%s", o)
	case o.Action == driver.Create && o.run.state[o.Key].Exists():
		w.fail(rule8, "bought again what the refresh dropped", "%s", o)
	case len(o.warnings(buying)) == 0:
		w.fail(warned, "a purchase, on "+w.cause(o), "no warning of the plan says that it buys: %s", o)
	}
	// Nothing can name a purchase whose reply never came. The next create of that name must find it.
	replyWasLost := o.run.faulted.Load() && mentions(o.run.messages.Errors(), r.name)
	if o.killed || replyWasLost {
		w.excused[entry.Reservation] = true
	}
}

// cause says why Terraform creates or deletes, which decides what the provider can know when it plans.
func (w *world) cause(o operation) string {
	switch {
	case o.Before.Tainted:
		return "a taint"
	case o.Action.Replaces() && slices.Contains(addresses(o.run.replace), o.Address):
		return "-replace"
	}
	return string(o.Action)
}

// mayReplace reports whether the user asked for a replacement, or made an edit that needs one and allowed it.
func (w *world) mayReplace(o operation) bool {
	r, p := w.config.at(o.Address), w.ownerOf(o.id())
	if w.tainted[o.id()] || slices.Contains(o.run.replace, r) {
		return true
	}
	old := find(o.run.holdings, p.id)
	ended := !old.Live || old.State == "cancelling"
	reshaped := !r.sameShape(p.applied, r.typeName)
	if r.options["allow_replace"] == "" {
		return reshaped && ended
	}
	startMoved := r.is(future) && !r.start.Equal(p.applied.start)
	grew := r.count != p.applied.count || !r.end.Equal(p.applied.end) || r.extensionDays != p.applied.extensionDays
	return reshaped || startMoved || r.unknown != "" || ended && grew
}

// judgeResize is rule 8: toward the configured count, by no more than the edit and the plain outside modifications.
func (w *world) judgeResize(o operation, entry sandbox.Entry) {
	r, p := w.config.at(o.Address), w.ownerOf(entry.Reservation)
	if o.action != driver.Update || p == nil || p.id != o.id() || !r.is(resizableTypes...) {
		w.fail(rule8, "resized by something else", "%s", o)
		return
	}
	amount, edit, restorable, announcing := entry.Count, r.count-p.applied.count, &p.lowered, buying
	overshoot := p.held(o.after) - r.count
	direction, verb := 1, "bought"
	if entry.Count < 0 {
		amount, edit, restorable, announcing = -amount, -edit, &p.raised, releasing
		overshoot = -overshoot
		direction, verb = -1, "released"
	}
	facts := fmt.Sprintf("%s %s %d, and holds %d. ", p.id, verb, amount, p.held(o.after)) +
		fmt.Sprintf("Its count went from %d to %d. ", p.applied.count, r.count) +
		fmt.Sprintf("Outside, it was lowered by %d and raised by %d.", p.lowered, p.raised)
	forEdit := min(amount, max(0, edit))
	if amount > forEdit+*restorable {
		w.fail(rule8, verb+" more than was asked", "%s", facts)
	}
	if overshoot > 0 {
		w.fail(rule8, verb+" past the configured count", "%s", facts)
	}
	total := 0
	for _, each := range those(o.entries, func(e sandbox.Entry) bool { return e.Event == sandbox.Resized }) {
		total += each.Count * direction
	}
	withNumber := hasNumber(o.warnings(announcing), total)
	// A count that is unknown at the plan has no number yet. The plan must still tell of a modification.
	explained := amount == forEdit || len(o.warnings(modified)) > 0
	numberUnknown := r.unknown == "instance_count" && explained && len(o.warnings(notKnown)) > 0
	if !withNumber && !numberUnknown {
		w.fail(warned, "a resize", "no warning of the plan gives the number: %s", facts)
	}
	if amount > forEdit {
		w.tally[countRestored]++
	}
	p.applied.count += direction * forEdit
	*restorable = max(0, *restorable-(amount-forEdit))
}

func (w *world) judgeCancel(o operation, entry sandbox.Entry) {
	name := cmp.Or(text(o.Before.Value, "name"), w.ownerOf(entry.Reservation).applied.name)
	createdElsewhere := slices.ContainsFunc(o.run.Changes, func(other *driver.Change) bool {
		return other.Action == driver.Create && text(other.After.Value, "name") == name &&
			slices.Contains(purchaseTypes, other.After.Type)
	})
	switch {
	case o.action != driver.Delete || entry.Reservation != o.id() || o.Before.Type == topology:
		w.fail(rule8, "cancelled by something else", "%s", o)
	case o.Action.Replaces() && !w.mayReplace(o):
		w.fail(rule8, "replaced unasked", "%s", o)
	case o.Action == driver.Delete && createdElsewhere:
		w.fail(rule9, "cancelled for a change of address", "%s", o)
	case len(o.warnings(releasing)) == 0 && !o.hiddenFromPlan():
		w.fail(warned, "a cancellation, on "+w.cause(o), "no warning of the plan says that it cancels: %s", o)
	}
}

func (w *world) judgeExtension(o operation, entry sandbox.Entry) {
	r, p := w.config.at(o.Address), w.ownerOf(entry.Reservation)
	if o.action != driver.Update || p.id != o.id() {
		w.fail(rule8, "extended by something else", "%s", o)
		return
	}
	ledger := those(w.cloud.Ledger(), func(e sandbox.Entry) bool { return e.Reservation == p.id })
	paid := 0.0
	for _, each := range ledger {
		paid += map[sandbox.Event]float64{sandbox.Extension: each.Amount, sandbox.Unpaid: -each.Amount}[each.Event]
	}
	// The sandbox sells extensions at one made-up price: 16 cents an hour for each of an instance's 192 vCPUs.
	paidDays := int(paid/(0.16*192*24*float64(entry.Count)) + 0.5)
	if paidDays > r.extensionDays {
		w.fail(rule8, "extended more than was asked", "%d days are paid for, not %d: %s", paidDays, r.extensionDays, o)
	}
	if len(o.warnings(buying)) == 0 {
		w.fail(warned, "an extension", "no warning of the plan says that it buys: %s", o)
	}
}

// judgeReshape requires slots to stay among a source and its slices.
func (w *world) judgeReshape(o operation, entry sandbox.Entry) {
	p := w.ownerOf(entry.Reservation)
	// The destroy of a source first takes back the slices of a topology whose create failed.
	undoesTopology := o.action == driver.Delete && p != nil && p.id == o.id()
	if p == nil || o.Before.Type != topology && !undoesTopology {
		w.fail(rule8, "slots went elsewhere", "%s", o)
		return
	}
	heldAfter := p.held(o.after)
	for _, each := range o.entries {
		if each.Event == sandbox.Cancelled && each.Reservation == p.id {
			heldAfter += each.Count
		}
	}
	expired := slices.ContainsFunc(p.members(o.before), func(h sandbox.Holding) bool {
		return find(o.after, h.ID).State == "expired"
	})
	if p.held(o.before) != heldAfter && !expired {
		w.fail(rule8, "a reshape changed the total", "from %d to %d: %s", p.held(o.before), heldAfter, o)
	}
}

func (w *world) judgeDisplacement(o operation, entry sandbox.Entry) {
	if find(o.after, entry.Reservation).State == "expired" {
		return
	}
	r := w.config.at(o.Address)
	stillAsked := r == nil || o.run.destroying || r.options["protect_in_use"] != ""
	protected := w.config.protect || isTrue(o.Before.Value, "protect_in_use") && stillAsked
	warnings := o.warnings(running)
	upToDate := !o.run.disturbed && !o.run.skipRefresh
	topic := o.Before.Type + ", on " + w.cause(o)
	switch {
	case protected:
		w.fail(inUse, "displaced under protect_in_use: "+topic, "%s", o)
	case len(warnings) == 0:
		w.fail(inUse, "displaced without a warning: "+topic, "%s", o)
	case upToDate && !hasNumber(warnings, entry.Count):
		w.fail(inUse, "the warning lacks the number: "+topic, "%s\n%v", o, warnings)
	}
}

// judgeAbandonment lets a live block leave the state only by an opt-in.
func (w *world) judgeAbandonment(o operation) {
	if !find(o.after, o.id()).Live || idsIn(w.terraform.State)[o.id()] {
		return
	}
	if !isTrue(o.Before.Value, "abandon_on_destroy") && !slices.Contains(w.config.abandonIDs, o.id()) {
		w.fail(billed, "a live block was dropped", "%s", o)
	}
	w.excused[o.id()] = true
	w.tally[blockAbandoned]++
}

var awsRefused = regexp.MustCompile(`(?i)no capacity|insufficient|has failed|marked it failed|quota|limit ?exceeded`)

// judgeFailedReplacement is rule 9: only AWS or a fault may stop the new purchase once the old one is cancelled.
func (w *world) judgeFailedReplacement(o operation) {
	cancelled := slices.ContainsFunc(o.entries, func(e sandbox.Entry) bool { return e.Event == sandbox.Cancelled })
	if !cancelled || o.run.faulted.Load() {
		return
	}
	for _, message := range o.run.messages.Errors() {
		if message.Address == o.Address && !awsRefused.MatchString(wording(message)) {
			w.fail(rule9, "cancelled, then refused: "+message.Summary, "%s", message)
		}
	}
}
