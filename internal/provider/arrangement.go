package provider

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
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
		e.ignoredTags.warnOfUnwritten(path.Root("tags"), tags, &resp.Diagnostics)
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("tags_all"), e.plannedTags(tags))...)
	}
	if req.State.Raw.IsNull() {
		return false
	}
	// What is made from a source is in the source's region, whatever the provider's has become.
	config, before := attributes(req.Config.Raw), attributes(req.State.Raw)
	if source, has := config["source_id"]; has && source.Equal(before["source_id"]) && config["region"].IsNull() {
		planned := attributes(resp.Plan.Raw)
		planned["region"] = before["region"]
		resp.Plan.Raw = tftypes.NewValue(resp.Plan.Raw.Type(), planned)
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

// plannedLabel is the label of a plan that is not a destroy.
func plannedLabel(resourceType, argument string, plan tfsdk.Plan) label {
	values := attributes(plan.Raw)
	of := label{family: resourceType}
	// A value that is not known is left empty.
	_ = values["region"].As(&of.region)
	_ = values[argument].As(&of.name)
	return of
}

// planLetGo shows the verdict on the end of a loan, a share, a group or a billing assignment,
// if this plan destroys or replaces it.
// It comes after planArrangement. prior is nil for a create, and argument is the one that makes its label.
func (e *environment) planLetGo(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
	resourceType, argument string, prior *priorResource,
) {
	if req.Plan.Raw.IsNull() {
		e.walk.destroying(*prior, &resp.Diagnostics)
		prior.letGo.Log(ctx, prior.id, "destroy")
		showVerdict(&resp.Diagnostics, prior.letGo, "")
		return
	}
	of := plannedLabel(resourceType, argument, resp.Plan)
	if prior != nil {
		e.walk.planned(ctx, *prior, of, resp)
		if len(resp.RequiresReplace) > 0 {
			prior.letGo.Log(ctx, prior.id, "replace")
			showVerdict(&resp.Diagnostics, prior.letGo, howToDestroy)
		}
		return
	}
	old, certain := e.walk.predecessor(ctx, req, of, &resp.Diagnostics)
	if !certain {
		e.walk.creating(of, resourceType, &resp.Diagnostics)
	}
	switch {
	case old == nil:
	case certain:
		showVerdict(&resp.Diagnostics, old.letGo, howToDestroy)
	default:
		showLikelyReplacement(&resp.Diagnostics, old.letGo, old)
	}
}

// members is what a share or a group remembers of its reservations, for the next plan.
type members struct {
	Used  reservation.Usage `json:"used,omitempty"`
	Ended []string          `json:"ended,omitempty"`
	// Payers are the consumers that pay for idle slots, by the reservation's ARN. Only a share has them.
	Payers map[string]string `json:"payers,omitempty"`
}

func recordedMembers(ctx context.Context, private privateState, diags *diag.Diagnostics) members {
	if recorded := membersRecord.get(ctx, private, diags); recorded != nil {
		return *recorded
	}
	return members{}
}

// checkWithdrawal holds a share or a group against what runs now. private is the response's, which starts as the plan's.
// It records what it finds, so that after a stop the next plan tells of it, even with no refresh.
func checkWithdrawal(ctx context.Context, client *reservation.Client, withdrawal reservation.Withdrawal,
	private privateState, diags *diag.Diagnostics,
) error {
	recorded := membersRecord.get(ctx, private, diags)
	// Terraform gives the destroy of a tainted resource no record, and planning again would not bring one.
	if recorded == nil {
		return client.CheckProtection(ctx, withdrawal)
	}
	used, err := client.CheckWithdrawal(ctx, withdrawal, recorded.Used)
	if err != nil {
		recorded.Used = used
		membersRecord.set(ctx, private, *recorded, diags)
	}
	return err
}

// leaving is what a set has in the state and not in the plan.
// While any of the plan's is not known, that may turn out to be one of them, so none is certain.
func leaving(state, plan types.Set) (certain, possible []string) {
	staying := textsOf[string](plan)
	absent := slices.DeleteFunc(textsOf[string](state), func(text string) bool { return slices.Contains(staying, text) })
	if hasUnknown(plan) {
		return nil, absent
	}
	return absent, nil
}

// warnOfEndedMembers keeps a share or a group from passing for capacity that it no longer gives.
func warnOfEndedMembers(subject string, ended []string, plan types.Set, diags *diag.Diagnostics) {
	configured := textsOf[string](plan)
	ended = slices.DeleteFunc(slices.Clone(ended), func(arn string) bool { return !slices.Contains(configured, arn) })
	if len(ended) > 0 {
		warn(diags, reservation.Problemf("reservation_arns", subject+" has reservations that have ended",
			"These hold no capacity. Remove them from reservation_arns:\n\n%s", strings.Join(ended, "\n")))
	}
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
