package lifecycle_test

import (
	"slices"
	"strconv"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// finish is rule 10: with AWS calm and well stocked, doing what the messages say reaches an empty plan,
// then the whole target, and then a finished destroy.
func (f *fillWorld) finish() {
	f.saved, f.shift = nil, nil
	before := f.cloud.Holdings()
	f.calm()
	// After a purchase that got no answer, a plan says to wait this long.
	if slices.ContainsFunc(f.records, func(r *fillRecord) bool { return !r.faultedAt.IsZero() }) {
		f.cloud.Advance(settlingTime)
	}
	f.noteEndings(before)
	for _, at := range allPlaces {
		f.setStock(at, plenty)
	}
	f.tell("-- AWS is calm and has plenty from here, and the user follows the messages")
	f.reachTarget(f.reachEmptyPlan())
	f.destroying = true
	f.persist("a finished destroy", func() (*run, bool) {
		if f.mustApply {
			r := f.applyConfiguration()
			f.mustApply = !r.appliedAll()
			return r, false
		}
		f.next.skipRefresh = f.destroyUnrefreshed
		f.destroyUnrefreshed = false
		r := f.destroy()
		return r, !r.messages.Failed()
	})
}

func (f *fillWorld) reachEmptyPlan() (last *run) {
	f.persist("an empty plan", func() (*run, bool) {
		last = f.applyConfiguration()
		return last, last.appliedAll() && (last.Empty() || last.confirmed)
	})
	return last
}

var (
	saysToReplace  = says(`-replace`)
	saysToCloseGap = says(`set instance_count`)
)

// reachTarget follows the warnings of an empty plan: it replaces a fill that has ended, and closes a gap.
func (f *fillWorld) reachTarget(last *run) {
	block := pick(f.config.of(fill), 0)
	if block == nil {
		return
	}
	held := func() int { return f.recordIn(f.stored(block)).held(f.cloud.Holdings()) }
	if held() != block.count {
		if !last.Empty() {
			last = f.plan("plan, to read the warnings", false)
		}
		advises := func(m driver.Diagnostic) bool { return m.Address == block.address() }
		warnings := those(last.Diagnostics, advises)
		anySays := func(matches func(string) bool) bool {
			return slices.ContainsFunc(warnings, func(m driver.Diagnostic) bool { return matches(wording(m)) })
		}
		switch target := block.count; {
		case held() == 0 && anySays(saysToReplace.MatchString):
			f.tell("as advised: %s", askToReplace(f.world, block, 0))
			f.replaceUntilDone(block)
		case anySays(saysToCloseGap.MatchString):
			for _, count := range []int{max(1, held()), target} {
				f.tell("as advised: %s", block.describe(func() { block.count, block.minCount = count, 0 }))
				f.reachEmptyPlan()
			}
		}
	}
	if f.config.at(block.address()) == nil {
		return
	}
	if held() != block.count {
		f.fail(deadEnd, "the target is out of reach", "it holds %d of %d", held(), block.count)
	}
	f.tally[targetReached]++
}

// replaceUntilDone repeats -replace while an error, such as one about a date that has passed, stands in its way.
func (f *fillWorld) replaceUntilDone(block *resource) {
	old := f.recordIn(f.stored(block))
	f.persist("a replacement", func() (*run, bool) {
		f.next.replace = []*resource{block}
		r := f.applyConfiguration()
		return r, f.stored(block).Exists() && f.recordIn(f.stored(block)) != old
	})
	f.reachEmptyPlan()
}

// fillAdvice is all that the user does to finish a sequence of fills. An error that says none of this is a dead end.
var fillAdvice = []remedy{
	{"destroy with -refresh=false", says(`destroy -refresh=false`), destroyWithoutRefresh},
	{"add a moved block", says(`moved \{|moved block`), addMovedBlock},
	{"import it", says(`import \{`), importFill},
	{"drop the import", says(`cannot import|could not import|nothing to import`), dropImport},
	{"choose another name", says(`(choose|use) another name`), revising(chooseAnotherName)},
	{"give the new one another name", says(`give the new one another name`), renameNewcomer},
	{"free the name first", says(`free it in an apply of its own`), revising(chooseAnotherName)},
	{"stop the instances", says(`stop (them|those|the instances|\d+)`), stopAllInstances},
	{"untaint", says(`terraform untaint`), untaint},
	{"set it back", says(`(set|put) (it|them|\w+) back`), revising(setFillBack)},
	{"keep the count", says(`set instance_count = \d+`), revising(keepTarget)},
	{"move the end", says(`move end_date|remove end_date`), revising(moveEnd)},
	{"set allow_replace", says(`set allow_replace = true`), setting("allow_replace", "true")},
	{"apply with -replace", says(`apply with -replace`), replaceIt},
	{"try again", says(`(apply|plan|try) again`), tryAgain},
}

// importFill imports what the message prints, if that is of the resource's type and no other address has it.
func importFill(w *world, message driver.Diagnostic) string {
	r := w.config.at(message.Address)
	if r == nil || captured(`to\s+= (\w+)\.`, message) != r.typeName {
		return ""
	}
	return importIt(w, message)
}

// renameNewcomer edits the resource that the state does not have, whichever of the two the message is about.
func renameNewcomer(w *world, message driver.Diagnostic) string {
	r := pick(those(w.config.of(fill, reservation), func(r *resource) bool {
		return !w.stored(r).Exists() && strings.Contains(message.Summary, strconv.Quote(r.name))
	}), 0)
	if r == nil {
		return ""
	}
	return r.describe(func() { chooseAnotherName(w, r, message) })
}

func stopAllInstances(w *world, _ driver.Diagnostic) string {
	did := ""
	for _, h := range w.cloud.Live() {
		if h.Used > 0 {
			w.cloud.Occupy(h.ID, 0)
			did = "stop the instances"
		}
	}
	w.pause()
	return did
}

// setFillBack undoes the edits since the last apply, but for the name, the tags and the opt-ins.
func setFillBack(w *world, r *resource, _ driver.Diagnostic) {
	record := w.fills.recordIn(w.terraform.State[w.keyOf(r.address())])
	if record == nil {
		record = w.fills.recordOf(r.importID)
	}
	if record == nil {
		return
	}
	name := r.name
	r.terms = record.applied
	r.name = name
	delete(r.options, "instance_match_criteria")
	if pick(record.live(w.cloud.Holdings()), 0).Match == "open" {
		r.options["instance_match_criteria"] = `"open"`
	}
}

func keepTarget(_ *world, r *resource, message driver.Diagnostic) {
	r.count, _ = strconv.Atoi(captured(`et instance_count = (\d+)`, message))
	r.minCount = min(r.minCount, r.count)
}
