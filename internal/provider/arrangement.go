package provider

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

// What the resources that arrange capacity, and buy none, have in common.

var (
	validPrincipals = []validator.Set{setvalidator.NoNullValues(), setvalidator.ValueStringsAre(stringvalidator.RegexMatches(
		regexp.MustCompile(`^(\d{12}|arn:aws[a-z-]*:organizations::\d{12}:(organization/o-\w+|ou/o-\w+/ou-[\w-]+))$`),
		"must be a 12-digit account ID, or the ARN of an OU or an organization"))}

	validReservationARNs = []validator.Set{setvalidator.NoNullValues(), setvalidator.ValueStringsAre(stringvalidator.RegexMatches(
		regexp.MustCompile(`^arn:aws[a-z-]*:ec2:[a-z0-9-]+:\d{12}:capacity-reservation/cr-\w+$`), "must be a reservation's ARN, not its ID"))}

	allowExternalAttribute = schema.BoolAttribute{
		Optional: true, Computed: true, Default: booldefault.StaticBool(false),
		MarkdownDescription: "Lets accounts outside the organization be named. They must accept, with `capacity_share_accepter`. Default false.",
	}

	zoneIDsAttribute = schema.MapAttribute{
		Computed: true, ElementType: types.StringType, MarkdownDescription: "Each reservation's zone ID, by ARN. Zone names differ between accounts, and IDs do not.",
	}
)

func sourceIDAttribute(description string) schema.Attribute {
	return schema.StringAttribute{
		Required: true, MarkdownDescription: description, Validators: []validator.String{stringvalidator.RegexMatches(reservationID, "must be a reservation's ID (cr-...)")},
	}
}

// planArrangement plans the region and tags_all, replaces on a change to a fixed argument, and otherwise keeps the stable results.
// It returns whether this is an update in place.
func (e *environment) planArrangement(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, fixed, stable []string) bool {
	if req.Plan.Raw.IsNull() || e == nil || !e.planRegion(ctx, req, resp) {
		return false
	}
	if _, tagged := attributes(req.Plan.Raw)["tags"]; tagged {
		var tags types.Map
		resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root("tags"), &tags)...)
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("tags_all"), e.plannedTags(tags))...)
	}
	if req.State.Raw.IsNull() {
		return false
	}
	for _, name := range changedAmong(append(fixed, "region"), resp.Plan.Raw, req.State.Raw) {
		resp.RequiresReplace.Append(path.Root(name))
	}
	plan, state := attributes(resp.Plan.Raw), attributes(req.State.Raw)
	for _, name := range stable {
		plan[name] = state[name]
	}
	resp.Plan.Raw = tftypes.NewValue(resp.Plan.Raw.Type(), plan)
	return len(resp.RequiresReplace) == 0
}

// importShare takes a share's ARN, and puts it in an attribute.
func importShare(ctx context.Context, attribute string, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	parsed, err := arn.Parse(strings.TrimSpace(req.ID))
	if err != nil || parsed.Service != "ram" {
		resp.Diagnostics.AddError("Could not import", fmt.Sprintf("%q is not the ARN of a resource share.", req.ID))
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(attribute), parsed.String())...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("region"), parsed.Region)...)
}

func (e *environment) sharing(ctx context.Context, region types.String) (sharing.Whole, error) {
	reservations, err := e.reservations(ctx, region.ValueString())
	if err != nil {
		return sharing.Whole{}, err
	}
	cfg, err := e.config(ctx, awsconfig.RAM, region.ValueString())
	return sharing.Whole{Reservations: reservations, Shares: sharing.New(cfg, e.clock)}, err
}

// checkOwner refuses credentials of another account, to which a resource would only look gone.
func checkOwner(resourceARN types.String, account string) error {
	if parsed, _ := arn.Parse(resourceARN.ValueString()); parsed.AccountID != "" && parsed.AccountID != account {
		return fmt.Errorf("it belongs to account %s, and the credentials are for %s. Nothing was changed; use the owner's credentials", parsed.AccountID, account)
	}
	return nil
}
