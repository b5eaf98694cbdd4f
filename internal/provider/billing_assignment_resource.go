package provider

import (
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

const billingAssignmentType = "capacity_billing_assignment"

type billingAssignmentResource struct{ configuredResource }

func (*billingAssignmentResource) Metadata(
	_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse,
) {
	resp.TypeName = billingAssignmentType
}

func (*billingAssignmentResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	consumer := schema.StringAttribute{
		Required: true,
		MarkdownDescription: "The account that is to pay. The reservation must be shared with it, " +
			"and it must be under the same payer.",
		Validators: []validator.String{
			stringvalidator.RegexMatches(regexp.MustCompile(`^\d{12}$`), "must be a 12-digit account ID"),
		},
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Asks one consumer to pay for the idle slots of a shared reservation or slice. " +
			"The owner pays until the consumer accepts with `capacity_billing_accepter`, " +
			"which it must within 12 hours. Destroying it takes the bill back.",
		Attributes: billingAttributes("The `id` of a shared reservation, or of a slice.", consumer),
	}
}

func priorAssignment(state billingModel) *priorResource {
	id := state.ReservationID.ValueString()
	return &priorResource{
		label:        label{family: billingAssignmentType, region: state.Region.ValueString(), name: id},
		resourceType: billingAssignmentType, key: "the bill for " + id, id: id,
		letGo: sharing.DecideRevocation(state.bill()),
	}
}

func (r *billingAssignmentResource) ModifyPlan(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	if r.environment == nil {
		return
	}
	var (
		state, plan billingModel
		prior       *priorResource
	)
	inPlace := r.planArrangement(ctx, req, resp, []string{"reservation_id"}, []string{"id", "owner_id"})
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
		prior = priorAssignment(state)
	}
	r.planLetGo(ctx, req, resp, billingAssignmentType, "reservation_id", prior)
	if req.State.Raw.IsNull() {
		resp.Diagnostics.Append(resp.Plan.Get(ctx, &plan)...)
		nextBill.set(ctx, resp.Private, plan.bill(), &resp.Diagnostics)
		return
	}
	nextBill.remove(ctx, resp.Private, &resp.Diagnostics)
	if !inPlace {
		return
	}
	resp.Diagnostics.Append(resp.Plan.Get(ctx, &plan)...)
	send, notice := sharing.DecideAssignment(state.bill(), plan.AccountID.ValueString())
	warn(&resp.Diagnostics, notice)
	plan.planStatus(state, send)
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
}

// apply saves nothing after an error. A request that was sent all the same is taken over by the next.
func (r *billingAssignmentResource) apply(
	ctx context.Context, before billingModel, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics,
) {
	r.walk.beginApplying()
	var model billingModel
	diags.Append(plan.Get(ctx, &model)...)
	sends := model.Status.IsUnknown()
	if !sends {
		diags.Append(state.Set(ctx, model)...)
		return
	}
	client, err := r.billing(ctx, model)
	if failed(diags, "Could not reach the account", err) {
		return
	}
	want := model.bill()
	bill, err := client.Assign(ctx, want.ReservationID, want.Consumer, before.AccountID.ValueString())
	if failed(diags, "Could not assign the bill for "+want.ReservationID, err) {
		return
	}
	r.walk.noteAssigned(want)
	model.observe(bill)
	diags.Append(state.Set(ctx, model)...)
}

func (r *billingAssignmentResource) Create(
	ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse,
) {
	r.apply(ctx, billingModel{}, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r *billingAssignmentResource) Update(
	ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse,
) {
	var state billingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	r.apply(ctx, state, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r *billingAssignmentResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.readBilling(ctx, req, resp, sharing.Billing.Assigned)
	if resp.Diagnostics.HasError() {
		return
	}
	var state billingModel
	resp.Diagnostics.Append(resp.State.Get(ctx, &state)...)
	r.walk.note(*priorAssignment(state))
}

func (r *billingAssignmentResource) Delete(
	ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse,
) {
	r.walk.beginApplying()
	var state billingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	next := nextBill.get(ctx, req.Private, &resp.Diagnostics)
	handedOn := next != nil && sharing.OutlastsReplacement(state.bill(), *next)
	if handedOn || r.walk.wasAssigned(state.bill()) {
		return
	}
	client, err := r.billing(ctx, state)
	if err == nil {
		err = client.Revoke(ctx, state.bill())
	}
	failed(&resp.Diagnostics, "Could not take back the bill for "+state.ID.ValueString(), err)
}

func (r *billingAssignmentResource) ImportState(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) {
	r.importReservation(ctx, req, resp)
}
