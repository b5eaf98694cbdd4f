package provider

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/fill"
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

	byID    map[string]*priorResource
	byLabel map[label]*priorResource
	// taken has the type of the resource that each label goes to.
	taken   map[label]string
	givenUp map[label]departure
	// cancelled has the IDs that an apply has cancelled, by the label of their replacement.
	cancelled map[label][]string
	// reshaped and lent have the IDs of the sources that a plan moves slots in, and makes a loan from.
	reshaped, lent map[string]bool
	// assigned has the consumer that an apply has asked to pay, by the reservation's ID.
	assigned map[string]string
	// fates are by a resource's key.
	fates map[string]*fates
	// warned counts the purchases that have had each warning.
	warned map[string]int
}

// label is what two resources cannot both have.
type label struct {
	// family is "purchase" for the kinds that share their names, and otherwise the resource's type.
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
	holding      *reservation.Holding
	sourceChange topology.SourceChange
	// A fill has this.
	fill *fill.Record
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
		w.taken, w.givenUp = map[label]string{}, map[label]departure{}
		w.cancelled = map[label][]string{}
		w.reshaped, w.lent = map[string]bool{}, map[string]bool{}
		w.assigned = map[string]string{}
		w.fates = map[string]*fates{}
		w.warned = map[string]int{}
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

// nameHolder is a live purchase that the refresh showed with a label's name, in its region.
func (w *walk) nameHolder(owner string, of label) string {
	holder := w.latestListing().LiveNamed(owner, of.name)
	if holder.Region != of.region {
		return ""
	}
	return holder.PurchaseID()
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
		old := w.byID[*key]
		if old != nil && old.endsInAWS() {
			w.fatesOf(*old).replaced = true
			w.checkHeldTwice(*old, diags)
		}
		return old, true
	}
	if prior := w.byLabel[of]; prior != nil && !prior.planned && of.name != "" {
		return prior, false
	}
	return nil, false
}

// planned notes a resource that is planned with its state, for a second plan to find if Terraform replaces it.
// next is the label that the plan gives its address.
func (w *walk) planned(ctx context.Context, prior priorResource, next label, resp *resource.ModifyPlanResponse) {
	prior.planned = true
	w.note(prior)
	w.staying(prior, &resp.Diagnostics)
	w.keeping(prior, next, &resp.Diagnostics)
	plannedID.set(ctx, resp.Private, prior.key, &resp.Diagnostics)
}
