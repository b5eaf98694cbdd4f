package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

var (
	_ purchaseMethods[reservationModel] = (*reservationModel)(nil)
	_ purchaseMethods[futureModel]      = (*futureModel)(nil)
	_ purchaseMethods[blockModel]       = (*blockModel)(nil)
)

// purchase is a pointer to the model of one kind of purchase.
type purchase[M any] interface {
	*M
	purchaseMethods[M]
}

// purchaseMethods are all that differs between the kinds.
type purchaseMethods[M any] interface {
	common() *purchaseModel
	// wanted and holding read a plan and a state for a decision.
	wanted() reservation.Wanted
	holding() reservation.Holding

	// observe takes AWS's figures, and makes no call.
	observe(env *environment, f reservation.Family, record reservation.Record)
	// observeFees takes what an update has paid, which no listing shows.
	observeFees(outcome reservation.Outcome)
	// refresh is observe, with whatever else must be read.
	refresh(ctx context.Context, env *environment, client *reservation.Client, f reservation.Family, record reservation.Record) error

	// planCreate fills in the results that are known before a purchase.
	planCreate(config tftypes.Value)
	// planResults marks the results that a change in place leaves unknown.
	planResults(state *M, decision reservation.Decision)
}

// purchaseResource holds the money rules' side in Terraform, once for all kinds.
type purchaseResource[M any, P purchase[M]] struct {
	configuredResource
	kind        reservation.Kind
	description string
	attributes  resourceAttributes
	// fixed arguments need a replacement to change, and purchaseOnly ones make no diff once it is bought.
	fixed, purchaseOnly []string
	// movesFrom is the hashicorp/aws type that a moved block can bring here.
	movesFrom string
}

func (r *purchaseResource[M, P]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = resourceTypes[r.kind]
}

func (r *purchaseResource[M, P]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: r.description, Attributes: merged(purchaseAttributes, r.attributes)}
}

func (r *purchaseResource[M, P]) client(ctx context.Context, model P, diags *diag.Diagnostics) *reservation.Client {
	m := model.common()
	return r.ownersClient(ctx, m.ID, m.OwnerID, m.Region, diags)
}

// ownersClient refuses credentials of another account, to which a purchase would only look missing.
func (e *environment) ownersClient(ctx context.Context, id, ownerID, region types.String, diags *diag.Diagnostics) *reservation.Client {
	if diags.HasError() {
		return nil
	}
	client, err := e.reservationsIn(ctx, region.ValueString())
	if owner := ownerID.ValueString(); err == nil && owner != "" && owner != client.Account {
		err = fmt.Errorf("%s belongs to account %s, and the credentials are for %s. Nothing was changed; use the owner's credentials", id.ValueString(), owner, client.Account)
	}
	if failed(diags, "Could not reach the account", err) {
		return nil
	}
	return client
}

// decoder is a plan or a state.
type decoder interface {
	Get(ctx context.Context, target any) diag.Diagnostics
}

func (r *purchaseResource[M, P]) decode(ctx context.Context, from decoder, diags *diag.Diagnostics) P {
	model := P(new(M))
	diags.Append(from.Get(ctx, model)...)
	return model
}

func (r *purchaseResource[M, P]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.walk.beginApplying()
	plan := r.decode(ctx, req.Plan, &resp.Diagnostics)
	client := r.client(ctx, plan, &resp.Diagnostics)
	if client == nil {
		return
	}
	outcome, err := client.Buy(ctx, reservation.Question{Kind: r.kind, Want: wanted(plan, req.Config.Raw), Now: r.now()})
	err = reservation.WithNote(err, r.walk.cancelledFor(plan.common().label()))
	if failed(&resp.Diagnostics, "Could not buy the capacity", err) {
		return
	}
	plan.observe(r.environment, outcome.Family, outcome.Record)
	r.save(ctx, plan, req.Plan, &resp.State, resp.Identity, &resp.Diagnostics)
	purchaseRecord.set(ctx, resp.Private, outcome.Record, &resp.Diagnostics)
	warn(&resp.Diagnostics, outcome.Warnings...)
}

// save takes from a model only the results that the plan left unknown.
func (r *purchaseResource[M, P]) save(ctx context.Context, model P, plan tfsdk.Plan,
	state *tfsdk.State, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics,
) {
	diags.Append(state.Set(ctx, model)...)
	state.Raw = keepPlanned(plan.Raw, state.Raw)
	setIdentity(ctx, identity, model.common().ID, model.common().Region, diags)
}

