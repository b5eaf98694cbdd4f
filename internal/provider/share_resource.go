package provider

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

const shareType = "capacity_share"

type shareResource struct{ configuredResource }

type shareModel struct {
	ID            types.String `tfsdk:"id"`
	ARN           types.String `tfsdk:"arn"`
	Region        types.String `tfsdk:"region"`
	Name          types.String `tfsdk:"name"`
	Reservations  types.Set    `tfsdk:"reservation_arns"`
	Principals    types.Set    `tfsdk:"principals"`
	AllowExternal types.Bool   `tfsdk:"allow_external_principals"`
	Tags          types.Map    `tfsdk:"tags"`
	TagsAll       types.Map    `tfsdk:"tags_all"`
	ProtectInUse  types.Bool   `tfsdk:"protect_in_use"`
	Invited       types.Set    `tfsdk:"invited_principals"`
	ZoneIDs       types.Map    `tfsdk:"availability_zone_ids"`
}

func (*shareResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = shareType
}

func (*shareResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Shares whole reservations through AWS RAM, first come first served. To cap what an account can take, share a slice with `capacity_topology`.",
		Attributes: resourceAttributes{
			"name":   schema.StringAttribute{Required: true, Validators: []validator.String{validName}, MarkdownDescription: "Name, unique among this provider's shares in the account and region."},
			"region": regionAttribute,
			"reservation_arns": schema.SetAttribute{
				Required: true, ElementType: types.StringType, Validators: validReservationARNs,
				MarkdownDescription: "Active or scheduled reservations with default tenancy. Blocks and loans stay inside the organization, and UltraServers cannot be shared.",
			},
			"principals": schema.SetAttribute{
				Required: true, ElementType: types.StringType, Validators: validPrincipals, MarkdownDescription: "Account IDs, or ARNs of OUs or the organization.",
			},
			"allow_external_principals": allowExternalAttribute,
			"tags":                      tagsAttribute,
			"tags_all":                  tagsAllAttribute,
			"protect_in_use":            protectInUseAttribute("stop sharing a reservation"),
			"id":                        computedText("The share's ARN."),
			"arn":                       computedText("The share's ARN."),
			"invited_principals":        computedSet("Accounts that have yet to accept. An invitation lasts 7 days; after that, the next apply sends another."),
			"availability_zone_ids":     zoneIDsAttribute,
		},
	}
}

func (m shareModel) share() sharing.Share {
	return sharing.Share{
		ARN: m.ARN.ValueString(), Name: m.Name.ValueString(), AllowExternal: m.AllowExternal.ValueBool(), Tags: stringMap(m.TagsAll),
		Reservations: textsOf[string](m.Reservations), Principals: textsOf[string](m.Principals),
	}
}

func (m *shareModel) observe(env *environment, held sharing.Held) {
	m.ID, m.ARN, m.Name = types.StringValue(held.ARN), types.StringValue(held.ARN), types.StringValue(held.Name)
	m.Reservations, m.Principals, m.AllowExternal = stringSet(held.Reservations), stringSet(held.Principals), types.BoolValue(held.AllowExternal)
	m.Invited, m.ZoneIDs = stringSet(held.Invited), stringMapValue(held.ZoneIDs)
	m.Tags, m.TagsAll = env.observedTags(held.Tags, m.Tags)
}

// withdrawal is what a plan stops sharing with someone. A nil plan is a destroy.
func (m shareModel) withdrawal(env *environment, plan *shareModel) reservation.Withdrawal {
	withdrawal := reservation.Withdrawal{
		Subject: fmt.Sprintf("The share %q", m.Name.ValueString()), ARNs: textsOf[string](m.Reservations),
		Consequence:  "AWS's listing does not say whose they are. A consumer's run on, but it can launch no more.",
		ProtectInUse: env.protects(m.ProtectInUse),
	}
	if plan == nil {
		return withdrawal
	}
	withdrawal.ProtectInUse = env.protects(plan.ProtectInUse)
	// A principal that leaves loses every reservation.
	principalsLeaving, principalsInDoubt := leaving(m.Principals, plan.Principals)
	if len(principalsLeaving) > 0 {
		return withdrawal
	}
	withdrawal.ARNs, withdrawal.MaybeARNs = leaving(m.Reservations, plan.Reservations)
	if len(principalsInDoubt) > 0 {
		withdrawal.MaybeARNs, _ = leaving(m.Reservations, stringSet(withdrawal.ARNs))
	}
	return withdrawal
}

