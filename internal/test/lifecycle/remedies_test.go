package lifecycle_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

type remedyFunc = func(*world, driver.Diagnostic) string

// revising makes a remedy of an edit to the resource that a message is about.
func revising(edit func(*world, *resource, driver.Diagnostic)) remedyFunc {
	return func(w *world, message driver.Diagnostic) string {
		r := w.config.at(message.Address)
		if r == nil {
			return ""
		}
		return r.describe(func() { edit(w, r, message) })
	}
}

func setting(option, value string) remedyFunc {
	return revising(func(_ *world, r *resource, _ driver.Diagnostic) { r.options[option] = value })
}

// captured gives the first group of a pattern's first match.
func captured(pattern string, message driver.Diagnostic) string {
	return pick(regexp.MustCompile(pattern).FindStringSubmatch(wording(message)), 1)
}

func destroyWithoutRefresh(w *world, _ driver.Diagnostic) string {
	if !w.destroying || w.mustApply {
		return ""
	}
	w.destroyUnrefreshed = true
	return "destroy with -refresh=false"
}

// addMovedBlock joins an object that has left the configuration to a new resource with its name or its source.
func addMovedBlock(w *world, _ driver.Diagnostic) string {
	for _, key := range w.terraform.State.Keys() {
		old := w.terraform.State[key]
		alreadyMoved := slices.ContainsFunc(w.config.moves, func(each move) bool { return each.from == key.Address })
		if w.config.at(key.Address) != nil || alreadyMoved {
			continue
		}
		for _, r := range w.config.of(old.Type) {
			sameName := r.name != "" && r.name == text(old.Value, "name")
			sameSource := r.source != nil && text(w.stored(r.source).Value, "id") == text(old.Value, "source_id")
			if !w.stored(r).Exists() && (sameName || sameSource || r.formerAddress == key.Address) {
				w.config.moves = append(w.config.moves, move{key.Address, r.address()})
				return fmt.Sprintf("add a moved block from %s to %s", key.Address, r.address())
			}
		}
	}
	return ""
}

// importIt imports an object that no other resource in the state has.
func importIt(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	id := captured(`(?:id =|with the ID) "([^"]+)"`, message)
	if r == nil || id == "" || w.stored(r).Exists() || r.importID == id {
		return ""
	}
	for _, object := range w.terraform.State {
		if object.Type == r.typeName && text(object.Value, "id") == id {
			return ""
		}
	}
	importedElsewhere := slices.ContainsFunc(w.config.of(r.typeName), func(each *resource) bool {
		return each.importID == id
	})
	if importedElsewhere || r.is(purchaseTypes...) && !strings.Contains(message.Detail, r.typeName+".") {
		return ""
	}
	r.importID = id
	return fmt.Sprintf("import %s into %s", id, r.address())
}

// importLoan brings a loan that no state has into the configuration, so that it can be destroyed.
func importLoan(w *world, message driver.Diagnostic) string {
	lent := w.holding(captured(`with the ID "([^"]+)"`, message))
	if lent.Lender == "" || idsIn(w.terraform.State)[lent.ID] {
		return ""
	}
	source := w.keep(message.Address)
	if source == nil {
		return ""
	}
	return w.addImportedLoan(source, lent) + ", and apply"
}

func (w *world) addImportedLoan(source *resource, lent sandbox.Holding) string {
	r := &resource{typeName: loan, source: source, importID: lent.ID, leaving: true, terms: terms{count: lent.Total}}
	return w.config.add(r) + ", with an import block"
}

// importSourcesLoan does the same for a loan that is in a topology's way.
func importSourcesLoan(w *world, message driver.Diagnostic) string {
	lent := w.holding(captured(`by the ID "([^"]+)"`, message))
	blocked := w.config.at(message.Address)
	if blocked == nil || lent.Total == 0 || idsIn(w.terraform.State)[lent.ID] {
		return ""
	}
	if slices.ContainsFunc(w.config.of(loan), func(each *resource) bool { return each.source == blocked.source }) {
		return ""
	}
	return w.addImportedLoan(blocked.source, lent)
}

// dropImport answers Terraform's own error, for something that ended before it could be imported.
func dropImport(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	if r == nil || r.importID == "" {
		return ""
	}
	r.importID = ""
	return "remove the import block of " + r.address()
}

