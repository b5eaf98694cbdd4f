package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// With -generate-config-out, Terraform and OpenTofu write every argument that an imported state has.
// So that state needs a name, and arguments that say one thing in two ways must be able to stand together.

// suggestName fills in the name of a purchase that is being imported and has no name tag.
func (m *purchaseModel) suggestName(r reservation.Reservation, listing reservation.Listing) {
	if m.Name.IsNull() {
		m.Name = types.StringValue(listing.SuggestedName(r))
	}
}

// neverNamed is true of an imported purchase until an apply names it. Any name in its state is only a suggestion.
func neverNamed(record reservation.Record) bool {
	return record.Seen.Name == "" && record.Asked.Name == ""
}

// planSuggestedName shows the tagging of a name that is the one suggested, and so makes no diff.
func planSuggestedName(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
	id string, name types.String,
) {
	resp.Diagnostics.AddAttributeWarning(path.Root("name"), "This puts the name tag on what is imported",
		fmt.Sprintf("%s gets the tag %s = %s, by which the provider knows it.", id, reservation.TagName, name))
	// Terraform applies only what differs.
	if resp.Plan.Raw.Equal(req.State.Raw) {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("available_count"), types.Int64Unknown())...)
	}
}

// alternatives are pairs of arguments. What exists may have both, and a new purchase takes one.
var alternatives = [][2]string{
	{"availability_zone", "availability_zone_id"},
	{"ultraserver_type", "instance_type"},
}

// refuseAlternatives stops a purchase whose arguments could contradict each other.
func refuseAlternatives(config tftypes.Value, diags *diag.Diagnostics) {
	arguments := attributes(config)
	isSet := func(name string) bool { return arguments[name].IsKnown() && !arguments[name].IsNull() }
	for _, pair := range alternatives {
		if isSet(pair[0]) && isSet(pair[1]) {
			diags.AddAttributeError(path.Root(pair[1]), "Invalid Attribute Combination",
				"A new purchase takes one (and only one) of "+pair[0]+" and "+pair[1]+". Remove the other. "+
					"Both may be set only on a purchase that exists, as in a generated configuration.")
		}
	}
}
