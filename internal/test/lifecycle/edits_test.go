package lifecycle_test

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var edits = []action{
	{"edit a count", 14, editing(editCount, reservation, future, loan)},
	{"edit an end date", 5, editing(editEnd, resizableTypes...)},
	{"edit a start date", 2, editing(editStart, future)},
	{"extend a block", 3, editing(extendBlock, block)},
	{"edit match criteria", 2, editing(editMatch, resizableTypes...)},
	{"edit tags", 3, editing(editTags, taggedTypes...)},
	{"edit slices", 12, orElse(editing(editSlices, topology), adding(newTopology))},
	{"edit members", 1, editing(editMembers, share, group)},
	{"edit a name", 2, editing(editName, namedTypes...)},
	{"pass a name on", 2, onResource(passNameOn, namedTypes...)},
	{"edit a fixed argument", 2, editing(editFixed, purchaseTypes...)},
	{"edit a fixed argument with allow_replace", 4, editing(editFixedAndAllow, purchaseTypes...)},
	{"set an opt-in", 4, editing(setOptIn, purchaseTypes...)},
	{"set protect_in_use", 2, editing(setProtection, resizableTypes...)},
	{"set create_before_destroy", 3, editing(setCreateFirst, allTypes...)},
	{"make an argument unknown", 4, editing(makeUnknown, taggedTypes...)},
	{"rename with moved", 1, onResource(renameWithMoved, allTypes...)},
	{"rename without moved", 2, onResource(renameWithoutMoved, allTypes...)},
	{"-replace", 3, onResource(askToReplace, allTypes...)},
	{"taint", 2, onResource(taint, allTypes...)},
	{"lose the state", 1, onResource(loseState, allTypes...)},
	// A loan goes first, since so few sequences have one.
	{"lose the state and import", 3, orElse(onResource(loseStateAndImport, loan), onResource(loseStateAndImport, allTypes...))},
	{"remove", 3, onResource(remove, allTypes...)},
	{"forget", 1, onResource(forget, allTypes...)},
	{"edit default_tags", 2, editDefaultTags},
	{"set the provider's protect_in_use", 1, setProviderProtection},
}

func onResource(do func(*world, *resource, int) string, typeNames ...string) func(*world, step) string {
	return func(w *world, s step) string {
		r := pick(w.config.of(typeNames...), s.target)
		if r == nil {
			return ""
		}
		return do(w, r, s.size)
	}
}

// orElse tries a second step where the first finds nothing to act on.
func orElse(first, second func(*world, step) string) func(*world, step) string {
	return func(w *world, s step) string {
		did := first(w, s)
		if did == "" {
			did = second(w, s)
		}
		return did
	}
}

// editing makes a step of a change to one resource block, and tells which lines it changed.
func editing(edit func(*world, *resource, int), typeNames ...string) func(*world, step) string {
	return onResource(func(w *world, r *resource, size int) string {
		return r.describe(func() { edit(w, r, size) })
	}, typeNames...)
}

// describe is empty if the edit changes nothing.
func (r *resource) describe(edit func()) string {
	before := r.lines()
	edit()
	after := r.lines()
	if slices.Equal(before, after) {
		return ""
	}
	was := those(before, func(line string) bool { return !slices.Contains(after, line) })
	now := those(after, func(line string) bool { return !slices.Contains(before, line) })
	return fmt.Sprintf("edit %s: %v -> %v", r.address(), was, now)
}

var countChanges = []int{1, -1, 2, -2, 3, -3, 4, -5}

func editCount(_ *world, r *resource, size int) { r.count = max(1, r.count+countChanges[size]) }

func editEnd(w *world, r *resource, size int) {
	r.end = w.inDays(pick([]int{20, 2, 8, 45, 100, -1}, size))
	if size >= 6 {
		r.end = time.Time{}
	}
}

func editStart(_ *world, r *resource, size int) {
	r.start = r.start.AddDate(0, 0, pick([]int{2, 5, -1, 35}, size))
	if size >= 4 {
		r.options["max_added_commitment_days"] = "30"
	}
}

func extendBlock(_ *world, r *resource, size int) {
	r.extensionDays += 1 + size%3
	if size < 7 {
		r.options["max_extension_fee"] = "1000000"
	}
}

func editMatch(_ *world, r *resource, _ int) { r.toggle("instance_match_criteria", `"open"`) }

func (r *resource) toggle(option, value string) {
	if r.options[option] == "" {
		r.options[option] = value
	} else {
		delete(r.options, option)
	}
}

func editTags(_ *world, r *resource, size int) {
	r.options["tags"] = pick([]string{`{ team = "a" }`, `{ team = "b" }`, `{ owner = "c", use = "d" }`, `null`}, size)
}

func editSlices(_ *world, r *resource, size int) {
	r.slices = maps.Clone(r.slices)
	name := pick(slices.Sorted(maps.Keys(r.slices)), size/2)
	chosen := r.slices[name]
	switch size {
	case 0, 2:
		chosen.count += 1 + size/2
	case 1, 3:
		chosen.count = max(1, chosen.count-1)
	case 4:
		name, chosen = "c", slice{count: 1, team: "own"}
	case 5:
		chosen.principal = map[bool]string{true: testenv.Research}[chosen.principal == ""]
	case 6:
		delete(r.slices, name)
		name = "d"
	case 7:
		delete(r.slices, name)
		return
	}
	chosen.count = max(1, chosen.count)
	if name == "" {
		name = "a"
	}
	r.slices[name] = chosen
}