// keyOf finds what a message is about. Until a moved block is applied, the state has it at its old address.
func (w *world) keyOf(address string) driver.Key {
	for _, each := range slices.Backward(w.config.moves) {
		if each.to == address && !w.terraform.State[driver.Key{Address: address}].Exists() {
			address = each.from
		}
	}
	return driver.Key{Address: address}
}

// keep makes the configuration hold a resource as it was last applied, so that the next apply does not destroy it.
func (w *world) keep(address string) *resource {
	object := w.terraform.State[w.keyOf(address)]
	if !object.Exists() {
		return nil
	}
	r := w.config.at(address)
	if r == nil {
		r = w.putBack(address, object)
	}
	p := w.purchaseOf(object)
	r.terms = p.applied
	r.name = cmp.Or(text(object.Value, "name"), r.name)
	untaint(w, driver.Diagnostic{Address: address})
	if w.destroying {
		w.mustApply = true
		// What the destroy has already removed is not to be made again.
		for _, each := range slices.Clone(w.config.resources) {
			if !w.stored(each).Exists() && each.importID == "" && w.config.at(each.address()) != nil {
				w.config.remove(each)
			}
		}
	}
	return r
}

func (w *world) putBack(address string, object driver.Object) *resource {
	_, label, _ := strings.Cut(address, ".")
	r := &resource{typeName: object.Type, label: label, options: map[string]string{}, leaving: true}
	if r.is(block) {
		r.options["max_upfront_fee"] = "1000000"
	}
	if text(object.Value, "instance_match_criteria") == "open" {
		r.options["instance_match_criteria"] = `"open"`
	}
	w.config.resources = append(w.config.resources, r)
	return r
}

// optIn keeps the resource, sets an option and applies. That cannot reach a deposed object.
func optIn(option, value string) remedyFunc {
	return func(w *world, message driver.Diagnostic) string {
		object := w.terraform.State[w.keyOf(message.Address)]
		importing := w.config.at(message.Address)
		if !object.Exists() && importing != nil && w.ownerOf(importing.importID) != nil {
			setBack(w, importing, message)
			importing.options[option] = value
			return "keep " + importing.String() + ", and apply its import"
		}
		if !object.Exists() || !strings.Contains(message.Detail, text(object.Value, "id")) {
			return ""
		}
		r := w.keep(message.Address)
		r.options[option] = value
		return "keep " + r.String() + ", and apply"
	}
}

func chooseAnotherName(w *world, r *resource, _ driver.Diagnostic) {
	r.name = w.config.newWord("name-")
}

// leaveNameFree gives another name to each resource that was to take the one in a message.
func leaveNameFree(w *world, message driver.Diagnostic) string {
	name := captured(`(?:takes|which has) the name "([^"]+)"`, message)
	var edits []string
	for _, r := range w.config.of(namedTypes...) {
		object := w.stored(r)
		keepsIt := text(object.Value, "name") == name && !object.Tainted && r.unknown != "name"
		if r.name == name && !keepsIt {
			edits = append(edits, r.describe(func() { chooseAnotherName(w, r, message) }))
		}
	}
	return strings.Join(edits, "; ")
}

// removeDeposedFirst lets an apply destroy a deposed object before another takes its name.
// Where the old one is not deposed, the model's user has only changed an address, and the moved block is what fits.
func removeDeposedFirst(w *world, message driver.Diagnostic) string {
	id := captured(`This plan destroys (\S+), which has`, message)
	for key, object := range w.terraform.State {
		if key.Deposed != 0 && text(object.Value, "id") == id {
			return leaveNameFree(w, message)
		}
	}
	return ""
}

// makeDateKnown stands for the apply of whatever an unknown date comes from, which the model has no resource for.
func makeDateKnown(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	if r == nil {
		return ""
	}
	r.unknown = ""
	return "apply what the dates of " + r.address() + " come from"
}

func stopInstances(w *world, message driver.Diagnostic) string {
	owners := []*purchase{w.purchaseOf(w.terraform.State[driver.Key{Address: message.Address}])}
	for _, id := range reservationID.FindAllString(wording(message), -1) {
		owners = append(owners, w.ownerOf(id))
	}
	r := w.config.at(message.Address)
	if r != nil && r.source != nil {
		owners = append(owners, w.purchaseOf(w.stored(r.source)))
	}
	var emptied []string
	for _, h := range w.cloud.Live() {
		if h.Used > 0 && slices.Contains(owners, w.ownerOf(h.ID)) {
			w.cloud.Occupy(h.ID, 0)
			emptied = append(emptied, h.ID)
		}
	}
	if len(emptied) == 0 {
		return ""
	}
	w.pause()
	return fmt.Sprint("stop the instances in ", emptied)
}

