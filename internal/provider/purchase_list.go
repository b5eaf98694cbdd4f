package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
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
			listed := req.NewListResult(ctx)
			listed.DisplayName = strings.TrimSpace(fmt.Sprintf("%s %d x %s in %s", f.Name(), f.Count(), f.InstanceType, f.Zone))
			r.adopt(ctx, r.environment, f, (*tfsdk.State)(listed.Resource), listed.Identity, &listed.Diagnostics)
			if !push(listed) {
				return
			}
		}
	}
}