func editMembers(w *world, r *resource, size int) {
	member := pick(w.config.of(reservation), size)
	switch {
	case member == nil:
	case !slices.Contains(r.members, member):
		r.members = append(slices.Clone(r.members), member)
	case len(r.members) > 1:
		r.members = those(r.members, func(each *resource) bool { return each != member })
	}
}

// editName now and then takes a name that another resource has.
func editName(w *world, r *resource, size int) {
	if size == 7 {
		r.name = w.config.of(r.typeName)[0].name
	} else {
		r.name = w.config.newWord("name-")
	}
}

// passNameOn gives a resource's name to another of its type, as a list does that is reordered under count.
// The first takes the other's name in a swap, and a new one in a shift.
func passNameOn(w *world, r *resource, size int) string {
	other := pick(those(w.config.of(r.typeName), func(each *resource) bool { return each != r }), size/2)
	if other == nil {
		return ""
	}
	next := other.name
	if size%2 == 0 {
		next = w.config.newWord("name-")
	}
	other.name, r.name = r.name, next
	return fmt.Sprintf("name %s %q, and %s %q", other.address(), other.name, r.address(), r.name)
}

func editFixed(_ *world, r *resource, size int) {
	switch {
	case r.is(block) && size%2 == 0:
		r.count++
	case r.is(block):
		r.days = r.days%14 + 1
	case r.is(future) && size%2 == 0:
		r.days++
	case r.zone == "us-east-1a":
		r.zone = "us-east-1b"
	default:
		r.zone = "us-east-1a"
	}
}

func editFixedAndAllow(w *world, r *resource, size int) {
	editFixed(w, r, size)
	r.options["allow_replace"] = "true"
	if size >= 4 {
		r.name = w.config.newWord("name-")
	}
	r.createFirst = r.createFirst || size >= 6
}

func setOptIn(_ *world, r *resource, size int) {
	switch {
	case r.is(block) && size < 6:
		r.toggle("abandon_on_destroy", "true")
	case r.is(future) && size < 6:
		r.toggle("max_cancellation_charge_hours", "10000")
	default:
		r.toggle("allow_replace", "true")
	}
}

func setProtection(_ *world, r *resource, _ int) { r.toggle("protect_in_use", "true") }

func setCreateFirst(_ *world, r *resource, _ int) { r.createFirst = true }

func makeUnknown(_ *world, r *resource, size int) {
	arguments := r.arguments()
	r.unknown = pick(those([]string{
		"instance_count", "availability_zone", "start_date", "end_date", "extension_days", "slices", "tags", "name",
	}, func(name string) bool { return arguments[name] != "" }), size)
}

func renameWithMoved(w *world, r *resource, _ int) string {
	from := r.address()
	r.label = w.config.newWord("r")
	w.config.moves = append(w.config.moves, move{from, r.address()})
	return fmt.Sprintf("rename %s to %s, with a moved block", from, r.address())
}

func renameWithoutMoved(w *world, r *resource, _ int) string {
	if !w.stored(r).Exists() {
		return ""
	}
	r.formerAddress = r.address()
	r.label = w.config.newWord("r")
	return fmt.Sprintf("rename %s to %s, with no moved block", r.formerAddress, r.address())
}

func askToReplace(w *world, r *resource, _ int) string {
	w.next.replace = append(w.next.replace, r)
	return "the next plan has -replace=" + r.address()
}

func taint(w *world, r *resource, _ int) string {
	if !w.terraform.State.Taint(r.address()) {
		return ""
	}
	w.tainted[text(w.stored(r).Value, "id")] = true
	return "terraform taint " + r.address()
}

func loseState(w *world, r *resource, _ int) string {
	lost := w.stored(r)
	if !lost.Exists() {
		return ""
	}
	delete(w.terraform.State, driver.Key{Address: r.address()})
	w.letGo(lost)
	w.pause()
	return "terraform state rm " + r.address()
}

func loseStateAndImport(w *world, r *resource, size int) string {
	if !w.stored(r).Exists() {
		return ""
	}
	r.importID = text(w.stored(r).Value, "id")
	return loseState(w, r, size) + ", and add an import block for " + r.importID
}

func remove(w *world, r *resource, _ int) string {
	return fmt.Sprint("remove ", addresses(w.config.remove(r)))
}

func forget(w *world, r *resource, _ int) string {
	gone := addresses(w.config.remove(r))
	w.config.forgotten = append(w.config.forgotten, gone...)
	return fmt.Sprint("put removed blocks, with destroy = false, in place of ", gone)
}

func addresses(resources []*resource) []string {
	var all []string
	for _, r := range resources {
		all = append(all, r.address())
	}
	return all
}

func editDefaultTags(w *world, _ step) string {
	w.config.defaultTag = w.config.newWord("owner-")
	return "set default_tags to owner = " + w.config.defaultTag
}

func setProviderProtection(w *world, _ step) string {
	w.config.protect = !w.config.protect
	return fmt.Sprint("set the provider's protect_in_use to ", w.config.protect)
}