// liftProtection is for when there is nothing to stop: AWS may show lent slots as used.
func liftProtection(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	anyRunning := slices.ContainsFunc(w.cloud.Live(), func(h sandbox.Holding) bool { return h.Used > 0 })
	if r == nil || anyRunning {
		return ""
	}
	w.mustApply = w.destroying
	return r.describe(func() { r.options["protect_in_use"] = "false" })
}

func untaint(w *world, message driver.Diagnostic) string {
	key := w.keyOf(message.Address)
	object := w.terraform.State[key]
	if !object.Tainted {
		return ""
	}
	object.Tainted = false
	w.terraform.State[key] = object
	delete(w.tainted, text(object.Value, "id"))
	return "terraform untaint " + message.Address
}

func abandonByID(w *world, message driver.Diagnostic) string {
	id := captured(`"(cr-\w+)" to the provider's abandon_block_ids`, message)
	if id == "" || slices.Contains(w.config.abandonIDs, id) {
		return ""
	}
	w.config.abandonIDs = append(w.config.abandonIDs, id)
	return "add " + id + " to abandon_block_ids"
}

var cancelCommand = regexp.MustCompile(`--capacity-reservation-id (\S+)(?: --quote-id (\S+))?`)

// cancelByHand runs the commands that a message prints.
func cancelByHand(w *world, message driver.Diagnostic) string {
	var cancelled []string
	for _, command := range cancelCommand.FindAllStringSubmatch(message.Detail, -1) {
		id, quote := command[1], command[2]
		input := &ec2.CancelCapacityReservationInput{CapacityReservationId: &id}
		if quote != "" {
			input.QuoteId, input.ApplyCancellationCharges = &quote, types.ApplyCancellationChargesCommitmentWindDown
		}
		_, err := w.colleague.CancelCapacityReservation(context.Background(), input)
		if err != nil {
			continue
		}
		cancelled = append(cancelled, id)
		// The model has given up on a slice that lost its tags.
		if w.ownerOf(id) != nil {
			w.ownerOf(id).mayHaveGap = true
		}
	}
	if len(cancelled) == 0 {
		return ""
	}
	w.pause()
	return fmt.Sprint("cancel ", cancelled, " with the AWS CLI")
}

var modifyCommand = regexp.MustCompile(`--capacity-reservation-id (\S+) --end-date-type (\w+)(?: --end-date (\S+))?`)

func moveEndByHand(w *world, message driver.Diagnostic) string {
	var moved []string
	for _, command := range modifyCommand.FindAllStringSubmatch(message.Detail, -1) {
		id, endType := command[1], types.EndDateType(command[2])
		input := &ec2.ModifyCapacityReservationInput{CapacityReservationId: &id, EndDateType: endType}
		end, err := time.Parse(time.RFC3339, command[3])
		if err == nil {
			input.EndDate = &end
		}
		_, err = w.colleague.ModifyCapacityReservation(context.Background(), input)
		if err == nil {
			moved = append(moved, id)
		}
	}
	if len(moved) == 0 {
		return ""
	}
	w.pause()
	return fmt.Sprint("move the end of ", moved, " with the AWS CLI")
}

// applyFirst helps only on the way to a destroy. Otherwise an apply is what has just failed.
func applyFirst(w *world, _ driver.Diagnostic) string {
	if !w.destroying || w.mustApply {
		return ""
	}
	w.mustApply = true
	return "apply first"
}

func makeTargeted(_ *world, r *resource, _ driver.Diagnostic) {
	delete(r.options, "instance_match_criteria")
}

func dropExtension(_ *world, r *resource, _ driver.Diagnostic) { r.extensionDays = 0 }

// setBack undoes the edits since the last apply, but for the name, the tags and the opt-ins.
func setBack(w *world, r *resource, _ driver.Diagnostic) {
	object := w.stored(r)
	p := w.purchaseOf(object)
	if p == nil {
		p = w.ownerOf(r.importID)
	}
	switch {
	case p == nil:
	case r.is(topology):
		r.slices = maps.Clone(p.appliedSlices)
	case r.is(purchaseTypes...):
		name := r.name
		r.terms = p.applied
		r.name = name
		delete(r.options, "instance_match_criteria")
		if w.holding(p.id).Match == "open" {
			r.options["instance_match_criteria"] = `"open"`
		}
	}
}

