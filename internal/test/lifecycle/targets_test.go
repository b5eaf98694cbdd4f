package lifecycle_test

import (
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// The remedies that apply one part of the configuration ahead of the rest.

// applyOnly gives the next apply a -target. It does not fit where the next command is a destroy.
func (w *world) applyOnly(address string) string {
	destroyIsNext := w.destroying && !w.mustApply
	if destroyIsNext || w.next.target != "" {
		return ""
	}
	w.next.target = address
	return "apply with -target=" + address
}

// doomed lists the objects that any plan destroys: those that are deposed, or have left the configuration.
func (w *world) doomed() []driver.Key {
	return those(w.terraform.State.Keys(), func(key driver.Key) bool {
		moved := slices.ContainsFunc(w.config.moves, func(each move) bool { return each.from == key.Address })
		left := w.config.at(key.Address) == nil && !slices.Contains(w.config.forgotten, key.Address)
		return !moved && (key.Deposed != 0 || left)
	})
}

// removeOldFirst destroys the object that has a name or a source, before another takes that.
func removeOldFirst(w *world, message driver.Diagnostic) string {
	id := captured(`This plan destroys (\S+), which has`, message)
	for _, key := range w.doomed() {
		old := w.terraform.State[key]
		if text(old.Value, "id") != id {
			continue
		}
		// A target cannot part a deposed object from the resource at its own address.
		current := w.config.at(key.Address)
		if current != nil && current.name != "" && current.name == text(old.Value, "name") {
			return leaveNameFree(w, message)
		}
		return w.applyOnly(key.Address)
	}
	return ""
}

// removeLoanAlone takes back a loan that has left the configuration, and that the apply did not get to.
func removeLoanAlone(w *world, message driver.Diagnostic) string {
	id := captured(`by the ID "([^"]+)"`, message)
	for _, key := range w.doomed() {
		object := w.terraform.State[key]
		if object.Type == loan && text(object.Value, "id") == id {
			return w.applyOnly(key.Address)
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
