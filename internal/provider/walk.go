package provider

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/topology"
)

// walk is what the provider has seen of one plan. Terraform shows it one resource at a time, with no address,
// so only this can tell that a create and a destroy belong together. Each plan and each apply has its own.
type walk struct {
	mu sync.Mutex
	// applying is set from the first change on. Terraform then plans each change again, and those must not be paired.
	applying bool
	// listing is the latest that a refresh has read.
	listing reservation.Listing

	byID      map[string]*priorResource
	byLabel   map[label]*priorResource
	created   map[label]string
	destroyed map[label]*priorResource
}

// label is what two resources cannot both have.
type label struct {
	// family is "purchase" for the three kinds that share their names, and otherwise the resource's type.
	family, region string
	// name is a name, or the ID of a source. It is empty while it is not known.
	name string
}

// priorResource is a resource in the prior state, with what a plan needs in order to let it go.
type priorResource struct {
	label
	resourceType string
	// key tells it from all others. id is its id attribute, which a topology shares with its source.
	key, id   string
	protected bool
	refreshed bool
	// planned is set once Terraform has planned it with its state, which it never does for a tainted one.
	planned bool

	// A purchase has these.
	holding     *reservation.Holding
	countChange topology.SourceChange
	// A topology has these.
	layout *topology.Layout
	record *topology.Record
	// The others have the verdict on their destroy.
	letGo reservation.Verdict
}

func (w *walk) lock() (unlock func()) {
	w.mu.Lock()
	if w.byID == nil {
		w.byID, w.byLabel = map[string]*priorResource{}, map[label]*priorResource{}
		w.created, w.destroyed = map[label]string{}, map[label]*priorResource{}
	}
	return w.mu.Unlock
}

func (w *walk) beginApplying() {
	defer w.lock()()
	w.applying = true
}

func (w *walk) noteListing(listing reservation.Listing) {
	defer w.lock()()
	w.listing = listing
}

func (w *walk) latestListing() reservation.Listing {
	defer w.lock()()
	return w.listing
}

// now prefers AWS's clock, which is the one that a purchase is judged by.
func (e *environment) now() time.Time {
	if at := e.walk.latestListing().At; !at.IsZero() {
		return at
	}
	return e.clock.Now()
}

// note keeps a resource that has been refreshed or planned.
func (w *walk) note(prior priorResource) {
	defer w.lock()()
	if earlier, found := w.byID[prior.key]; found {
		prior.refreshed = prior.refreshed || earlier.refreshed
	}
	w.byID[prior.key], w.byLabel[prior.label] = &prior, &prior
}

// find returns the zero value for a resource that this plan has not met.
func (w *walk) find(key string) priorResource {
	defer w.lock()()
	if prior, found := w.byID[key]; found {
		return *prior
	}
	return priorResource{}
}

// predecessor is the resource that a create replaces, or nil. It is only likely, not certain, if it was found by its label:
// Terraform refreshes a tainted resource, and then plans it as a create with nothing of the old one.
func (w *walk) predecessor(ctx context.Context, req resource.ModifyPlanRequest, of label, diags *diag.Diagnostics) (prior *priorResource, certain bool) {
	key := plannedID.get(ctx, req.Private, diags)
	defer w.lock()()
	if key != nil {
		return w.byID[*key], true
	}
	if prior := w.byLabel[of]; prior != nil && !prior.planned && of.name != "" {
		return prior, false
	}
	return nil, false
}

// planned notes a resource that is planned with its state, for a second plan to find if Terraform replaces it.
func (w *walk) planned(ctx context.Context, prior priorResource, resp *resource.ModifyPlanResponse) {
	prior.planned = true
	w.note(prior)
	plannedID.set(ctx, resp.Private, prior.key, &resp.Diagnostics)
}

// creating notes that a label goes to a new resource, or to one that is renamed.
func (w *walk) creating(of label, resourceType string, diags *diag.Diagnostics) {
	defer w.lock()()
	w.created[of] = resourceType
	w.checkMove(of, diags)
}

// destroying notes that a resource leaves the configuration.
func (w *walk) destroying(prior priorResource, diags *diag.Diagnostics) {
	prior.planned = true
	w.note(prior)
	defer w.lock()()
	w.destroyed[prior.label] = &prior
	w.checkMove(prior.label, diags)
}

// checkMove refuses one label that is both destroyed and created, at whichever of the two Terraform plans second.
func (w *walk) checkMove(of label, diags *diag.Diagnostics) {
	newType, created := w.created[of]
	old, destroyed := w.destroyed[of]
	if !created || !destroyed || w.applying || of.name == "" {
		return
	}
	detail := fmt.Sprintf("This plan destroys %s (%q) at one address, and gives %[2]q to another. Nothing was changed.\n\n", old.id, of.name)
	if newType == old.resourceType {
		detail += fmt.Sprintf("If only its address or key has changed, say so, with the two addresses in place of OLD and NEW:\n\n"+
			"  moved {\n    from = %[1]s.OLD\n    to   = %[1]s.NEW\n  }\n\n"+
			"This prints the old one: terraform state list -id=%s\n\n", newType, old.id)
	}
	detail += "If the other is meant to be new, remove the old one in an apply of its own first."
	diags.AddError(fmt.Sprintf("%q is both destroyed and created", of.name), detail+howToDestroy)
}
