package provider

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

type listModel struct {
	Region        types.String        `tfsdk:"region"`
	InstanceTypes []string            `tfsdk:"instance_types"`
	States        []reservation.State `tfsdk:"states"`
}

func (r *purchaseResource[M, P]) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds what can be imported as a `" + resourceTypes[r.kind] + "`, for `terraform query`.",
		Attributes: map[string]schema.Attribute{
			"region":         schema.StringAttribute{Optional: true, Validators: []validator.String{validRegion}, MarkdownDescription: "Region. Default: the provider's."},
			"instance_types": schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: "Keep these types."},
			"states": schema.ListAttribute{
				Optional: true, ElementType: types.StringType, Validators: []validator.List{listvalidator.ValueStringsAre(validState)},
				MarkdownDescription: "Keep these states. Default: all that have not ended.",
			},
		},
	}
}

func (r *purchaseResource[M, P]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var (
		config  listModel
		diags   diag.Diagnostics
		listing reservation.Listing
	)
	diags.Append(req.Config.Get(ctx, &config)...)
	client, err := r.reservationsIn(ctx, config.Region.ValueString())
	if err == nil {
		listing, err = client.Recent(ctx)
	}
	if failed(&diags, "Could not list the reservations", err) {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	stream.Results = func(push func(list.ListResult) bool) {
		for _, found := range client.Select(listing, reservation.Filter{InstanceTypes: config.InstanceTypes, States: config.States}) {
			f := listing.Family(reservation.Ref{ID: found.ID})
			if r.checkImport(client, f, listing) != nil {
				continue
			}
			if !push(r.listed(ctx, req, client, f, listing)) {
				return
			}
		}
	}
}

// listed has the arguments that an import would read, so that a configuration generated from it changes nothing.
func (r *purchaseResource[M, P]) listed(ctx context.Context, req list.ListRequest, client *reservation.Client,
	f reservation.Family, listing reservation.Listing,
) list.ListResult {
	result := req.NewListResult(ctx)
	record := reservation.Imported(f, listing)
	name := cmp.Or(f.Name(), reservation.NameFromTags(f.Tags))
	result.DisplayName = strings.TrimSpace(fmt.Sprintf("%s %d x %s in %s", name, record.Count(), f.InstanceType, f.Zone))
	setIdentity(ctx, result.Identity, types.StringValue(f.ID), types.StringValue(f.Region), &result.Diagnostics)
	if !req.IncludeResource {
		return result
	}
	state := (*tfsdk.State)(result.Resource)
	result.Diagnostics.Append(state.SetAttribute(ctx, path.Root("id"), f.ID)...)
	model := r.decode(ctx, state, &result.Diagnostics)
	err := model.refresh(ctx, r.environment, client, f, record)
	if failed(&result.Diagnostics, "Could not read "+f.ID, err) {
		return result
	}
	model.common().suggestName(f.Reservation, listing)
	result.Diagnostics.Append(state.Set(ctx, model)...)
	return result
}
