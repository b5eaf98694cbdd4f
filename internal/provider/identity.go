package provider

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

var reservationID = regexp.MustCompile(`^cr-[0-9a-z]+$`)

type identityModel struct {
	ID     types.String `tfsdk:"id"`
	Region types.String `tfsdk:"region"`
}

var identitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
	"id":     identityschema.StringAttribute{RequiredForImport: true, Description: "Reservation ID."},
	"region": identityschema.StringAttribute{OptionalForImport: true, Description: "Region. Default: the provider's."},
}}

func setIdentity(ctx context.Context, identity *tfsdk.ResourceIdentity, id, region types.String, diags *diag.Diagnostics) {
	if identity != nil {
		diags.Append(identity.Set(ctx, identityModel{ID: id, Region: region})...)
	}
}

// importReservation takes ID, ID@REGION, an ARN or an identity, and puts the ID and the region in the state.
func (e *environment) importReservation(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id, region, _ := strings.Cut(strings.TrimSpace(req.ID), "@")
	if parsed, err := arn.Parse(id); err == nil {
		id, region = strings.TrimPrefix(parsed.Resource, "capacity-reservation/"), parsed.Region
	}
	if req.ID == "" && req.Identity != nil {
		var identity identityModel
		resp.Diagnostics.Append(req.Identity.Get(ctx, &identity)...)
		id, region = identity.ID.ValueString(), identity.Region.ValueString()
	}
	region, err := e.regionOr(ctx, region)
	if err == nil && !reservationID.MatchString(id) {
		err = fmt.Errorf("%q is not a reservation: give its ID (cr-...), ID@REGION, or its ARN", id)
	}
	if failed(&resp.Diagnostics, "Could not import", err) {
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), id)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("region"), region)...)
	setIdentity(ctx, resp.Identity, types.StringValue(id), types.StringValue(region), &resp.Diagnostics)
}