// billsTakenBack warns of each accepted bill that a plan ends. A nil plan is a destroy.
func (m shareModel) billsTakenBack(plan *shareModel, payers map[string]string) []*reservation.Problem {
	var notices []*reservation.Problem
	for _, arn := range textsOf[string](m.Reservations) {
		change := sharing.AccessChange{Before: textsOf[string](m.Principals)}
		if plan != nil {
			listed := slices.Contains(textsOf[string](plan.Reservations), arn)
			if listed {
				change.After = textsOf[string](plan.Principals)
			}
			change.Unknown = listed && hasUnknown(plan.Principals) || !listed && hasUnknown(plan.Reservations)
		}
		if notice := change.BillNotice(path.Base(arn), payers[arn]); notice != nil {
			notices = append(notices, notice)
		}
	}
	return notices
}

func (m shareModel) prior(env *environment, recorded members) *priorResource {
	letGo := m.withdrawal(env, nil).Decide(recorded.Used)
	letGo.Warnings = append(letGo.Warnings, m.billsTakenBack(nil, recorded.Payers)...)
	return &priorResource{
		label:        label{family: shareType, region: m.Region.ValueString(), name: m.Name.ValueString()},
		resourceType: shareType, key: m.ARN.ValueString(), id: m.ARN.ValueString(), letGo: letGo,
	}
}

func (r *shareResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if r.environment == nil {
		return
	}
	var (
		plan, state shareModel
		prior       *priorResource
	)
	recorded := recordedMembers(ctx, req.Private, &resp.Diagnostics)
	inPlace := r.planArrangement(ctx, req, resp, nil, []string{"id", "arn"})
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
		prior = state.prior(r.environment, recorded)
	}
	r.planLetGo(ctx, req, resp, shareType, "name", prior)
	if inPlace {
		resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
		withdrawal := state.withdrawal(r.environment, &plan)
		showVerdict(&resp.Diagnostics, withdrawal.DecideInPlace(recorded.Used), howToDestroy)
		warn(&resp.Diagnostics, state.billsTakenBack(&plan, recorded.Payers)...)
		warnOfEndedMembers(withdrawal.Subject, recorded.Ended, plan.Reservations, &resp.Diagnostics)
	}
}

func (r *shareResource) client(ctx context.Context, m shareModel) (sharing.Whole, error) {
	client, err := r.sharing(ctx, m.Region)
	if err != nil {
		return client, err
	}
	return client, checkOwner(m.ARN, client.Reservations.Account)
}

func (r *shareResource) apply(ctx context.Context, before shareModel, plan tfsdk.Plan, state *tfsdk.State,
	private privateState, diags *diag.Diagnostics,
) {
	var (
		model shareModel
		held  sharing.Held
	)
	r.walk.beginApplying()
	diags.Append(plan.Get(ctx, &model)...)
	client, err := r.client(ctx, model)
	if err == nil {
		err = checkWithdrawal(ctx, client.Reservations, before.withdrawal(r.environment, &model), private, diags)
	}
	if err == nil {
		held, err = client.Apply(ctx, before.share(), model.share())
	}
	if !failed(diags, "Could not share the reservations", err) {
		model.observe(r.environment, held)
		diags.Append(state.Set(ctx, model)...)
		state.Raw = keepPlanned(plan.Raw, state.Raw)
		warn(diags, held.Delay)
	}
}

func (r *shareResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.apply(ctx, shareModel{}, req.Plan, &resp.State, resp.Private, &resp.Diagnostics)
}

func (r *shareResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state shareModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	r.apply(ctx, state, req.Plan, &resp.State, resp.Private, &resp.Diagnostics)
}

func (r *shareResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var (
		model shareModel
		held  sharing.Held
	)
	resp.Diagnostics.Append(req.State.Get(ctx, &model)...)
	client, err := r.client(ctx, model)
	if err == nil {
		held, err = client.Read(ctx, model.ARN.ValueString(), textsOf[string](model.Reservations))
	}
	if errors.Is(err, sharing.ErrNotFound) {
		resp.State.RemoveResource(ctx)
	} else if !failed(&resp.Diagnostics, "Could not read the share", err) {
		model.observe(r.environment, held)
		resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
		recorded := members{Used: held.Used, Ended: held.Ended, Payers: held.Payers}
		membersRecord.set(ctx, resp.Private, recorded, &resp.Diagnostics)
		r.walk.note(*model.prior(r.environment, recorded))
	}
}

func (r *shareResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.walk.beginApplying()
	var state shareModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	client, err := r.client(ctx, state)
	if err == nil {
		err = checkWithdrawal(ctx, client.Reservations, state.withdrawal(r.environment, nil), resp.Private, &resp.Diagnostics)
	}
	if err == nil {
		err = client.Shares.Delete(ctx, state.ARN.ValueString())
	}
	failed(&resp.Diagnostics, "Could not delete the share", err)
}

func (*shareResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	importShare(ctx, "arn", req, resp)
}
