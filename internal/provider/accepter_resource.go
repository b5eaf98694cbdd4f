package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

type accepterResource struct{ configuredResource }

type accepterModel struct {
	ID           types.String `tfsdk:"id"`
	Region       types.String `tfsdk:"region"`
	ShareARN     types.String `tfsdk:"share_arn"`
	OwnerID      types.String `tfsdk:"owner_id"`
	Reservations types.Set    `tfsdk:"reservation_arns"`
	ZoneIDs      types.Map    `tfsdk:"availability_zone_ids"`
}

func (*accepterResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "capacity_share_accepter"
}

func (*accepterResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Accepts a share in the consumer's account. Inside an organization there is no invitation, and it only waits for the share. " +
			"It then waits up to 5 minutes for the reservations to reach the account, and warns if they have not. " +
			"Destroying it changes nothing in AWS: the owner withdraws a share.",
		Attributes: resourceAttributes{
			"share_arn":             schema.StringAttribute{Required: true, MarkdownDescription: "The `arn` of a `capacity_share`, or a slice's `share_arn`."},
			"region":                regionAttribute,
			"id":                    computedText("The share's ARN."),
			"owner_id":              computedText("The account that shares it."),
			"reservation_arns":      computedSet("The reservations that it gives this account, ready for a `capacity_group`."),
			"availability_zone_ids": zoneIDsAttribute,
		},
	}
}

func (r *accepterResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.planArrangement(ctx, req, resp, []string{"share_arn"}, nil)
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	var state accepterModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	if len(state.Reservations.Elements()) == 0 {
		resp.Diagnostics.AddWarning("The share gives no reservation", state.ShareARN.ValueString()+" is accepted, and has none "+
			"that this account can see. AWS can take some minutes, or its reservations may have ended.")
	}
}

func (r *accepterResource) observe(ctx context.Context, m *accepterModel,
	look func(sharing.Whole, context.Context, string) (sharing.Held, error), diags *diag.Diagnostics,
) error {
	client, err := r.sharing(ctx, m.Region)
	if err != nil {
		return err
	}
	held, err := look(client, ctx, m.ShareARN.ValueString())
	m.ID, m.OwnerID, m.Reservations, m.ZoneIDs = m.ShareARN, types.StringValue(held.Owner), stringSet(held.Reservations), stringMapValue(held.ZoneIDs)
	warn(diags, held.Delay)
	return err
}

func (r *accepterResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var model accepterModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &model)...)
	if !failed(&resp.Diagnostics, "Could not accept the share", r.observe(ctx, &model, sharing.Whole.Accept, &resp.Diagnostics)) {
		resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
	}
}

func (r *accepterResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var model accepterModel
	resp.Diagnostics.Append(req.State.Get(ctx, &model)...)
	if err := r.observe(ctx, &model, sharing.Whole.Received, &resp.Diagnostics); errors.Is(err, sharing.ErrNotFound) {
		resp.State.RemoveResource(ctx)
	} else if !failed(&resp.Diagnostics, "Could not read the share", err) {
		resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
	}
}

// Update has nothing to do, since every argument is fixed.
func (*accepterResource) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}

func (*accepterResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (*accepterResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	importShare(ctx, "share_arn", req, resp)
}
