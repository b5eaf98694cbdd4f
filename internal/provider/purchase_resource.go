package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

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
	ref() reservation.Ref
	// observe takes AWS's figures, and makes no call.
	observe(env *environment, f reservation.Family)
	// refresh is observe, with whatever else must be read.
	refresh(ctx context.Context, env *environment, client *reservation.Client, f reservation.Family) error

	// The plan methods take no value and no error from the clock or AWS, since they run again at apply.
	planCreate(env *environment, diags *diag.Diagnostics)
	// planUpdate returns any argument whose change cannot be made in place, beyond the fixed ones.
	planUpdate(state *M, diags *diag.Diagnostics) []string

	create(ctx context.Context, client *reservation.Client) (reservation.Outcome, error)
	// update returns an outcome with no ID if it had nothing to ask of AWS.
	update(ctx context.Context, client *reservation.Client, state *M) (reservation.Outcome, error)
	delete(ctx context.Context, client *reservation.Client) error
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

// client refuses credentials of another account, to which a purchase would only look missing.
func (r *purchaseResource[M, P]) client(ctx context.Context, model P, diags *diag.Diagnostics) *reservation.Client {
	if diags.HasError() {
		return nil
	}
	m := model.common()
	client, err := r.reservationsIn(ctx, m.Region.ValueString())
	if owner := m.OwnerID.ValueString(); err == nil && owner != "" && owner != client.Account {
		err = fmt.Errorf("%s belongs to account %s, and the credentials are for %s. Nothing was changed; use the owner's credentials", m.ID.ValueString(), owner, client.Account)
	}
	if failed(diags, "Could not reach the account", err) {
		return nil
	}
	return client
}

func (r *purchaseResource[M, P]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan := P(new(M))
	resp.Diagnostics.Append(req.Plan.Get(ctx, plan)...)
	client := r.client(ctx, plan, &resp.Diagnostics)
	if client == nil {
		return
	}
	outcome, err := plan.create(ctx, client)
	if failed(&resp.Diagnostics, "Could not buy the capacity", err) {
		return
	}
	r.saveApplied(ctx, plan, outcome, req.Plan, &resp.State, resp.Identity, &resp.Diagnostics)
}

func (r *purchaseResource[M, P]) saveApplied(ctx context.Context, model P, outcome reservation.Outcome, plan tfsdk.Plan,
	state *tfsdk.State, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics,
) {
	if outcome.ID != "" {
		model.observe(r.environment, outcome.Family)
	}
	diags.Append(state.Set(ctx, model)...)
	state.Raw = keepPlanned(plan.Raw, state.Raw)
	setIdentity(ctx, identity, model.common().ID, model.common().Region, diags)
	warn(diags, outcome.Warnings...)
}

// Read never removes a purchase from the state, since the next apply would then buy it again.
func (r *purchaseResource[M, P]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	model := P(new(M))
	resp.Diagnostics.Append(req.State.Get(ctx, model)...)
	client := r.client(ctx, model, &resp.Diagnostics)
	if client == nil {
		return
	}
	m := model.common()
	f, err := client.Refresh(ctx, model.ref(), !m.state().Ended())
	if err == nil && m.isNew() {
		err = r.checkImport(ctx, client, f)
	}
	switch {
	case err != nil:
	case f.State.Ended() && !m.isNew():
		m.State, m.Available = types.StringValue(string(f.State)), intValue(0)
	default:
		err = model.refresh(ctx, r.environment, client, f)
	}
	if failed(&resp.Diagnostics, "Could not read "+m.ID.ValueString(), err) {
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
	setIdentity(ctx, resp.Identity, m.ID, m.Region, &resp.Diagnostics)
}

func (r *purchaseResource[M, P]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	plan, state := P(new(M)), P(new(M))
	resp.Diagnostics.Append(req.Plan.Get(ctx, plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, state)...)
	setIdentity(ctx, resp.Identity, state.common().ID, state.common().Region, &resp.Diagnostics)
	var outcome reservation.Outcome
	if state.common().state().Live() {
		client := r.client(ctx, state, &resp.Diagnostics)
		if client == nil {
			return
		}
		var err error
		if outcome, err = plan.update(ctx, client, state); failed(&resp.Diagnostics, "Could not change "+state.common().ID.ValueString(), err) {
			return
		}
	}
	r.saveApplied(ctx, plan, outcome, req.Plan, &resp.State, resp.Identity, &resp.Diagnostics)
}

func (r *purchaseResource[M, P]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := P(new(M))
	resp.Diagnostics.Append(req.State.Get(ctx, state)...)
	if client := r.client(ctx, state, &resp.Diagnostics); client != nil {
		failed(&resp.Diagnostics, "Could not end "+state.common().ID.ValueString(), state.delete(ctx, client))
	}
}
