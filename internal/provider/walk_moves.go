package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// A label that one address gives up and another takes is nearly always one resource whose address has changed.
// Terraform would then apply each address's new arguments to the wrong capacity. So every way to give a label up,
// and every way to take one, is noted here, and the plan fails at whichever of the two Terraform plans second.

// departure is a resource that gives up its label.
type departure struct {
	id, resourceType string
	// destroyed is set if its address leaves the configuration too.
	destroyed bool
}

// creating notes that a label goes to a new resource.
func (w *walk) creating(of label, resourceType string, diags *diag.Diagnostics) {
	defer w.lock()()
	w.taken[of] = resourceType
	w.checkMove(of, diags)
}

// destroying notes that a resource leaves the configuration.
func (w *walk) destroying(prior priorResource, diags *diag.Diagnostics) {
	prior.planned = true
	w.note(prior)
	defer w.lock()()
	w.givenUp[prior.label] = departure{id: prior.id, resourceType: prior.resourceType, destroyed: true}
	w.checkMove(prior.label, diags)
	if prior.endsInAWS() {
		w.fatesOf(prior).destroyed = true
		w.checkHeldTwice(prior, diags)
	}
}

// keeping notes the label that an address is left with, whether it changes in place or is replaced.
// A label that is not known yet counts as another.
func (w *walk) keeping(prior priorResource, next label, diags *diag.Diagnostics) {
	if next == prior.label {
		return
	}
	defer w.lock()()
	w.givenUp[prior.label] = departure{id: prior.id, resourceType: prior.resourceType}
	w.taken[next] = prior.resourceType
	w.checkMove(prior.label, diags)
	w.checkMove(next, diags)
}

func (w *walk) checkMove(of label, diags *diag.Diagnostics) {
	newType, taken := w.taken[of]
	old, givenUp := w.givenUp[of]
	if !taken || !givenUp || w.applying || of.name == "" {
		return
	}
	summary := of.inWords() + " passes from one address to another"
	holder := old.id
	if of.isBill() {
		// An assignment's ID is its reservation's, which this plan leaves alone.
		holder = "an assignment"
	}
	loss := fmt.Sprintf("This plan takes %s from %s", of.argumentInWords(), holder)
	wayOut := "If it is meant to pass to another resource, free it in an apply of its own first."
	if old.destroyed {
		summary = of.inWords() + " is both destroyed and created"
		loss = fmt.Sprintf("This plan destroys %s, which has %s", holder, of.argumentInWords())
		wayOut = "If the other is meant to be new, or the old one is a deposed object, " +
			"remove the old one in an apply of its own first. " +
			"For that apply, put off the change to the other."
	}
	detail := loss + ", and gives that to another address. Nothing was changed.\n\n"
	if newType == old.resourceType {
		detail += movedAdvice(old)
	} else if of.family == purchaseFamily {
		detail += fmt.Sprintf("A %s cannot become a %s. To hold both for a while, give the new one another name, "+
			"and remove the old one once that is active.\n\n", old.resourceType, newType)
	}
	diags.AddError(summary, detail+wayOut+howToDestroy)
}

func movedAdvice(old departure) string {
	return fmt.Sprintf("If only its address or key has changed, say so, with the two addresses in place of OLD and NEW:\n\n"+
		"%s\n\nThis prints the old one: terraform state list -id=%s\n\n"+
		"Terraform refuses a move from an address that is still configured, as in a list under count that has shifted. "+
		"Then restore the list's order, or change to for_each and move each index to its key.\n\n",
		movedBlock(old.resourceType), old.id)
}

// movedBlock has OLD and NEW in place of the labels, since Terraform tells a provider no address.
func movedBlock(resourceType string) string {
	return fmt.Sprintf("  moved {\n    from = %[1]s.OLD\n    to   = %[1]s.NEW\n  }", resourceType)
}

// isSource is true of a label that is a source's ID, and not a name.
func (l label) isSource() bool {
	return l.family == topologyType || l.family == resourceTypes[reservation.Loan]
}

func (l label) isBill() bool { return l.family == billingAssignmentType }

// inWords is the resource that has the label, to start a sentence.
func (l label) inWords() string {
	if l.isSource() || l.isBill() {
		return fmt.Sprintf("The %s of %s", l.family, l.name)
	}
	return fmt.Sprintf("%q", l.name)
}

func (l label) argumentInWords() string {
	if l.isBill() {
		return "the bill for " + l.name
	}
	if l.isSource() {
		return "the source " + l.name
	}
	return fmt.Sprintf("the name %q", l.name)
}
