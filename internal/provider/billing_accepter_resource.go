package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

type billingAccepterResource struct{ configuredResource }

func (*billingAccepterResource) Metadata(
	_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse,
) {
	resp.TypeName = "capacity_billing_accepter"
}

func (*billingAccepterResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.MarkdownDescription = "Accepts, in the consumer's account, the bill for the idle slots of a shared " +
		"reservation or slice. It waits up to 2 minutes for the owner's `capacity_billing_assignment`. " +
		"Destroying it changes nothing in AWS: only the owner can take the bill back."
	resp.Schema.Attributes = billingAttributes(
		"The `reservation_id` of the owner's `capacity_billing_assignment`.", computedText("This account, which pays."))
}

func (r *billingAccepterResource) ModifyPlan(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	inPlace := r.planArrangement(ctx, req, resp, []string{"reservation_id"}, []string{"id", "owner_id", "account_id"})
	var state, plan billingModel
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	}
	if !req.Plan.Raw.IsNull() {
		resp.Diagnostics.Append(resp.Plan.Get(ctx, &plan)...)
	}
	account := readAs.get(ctx, req.Private, &resp.Diagnostics)
	changesAccount := account != nil && *account != state.AccountID.ValueString()
	switch {
	case req.State.Raw.IsNull():
		warn(&resp.Diagnostics, sharing.AcceptanceNotice(plan.ReservationID.ValueString()))
	case !inPlace:
		warn(&resp.Diagnostics, sharing.StillPayingNotice(state.bill()))
	case changesAccount:
		warn(&resp.Diagnostics, sharing.OtherAccountNotice(state.bill(), *account))
		plan.AccountID = types.StringUnknown()
		resp.RequiresReplace.Append(path.Root("account_id"))
		resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
	default:
		accept, notice := sharing.DecideAcceptance(state.bill())
		warn(&resp.Diagnostics, notice)
		plan.planStatus(state, accept)
		resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
	}
}

func (r *billingAccepterResource) apply(
	ctx context.Context, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics,
) {
	var model billingModel
	diags.Append(plan.Get(ctx, &model)...)
	client, err := r.billing(ctx, model)
	if failed(diags, "Could not reach the account", err) {
		return
	}
	bill, err := client.Accept(ctx, model.ReservationID.ValueString())
	if failed(diags, "Could not accept the bill for "+model.ReservationID.ValueString(), err) {
		return
	}
	model.observe(bill)
	diags.Append(state.Set(ctx, model)...)
}

func (r *billingAccepterResource) Create(
	ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse,
) {
	r.apply(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r *billingAccepterResource) Update(
	ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse,
) {
	r.apply(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

// Read keeps the state as it is under another account's credentials, to which the request would only look gone.
// The plan then replaces the accepter, which is how a bill moves from one consumer to the next.
func (r *billingAccepterResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state billingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	client, err := r.billing(ctx, state)
	if failed(&resp.Diagnostics, "Could not reach the account", err) {
		return
	}
	account := client.Reservations.Account
	readAs.set(ctx, resp.Private, account, &resp.Diagnostics)
	imported := state.AccountID.IsNull()
	if imported || state.AccountID.ValueString() == account {
		r.readBilling(ctx, req, resp, sharing.Billing.Received)
	}
}

// Delete has nothing to call: AWS lets a consumer reject only a request that is still pending.
func (*billingAccepterResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {
}

func (r *billingAccepterResource) ImportState(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) {
	r.importReservation(ctx, req, resp)
}
