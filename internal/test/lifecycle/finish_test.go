package lifecycle_test

import (
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// mostAttempts is how often a user follows the messages before calling it a dead end.
const mostAttempts = 12

// finish is rule 10: with AWS calm, doing what the messages say reaches an empty plan, and then a finished destroy.
func (w *world) finish() {
	w.saved = nil
	w.calm()
	w.tell("-- AWS is calm from here, and the user follows the messages")
	w.persist("an empty plan", func() (*run, bool) {
		r := w.applyConfiguration()
		if r.messages.Failed() {
			return r, false
		}
		leaving := those(w.config.resources, func(each *resource) bool { return each.leaving })
		for _, each := range leaving {
			w.tell("%s", remove(w, each, 0))
		}
		return r, len(leaving) == 0 && (r.Empty() || r.confirmed)
	})
	w.destroying = true
	w.persist("a finished destroy", func() (*run, bool) {
		if w.mustApply {
			r := w.applyConfiguration()
			w.mustApply = r.messages.Failed()
			return r, false
		}
		r := w.destroy()
		return r, !r.messages.Failed()
	})
}

// persist makes attempts, and follows the errors of each, until one reaches the goal.
func (w *world) persist(goal string, attempt func() (r *run, reached bool)) {
	var last driver.Diagnostic
	for range mostAttempts {
		r, reached := attempt()
		if reached {
			return
		}
		errors := r.messages.Errors()
		last = pick(errors, 0)
		var followed []string
		for _, message := range errors {
			// One edit often answers several messages about a resource.
			if !slices.Contains(followed, message.Address) && w.follow(message) {
				followed = append(followed, message.Address)
			}
		}
		if len(errors) > 0 && len(followed) == 0 {
			w.fail(deadEnd, "no advice to follow in "+anonymous(last), "on the way to %s: %s", goal, last)
			return
		}
	}
	w.fail(deadEnd, "the advice goes in circles at "+anonymous(last), "on the way to %s: %s", goal, last)
}

func anonymous(message driver.Diagnostic) string {
	return reservationID.ReplaceAllString(message.Summary, "ID")
}

// follow takes the first advice in the table that the message gives and that there is something to do about.
func (w *world) follow(message driver.Diagnostic) bool {
	for _, each := range advice {
		if !each.says.MatchString(wording(message)) {
			continue
		}
		did := each.do(w, message)
		if did != "" {
			w.tell("as advised: %s", did)
			w.tally["advice: "+each.name]++
			return true
		}
	}
	return false
}
