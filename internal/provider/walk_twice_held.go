package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// An import can put one resource at two addresses. Destroying or replacing either then ends what the other keeps,
// so the plan fails at whichever of the two Terraform plans second.

// fates is what a plan does with the addresses that have one resource.
type fates struct {
	// configured counts those that stay in the configuration, replaced or not.
	configured          int
	destroyed, replaced bool
	reported            bool
}

// fatesOf needs the lock.
func (w *walk) fatesOf(prior priorResource) *fates {
	if w.fates[prior.key] == nil {
		w.fates[prior.key] = &fates{}
	}
	return w.fates[prior.key]
}

// staying notes an address that stays in the configuration.
func (w *walk) staying(prior priorResource, diags *diag.Diagnostics) {
	defer w.lock()()
	w.fatesOf(prior).configured++
	w.checkHeldTwice(prior, diags)
}

// endsInAWS is false of a resource whose destroy only takes it out of the state.
func (p priorResource) endsInAWS() bool {
	if p.fill != nil {
		return p.fill.Held() > 0
	}
	if p.holding == nil {
		return true
	}
	abandoned := p.holding.Seen.Kind == reservation.Block && p.holding.MayAbandon
	return p.holding.Seen.State.Live() && !abandoned
}

// checkHeldTwice needs the lock.
func (w *walk) checkHeldTwice(prior priorResource, diags *diag.Diagnostics) {
	all := w.fatesOf(prior)
	destroyedAndKept := all.destroyed && all.configured > 0
	replacedAndKept := all.replaced && all.configured > 1
	conflict := destroyedAndKept || replacedAndKept
	if !conflict || all.reported || w.applying {
		return
	}
	all.reported = true
	diags.AddError(fmt.Sprintf("The %s %s is both destroyed and kept", prior.resourceType, prior.id), fmt.Sprintf(
		"One address imports or keeps it, and this plan destroys it at another, which would end it for both. Nothing was changed.\n\n"+
			"If only its address has changed, put this in place of the import block, with the two addresses for OLD and NEW:\n\n"+
			"%s\n\n"+
			"If the state has it at both already, forget the old one, with a removed block that has destroy = false, "+
			"or with terraform state rm. This prints its addresses: terraform state list -id=%s",
		movedBlock(prior.resourceType), prior.id))
}
