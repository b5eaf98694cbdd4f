package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

type loanResource struct{ configuredResource }

type loanModel struct {
	ID       types.String `tfsdk:"id"`
	ARN      types.String `tfsdk:"arn"`
	Region   types.String `tfsdk:"region"`
	SourceID types.String `tfsdk:"source_id"`
	Count    types.Int64  `tfsdk:"instance_count"`
	Tags     types.Map    `tfsdk:"tags"`
	TagsAll  types.Map    `tfsdk:"tags_all"`
	Used     types.Int64  `tfsdk:"used_count"`
	ZoneID   types.String `tfsdk:"availability_zone_id"`
}

func (*loanResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = resourceTypes[reservation.Loan]
}

func (*loanResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lends idle instances as an interruptible reservation. Lowering the count, or destroying it, takes them back: " +
			"free slots first, then the borrower's instances are terminated after two minutes' notice.",
		Attributes: resourceAttributes{
			"source_id":            sourceIDAttribute("The `id` of an active reservation or slice with no end date. Each can have one loan."),
			"instance_count":       schema.Int64Attribute{Required: true, Validators: []validator.Int64{int64validator.Between(1, 1000)}, MarkdownDescription: "Instances to lend."},
			"region":               regionAttribute,
			"tags":                 tagsAttribute,
			"tags_all":             tagsAllAttribute,
			"id":                   computedText("ID of the interruptible reservation, which the borrower targets."),
			"arn":                  computedText("Its ARN, for a `capacity_share` or a `capacity_group`."),
			"used_count":           computedCount("Instances that the borrower runs in it, as of the last refresh."),
			"availability_zone_id": computedText("Zone ID."),
		},
	}
}

func (m *loanModel) observe(env *environment, loan reservation.Reservation) {
	m.ID, m.ARN, m.SourceID, m.ZoneID = types.StringValue(loan.ID), types.StringValue(loan.ARN), types.StringValue(loan.LenderID), optionalString(loan.ZoneID)
	m.Count, m.Used = intValue(loan.Total), intValue(loan.Total-loan.Available)
	m.Tags, m.TagsAll = env.observedTags(loan.Tags, m.Tags)
}

func (r *loanResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var plan, state loanModel
	if r.planArrangement(ctx, req, resp, []string{"source_id"}, []string{"id", "arn", "availability_zone_id"}) {
		resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	}
	if req.State.Raw.IsNull() {
		return
	}
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	switch left, used := intOf(plan.Count), intOf(state.Used); {
	case left < used:
		resp.Diagnostics.AddWarning("This terminates the borrower's instances", fmt.Sprintf(
			"%s has %d running, and is left with %d slots. AWS terminates %d of them, after two minutes' notice.", state.ID.ValueString(), used, left, used-left))
	case left < intOf(state.Count):
		resp.Diagnostics.AddWarning("This takes lent slots back", fmt.Sprintf(
			"They are free now. Any instance that the borrower launches into %s before the apply may be terminated.", state.ID.ValueString()))
	}
}

func (r *loanResource) client(ctx context.Context, m loanModel) (*reservation.Client, error) {
	client, err := r.reservations(ctx, m.Region.ValueString())
	if err != nil {
		return nil, err
	}
	return client, checkOwner(m.ARN, client.Account)
}

func (r *loanResource) apply(ctx context.Context, before loanModel, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics) {
	var (
		model loanModel
		loan  reservation.Reservation
	)
	diags.Append(plan.Get(ctx, &model)...)
	client, err := r.client(ctx, model)
	if err == nil {
		loan, err = client.Lend(ctx, reservation.Lending{SourceID: model.SourceID.ValueString(), From: intOf(before.Count), To: intOf(model.Count), Tags: stringMap(model.TagsAll)})
	}
	if err == nil && !before.ID.IsNull() {
		err = client.Retag(ctx, loan.ID, stringMap(before.TagsAll), stringMap(model.TagsAll))
	}
	if !failed(diags, "Could not lend the capacity", err) {
		model.observe(r.environment, loan)
		diags.Append(state.Set(ctx, model)...)
		state.Raw = keepPlanned(plan.Raw, state.Raw)
	}
}

func (r *loanResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.apply(ctx, loanModel{}, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r *loanResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state loanModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	r.apply(ctx, state, req.Plan, &resp.State, &resp.Diagnostics)
}

// Read drops a loan that has ended. It is no purchase, so lending again costs nothing.
func (r *loanResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var (
		model loanModel
		loan  reservation.Family
	)
	resp.Diagnostics.Append(req.State.Get(ctx, &model)...)
	client, err := r.client(ctx, model)
	if err == nil {
		loan, err = client.Refresh(ctx, reservation.Ref{ID: model.ID.ValueString()}, true)
	}
	if err == nil && loan.State.Live() && (loan.Kind != reservation.Loan || loan.Owner != client.Account) {
		err = errors.New("it is not a loan of this account's: import the ID of the interruptible reservation, not of its source")
	}
	switch {
	case failed(&resp.Diagnostics, "Could not read "+model.ID.ValueString(), err):
	case !loan.State.Live():
		resp.State.RemoveResource(ctx)
	default:
		model.observe(r.environment, loan.Reservation)
		resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
	}
}

func (r *loanResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state loanModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	client, err := r.client(ctx, state)
	if err == nil {
		_, err = client.Lend(ctx, reservation.Lending{SourceID: state.SourceID.ValueString(), From: intOf(state.Count)})
	}
	failed(&resp.Diagnostics, "Could not take the loan back", err)
}

func (r *loanResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.importReservation(ctx, req, resp)
}
