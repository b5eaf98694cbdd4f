package provider

import (
	"context"
	"errors"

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
	ID           types.String `tfsdk:"id"`
	ARN          types.String `tfsdk:"arn"`
	Region       types.String `tfsdk:"region"`
	SourceID     types.String `tfsdk:"source_id"`
	Count        types.Int64  `tfsdk:"instance_count"`
	Tags         types.Map    `tfsdk:"tags"`
	TagsAll      types.Map    `tfsdk:"tags_all"`
	ProtectInUse types.Bool   `tfsdk:"protect_in_use"`
	Used         types.Int64  `tfsdk:"used_count"`
	ZoneID       types.String `tfsdk:"availability_zone_id"`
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
			"protect_in_use":       protectInUseAttribute("take slots back"),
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

// lending goes from a state, which is empty for a create, to a count.
func (m loanModel) lending(env *environment, count int) reservation.Lending {
	return reservation.Lending{
		SourceID: m.SourceID.ValueString(), LoanID: m.ID.ValueString(), From: intOf(m.Count), To: count,
		Used: intOf(m.Used), ProtectInUse: env.protects(m.ProtectInUse),
	}
}

func (m loanModel) prior(env *environment) *priorResource {
	resourceType := resourceTypes[reservation.Loan]
	return &priorResource{
		label:        label{family: resourceType, region: m.Region.ValueString(), name: m.SourceID.ValueString()},
		resourceType: resourceType, key: m.ID.ValueString(), id: m.ID.ValueString(), letGo: m.lending(env, 0).Decide(),
	}
}

func (r *loanResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if r.environment == nil {
		return
	}
	var (
		plan, state loanModel
		prior       *priorResource
	)
	inPlace := r.planArrangement(ctx, req, resp, []string{"source_id"}, []string{"id", "arn", "availability_zone_id"})
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
		prior = state.prior(r.environment)
	}
	r.planLetGo(ctx, req, resp, resourceTypes[reservation.Loan], "source_id", prior)
	if req.Plan.Raw.IsNull() {
		return
	}
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	source := r.walk.find(plan.SourceID.ValueString()).holding
	switch {
	case inPlace:
		lending := state.lending(r.environment, intOf(plan.Count))
		lending.ProtectInUse = r.protects(plan.ProtectInUse)
		lending.ToUnknown = plan.Count.IsUnknown()
		showVerdict(&resp.Diagnostics, lending.Decide(), howToDestroy)
	case source != nil && !source.Seen.State.Live():
		var verdict reservation.Verdict
		verdict.Obstruct("source_id", "This cannot be lent", "%s is %s, and has nothing to lend. "+
			"Remove this capacity_loan, or buy its source again.", source.Seen.ID, source.Seen.State)
		showVerdict(&resp.Diagnostics, verdict, "")
	default:
		r.walk.lending(plan.SourceID.ValueString(), &resp.Diagnostics)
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
	r.walk.beginApplying()
	diags.Append(plan.Get(ctx, &model)...)
	lending := before.lending(r.environment, intOf(model.Count))
	lending.SourceID, lending.Tags = model.SourceID.ValueString(), stringMap(model.TagsAll)
	lending.ProtectInUse = r.protects(model.ProtectInUse)
	client, err := r.client(ctx, model)
	if err == nil {
		loan, err = client.Lend(ctx, lending)
	}
	if err == nil && !before.ID.IsNull() {
		stored := loan.TagSpellings.Stored
		err = client.Retag(ctx, loan.ID, stored(stringMap(before.TagsAll)), stored(stringMap(model.TagsAll)))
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
		loan, _, err = client.Refresh(ctx, reservation.Ref{ID: model.ID.ValueString()}, true)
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
		r.walk.note(*model.prior(r.environment))
		resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
	}
}

func (r *loanResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.walk.beginApplying()
	var state loanModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	client, err := r.client(ctx, state)
	if err == nil {
		_, err = client.Lend(ctx, state.lending(r.environment, 0))
	}
	failed(&resp.Diagnostics, "Could not take the loan back", err)
}

func (r *loanResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.importReservation(ctx, req, resp)
}