// Read never removes a purchase from the state, since the next apply would then buy it again.
func (r *purchaseResource[M, P]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	model := r.decode(ctx, req.State, &resp.Diagnostics)
	client := r.client(ctx, model, &resp.Diagnostics)
	if client == nil {
		return
	}
	m := model.common()
	record, err := r.refresh(ctx, client, model, r.prior(ctx, model, req.Private, &resp.Diagnostics).holding.Record)
	if failed(&resp.Diagnostics, "Could not read "+m.ID.ValueString(), err) {
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
	setIdentity(ctx, resp.Identity, m.ID, m.Region, &resp.Diagnostics)
	purchaseRecord.set(ctx, resp.Private, record, &resp.Diagnostics)
	prior := r.prior(ctx, model, resp.Private, &resp.Diagnostics)
	prior.refreshed = true
	r.walk.note(prior)
}

func (r *purchaseResource[M, P]) refresh(ctx context.Context, client *reservation.Client, model P, last reservation.Record) (reservation.Record, error) {
	m := model.common()
	f, listing, err := client.Refresh(ctx, last.Ref(), !m.state().Ended())
	if err != nil {
		return last, err
	}
	r.walk.noteListing(listing)
	if m.isNew() {
		if err := r.checkImport(client, f, listing); err != nil {
			return last, err
		}
		record := reservation.Imported(f, listing)
		err = model.refresh(ctx, r.environment, client, f, record)
		m.suggestName(f.Reservation, listing)
		return record, err
	}
	record := last.Reconcile(f, listing)
	switch {
	case record.Seen.Unlisted, f.HalfMoved():
		return record, nil
	case f.State.Live():
		freeSlots := m.Available
		err = model.refresh(ctx, r.environment, client, f, record)
		if record.OnlyRearrangedSince(last, f) && !freeSlots.IsNull() {
			m.Available = freeSlots
		}
	case f.State == reservation.Cancelling:
		err = m.keepingArguments(func() error { return model.refresh(ctx, r.environment, client, f, record) })
	}
	m.State, m.Held = types.StringValue(string(f.State)), intValue(record.Seen.Held)
	if !f.State.Live() {
		m.Available = intValue(0)
	}
	return record, err
}

func (r *purchaseResource[M, P]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.walk.beginApplying()
	plan, state := r.decode(ctx, req.Plan, &resp.Diagnostics), r.decode(ctx, req.State, &resp.Diagnostics)
	id := state.common().ID
	setIdentity(ctx, resp.Identity, id, state.common().Region, &resp.Diagnostics)
	client := r.client(ctx, state, &resp.Diagnostics)
	if client == nil {
		return
	}
	prior := r.prior(ctx, state, req.Private, &resp.Diagnostics)
	outcome, err := client.Update(ctx, r.changeQuestion(plan, prior, req.Config.Raw, req.Plan.Raw, req.State.Raw))
	if failed(&resp.Diagnostics, "Could not change "+id.ValueString(), err) {
		return
	}
	if outcome.ID != "" {
		state.observe(r.environment, outcome.Family, outcome.Record)
		state.observeFees(outcome)
	}
	r.save(ctx, state, req.Plan, &resp.State, resp.Identity, &resp.Diagnostics)
	purchaseRecord.set(ctx, resp.Private, outcome.Record, &resp.Diagnostics)
	warn(&resp.Diagnostics, outcome.Warnings...)
}

func (r *purchaseResource[M, P]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.walk.beginApplying()
	next := successor.get(ctx, req.Private, &resp.Diagnostics)
	// Terraform stores the private state of a Delete that fails, and the next one may have no successor.
	successor.remove(ctx, resp.Private, &resp.Diagnostics)
	state := r.decode(ctx, req.State, &resp.Diagnostics)
	client := r.client(ctx, state, &resp.Diagnostics)
	if client == nil {
		return
	}
	prior := r.prior(ctx, state, req.Private, &resp.Diagnostics)
	outcome, err := client.LetGo(ctx, reservation.Release{
		Question:    reservation.Question{Kind: r.kind, Have: prior.holding, ProtectInUse: prior.protected},
		Successor:   next,
		MergeSlices: func(ctx context.Context) error { return r.mergeSlices(ctx, state.common().Region, prior.id) },
	})
	purchaseRecord.set(ctx, resp.Private, outcome.Record, &resp.Diagnostics)
	warn(&resp.Diagnostics, outcome.Warnings...)
	failed(&resp.Diagnostics, "Could not end "+prior.id, err)
	wasCancelled := err == nil && prior.holding.Seen.State.Live() && r.kind != reservation.Block
	if wasCancelled && next != nil {
		r.walk.noteCancelled(prior.id, *next)
	}
}
