package lifecycle_test

import (
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// mostAttempts is how often a user follows the messages before calling it a dead end.
const mostAttempts = 12

// follower is the user who follows the messages.
type follower struct {
	advice     []remedy
	destroying bool
	// mustApply and destroyUnrefreshed are what a message has said to do next, on the way to a destroy.
	mustApply, destroyUnrefreshed bool
	lastAdviceFirst               bool
	tried                         map[string]int
}

// finish is rule 10: with AWS calm, doing what the messages say reaches an empty plan, and then a finished destroy.
func (w *world) finish() {
	w.saved = nil
	w.calm()
	w.tell("-- AWS is calm from here, and the user follows the messages")
	w.persist("an empty plan", func() (*run, bool) {
		r := w.applyConfiguration()
		if !r.appliedAll() {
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
			w.mustApply = !r.appliedAll()
			return r, false
		}
		w.next.skipRefresh = w.destroyUnrefreshed
		w.destroyUnrefreshed = false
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

// follow does one thing that a message advises. If the message has come before, it prefers something new.
func (w *world) follow(message driver.Diagnostic) bool {
	offered := those(w.advice, func(each remedy) bool { return each.says.MatchString(wording(message)) })
	if w.lastAdviceFirst {
		slices.Reverse(offered)
	}
	attempt := func(each remedy) string { return message.Address + message.Summary + each.name }
	slices.SortStableFunc(offered, func(a, b remedy) int { return w.tried[attempt(a)] - w.tried[attempt(b)] })
	for _, each := range offered {
		did := each.do(w, message)
		if did != "" {
			w.tell("as advised: %s", did)
			w.tally["advice: "+each.name]++
			w.tried[attempt(each)]++
			return true
		}
	}
	return false
}