func keepCount(_ *world, r *resource, message driver.Diagnostic) {
	r.count, _ = strconv.Atoi(captured(`et instance_count = (\d+)`, message))
}

func moveEnd(w *world, r *resource, _ driver.Diagnostic) {
	if r.is(loan) {
		r = r.source
	}
	r.end = time.Time{}
}

func moveStart(w *world, r *resource, _ driver.Diagnostic) { r.start = w.inDays(10) }

func widenDates(_ *world, r *resource, _ driver.Diagnostic) { r.start = time.Time{} }

func shrinkSlices(_ *world, r *resource, message driver.Diagnostic) {
	fewer, _ := strconv.Atoi(captured(`slices (\d+) fewer`, message))
	r.slices = maps.Clone(r.slices)
	for _, name := range slices.Sorted(maps.Keys(r.slices)) {
		each := r.slices[name]
		taken := min(fewer, each.count)
		fewer -= taken
		each.count -= taken
		r.slices[name] = each
		if each.count == 0 {
			delete(r.slices, name)
		}
	}
}

func raiseSource(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	more, _ := strconv.Atoi(captured(`slices (\d+) fewer`, message))
	if r == nil || r.source == nil {
		return ""
	}
	return r.source.describe(func() { r.source.count += max(1, more) })
}

// lendFewer lends nothing, where not even one instance is idle.
func lendFewer(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	if r == nil || r.count == 1 {
		return removeResource(w, message)
	}
	return r.describe(func() { r.count = 1 })
}

func removeLoan(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	// A topology that is being destroyed is only in the state.
	sourceID := text(w.terraform.State[w.keyOf(message.Address)].Value, "source_id")
	lending := pick(those(w.config.of(loan), func(each *resource) bool {
		if r == nil {
			return sourceID != "" && text(w.stored(each).Value, "source_id") == sourceID
		}
		return each == r || each.source == r || each.source == r.source
	}), 0)
	if lending == nil {
		return ""
	}
	return remove(w, lending, 0)
}

// removeLoanAlone gives -target a loan that has left the configuration, and that the apply did not get to.
func removeLoanAlone(w *world, message driver.Diagnostic) string {
	destroyIsNext := w.destroying && !w.mustApply
	if destroyIsNext || w.next.target != "" {
		return ""
	}
	id := captured(`by the ID "([^"]+)"`, message)
	for _, key := range w.terraform.State.Keys() {
		object := w.terraform.State[key]
		removed := w.config.at(key.Address) == nil
		if removed && object.Type == loan && text(object.Value, "id") == id {
			w.next.target = key.Address
			return "apply with -target=" + key.Address
		}
	}
	return ""
}

func removeResource(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	if r == nil {
		return ""
	}
	return remove(w, r, 0)
}

func dropMember(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	if r == nil {
		return ""
	}
	left := those(r.members, func(member *resource) bool {
		id := text(w.stored(member).Value, "id")
		return id == "" || !strings.Contains(message.Detail, id)
	})
	if len(left) == 0 {
		return remove(w, r, 0)
	}
	return r.describe(func() { r.members = left })
}

func replaceIt(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	if r == nil || w.destroying && !w.mustApply {
		return ""
	}
	return askToReplace(w, r, 0)
}

func waitForStart(w *world, message driver.Diagnostic) string {
	waiting := pick(those(w.cloud.Live(), func(h sandbox.Holding) bool {
		return h.State != "active" && h.State != "cancelling" && strings.Contains(wording(message), h.ID)
	}), 0)
	if waiting.ID == "" {
		return ""
	}
	w.cloud.Advance(max(0, waiting.Start.Sub(w.cloud.Now())) + time.Hour)
	return "wait until " + waiting.ID + " has started"
}

func waitUntilDate(w *world, message driver.Diagnostic) string {
	until, err := time.Parse(time.RFC3339, captured(`(\d{4}-\d\d-\d\dT[\d:]+Z)`, message))
	if err != nil || !until.After(w.cloud.Now()) {
		return ""
	}
	w.cloud.Advance(until.Sub(w.cloud.Now()) + time.Hour)
	return "wait until " + stamp(until)
}

func tryAgain(w *world, message driver.Diagnostic) string {
	minutes, _ := strconv.Atoi(captured(`again in (\d+) minutes`, message))
	wait := time.Duration(max(minutes, 3)) * time.Minute
	w.cloud.Advance(wait)
	return fmt.Sprint("try again after ", wait)
}
