package provider

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/group"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const groupType = "capacity_group"

type groupResource struct{ configuredResource }

type groupModel struct {
	ID           types.String `tfsdk:"id"`
	ARN          types.String `tfsdk:"arn"`
	Region       types.String `tfsdk:"region"`
	Name         types.String `tfsdk:"name"`
	Description  types.String `tfsdk:"description"`
	Reservations types.Set    `tfsdk:"reservation_arns"`
	Tags         types.Map    `tfsdk:"tags"`
	TagsAll      types.Map    `tfsdk:"tags_all"`
	ProtectInUse types.Bool   `tfsdk:"protect_in_use"`
	Members      types.Set    `tfsdk:"member_arns"`
	Pending      types.Set    `tfsdk:"pending_arns"`
	Ended        types.Set    `tfsdk:"ended_arns"`
}

func (*groupResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = groupType
}

func (*groupResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	matching := func(pattern, message string) []validator.String {
		return []validator.String{stringvalidator.RegexMatches(regexp.MustCompile(pattern), message)}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A group of reservations, owned or shared in, that a launch template can target as one. Each account makes its own.",
		Attributes: resourceAttributes{
			"name": schema.StringAttribute{
				Required: true, Validators: matching(`^[\w.-]{1,300}$`, "must be up to 300 letters, digits and any of _ . -"),
				MarkdownDescription: "Name, unique in the account and region. It may not start with `aws`. Changing it replaces the group.",
			},
			"description": schema.StringAttribute{
				Optional: true, Validators: matching(`^[\w\s.-]{1,1000}$`, "must be letters, digits, spaces and any of _ . - (no commas or colons)"), MarkdownDescription: "Description.",
			},
			"region": regionAttribute,
			"reservation_arns": schema.SetAttribute{
				Required: true, ElementType: types.StringType, Validators: validReservationARNs,
				MarkdownDescription: "The members wanted. Only active reservations can join; the others wait in `pending_arns`, and a later apply adds them.",
			},
			"tags":           tagsAttribute,
			"tags_all":       tagsAllAttribute,
			"protect_in_use": protectInUseAttribute("take a reservation out of the group"),
			"id":             computedText("The group's name."),
			"arn":            computedText("The ARN to target, as `capacity_reservation_resource_group_arn`."),
			"member_arns":    computedSet("Live reservations that are in the group."),
			"pending_arns":   computedSet("Those wanted that are not active yet, or that this account cannot see."),
			"ended_arns":     computedSet("Those wanted that have ended. They make no diff."),
		},
	}
}

func (m groupModel) group() group.Group {
	return group.Group{ARN: m.ARN.ValueString(), Name: m.Name.ValueString(), Description: m.Description.ValueString(), Tags: stringMap(m.TagsAll)}
}

func (m *groupModel) observe(membership group.Membership) {
	m.ID, m.Members, m.Pending, m.Ended = m.Name, stringSet(membership.Members), stringSet(membership.Pending), stringSet(membership.Ended)
}

// withdrawal is the members that a plan takes out. A nil plan is a destroy.
func (m groupModel) withdrawal(env *environment, plan *groupModel) reservation.Withdrawal {
	withdrawal := reservation.Withdrawal{
		Subject: fmt.Sprintf("The group %q", m.Name.ValueString()), ARNs: textsOf[string](m.Members),
		Consequence:  "Those that target the group run on, and hold no reservation unless another member has room.",
		ProtectInUse: env.protects(m.ProtectInUse),
	}
	if plan != nil {
		withdrawal.ARNs, withdrawal.MaybeARNs = leaving(m.Members, plan.Reservations)
		withdrawal.ProtectInUse = env.protects(plan.ProtectInUse)
	}
	return withdrawal
}

func (m groupModel) prior(env *environment, used reservation.Usage) *priorResource {
	return &priorResource{
		label:        label{family: groupType, region: m.Region.ValueString(), name: m.Name.ValueString()},
		resourceType: groupType, key: m.ARN.ValueString(), id: m.Name.ValueString(), letGo: m.withdrawal(env, nil).Decide(used),
	}
}

func (r *groupResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if r.environment == nil {
		return
	}
	var (
		plan, state groupModel
		prior       *priorResource
	)
	recorded := recordedMembers(ctx, req.Private, &resp.Diagnostics)
	inPlace := r.planArrangement(ctx, req, resp, []string{"name"}, []string{"id", "arn"})
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
		prior = state.prior(r.environment, recorded.Used)
	}
	r.planLetGo(ctx, req, resp, groupType, "name", prior)
	if inPlace {
		resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
		withdrawal := state.withdrawal(r.environment, &plan)
		showVerdict(&resp.Diagnostics, withdrawal.DecideInPlace(recorded.Used), howToDestroy)
		warnOfEndedMembers(withdrawal.Subject, textsOf[string](state.Ended), plan.Reservations, &resp.Diagnostics)
	}
}

// checkWithdrawal holds a group against what runs now.
func (r *groupResource) checkWithdrawal(ctx context.Context, state groupModel, plan *groupModel,
	private privateState, diags *diag.Diagnostics,
) error {
	client, err := r.reservations(ctx, state.Region.ValueString())
	if err != nil {
		return err
	}
	return checkWithdrawal(ctx, client, state.withdrawal(r.environment, plan), private, diags)
}

func (r *groupResource) client(ctx context.Context, m groupModel) (*group.Client, error) {
	reservations, err := r.reservations(ctx, m.Region.ValueString())
	if err != nil {
		return nil, err
	}
	cfg, err := r.config(ctx, awsconfig.ResourceGroups, m.Region.ValueString())
	return group.New(cfg, reservations, r.clock), errors.Join(err, checkOwner(m.ARN, reservations.Account))
}

// sync saves the state even when some members fail, since the group exists.
func (r *groupResource) sync(ctx context.Context, client *group.Client, model groupModel, known []string, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics) {
	membership, err := client.Sync(ctx, model.Name.ValueString(), known, textsOf[string](model.Reservations))
	model.observe(membership)
	diags.Append(state.Set(ctx, model)...)
	state.Raw = keepPlanned(plan.Raw, state.Raw)
	if !failed(diags, "Could not change the group's members", err) && len(membership.Pending) > 0 {
		diags.AddAttributeWarning(path.Root("reservation_arns"), "Some reservations have not joined yet: "+model.Name.String(),
			"These are not active yet, or not shared with this account. Apply again once they are:\n\n"+strings.Join(membership.Pending, "\n"))
	}
}

func (r *groupResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.walk.beginApplying()
	var (
		model    groupModel
		groupARN string
	)
	resp.Diagnostics.Append(req.Plan.Get(ctx, &model)...)
	client, err := r.client(ctx, model)
	if err == nil {
		groupARN, err = client.Create(ctx, model.group())
	}
	if model.ARN = types.StringValue(groupARN); !failed(&resp.Diagnostics, "Could not create the group", err) {
		r.sync(ctx, client, model, nil, req.Plan, &resp.State, &resp.Diagnostics)
	}
}

func (r *groupResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.walk.beginApplying()
	var model, state groupModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &model)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	client, err := r.client(ctx, state)
	if err == nil {
		err = r.checkWithdrawal(ctx, state, &model, resp.Private, &resp.Diagnostics)
	}
	if err == nil {
		err = updateGroup(ctx, client, state.group(), model.group())
	}
	if !failed(&resp.Diagnostics, "Could not change the group", err) {
		r.sync(ctx, client, model, textsOf[string](state.Reservations), req.Plan, &resp.State, &resp.Diagnostics)
	}
}

// updateGroup also puts the name tag on a group that was imported, so that capacity adopt knows it for managed.
func updateGroup(ctx context.Context, client *group.Client, have, want group.Group) error {
	found, err := client.Get(ctx, have.Name)
	if err != nil {
		return err
	}
	isMarked := found.Tags[reservation.TagAttempt] != "" || found.Tags[reservation.TagName] != ""
	set, _ := reservation.TagChanges(found.Tags, want.Tags)
	hasRoom := len(found.Tags)+len(set) < reservation.MaxTags
	if !isMarked && hasRoom {
		want.Tags[reservation.TagName] = want.Name
	}
	have.TagSpellings = found.TagSpellings
	return client.Update(ctx, have, want)
}

func (r *groupResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var model groupModel
	resp.Diagnostics.Append(req.State.Get(ctx, &model)...)
	used, err := r.refresh(ctx, &model)
	if errors.Is(err, group.ErrNotFound) {
		resp.State.RemoveResource(ctx)
	} else if !failed(&resp.Diagnostics, "Could not read the group", err) {
		resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
		membersRecord.set(ctx, resp.Private, members{Used: used}, &resp.Diagnostics)
		r.walk.note(*model.prior(r.environment, used))
	}
}

func (r *groupResource) refresh(ctx context.Context, m *groupModel) (reservation.Usage, error) {
	client, err := r.client(ctx, *m)
	if err == nil && m.ARN.IsNull() {
		err = client.CheckKind(ctx, m.Name.ValueString())
	}
	if err != nil {
		return nil, err
	}
	found, err := client.Get(ctx, m.Name.ValueString())
	if err != nil {
		return nil, err
	}
	membership, err := client.Compare(ctx, found.Name, textsOf[string](m.Reservations))
	m.ARN, m.Description, m.Reservations = types.StringValue(found.ARN), optionalString(found.Description), stringSet(membership.Settled())
	m.Tags, m.TagsAll = r.observedTags(found.Tags, m.Tags)
	m.observe(membership)
	return membership.Used, err
}

func (r *groupResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.walk.beginApplying()
	var state groupModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	client, err := r.client(ctx, state)
	if err == nil {
		err = r.checkWithdrawal(ctx, state, nil, resp.Private, &resp.Diagnostics)
	}
	if err == nil {
		err = client.Delete(ctx, state.Name.ValueString())
	}
	failed(&resp.Diagnostics, "Could not delete the group", err)
}

// ImportState takes NAME, NAME@REGION or an ARN.
func (r *groupResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	name, region, _ := strings.Cut(strings.TrimSpace(req.ID), "@")
	if parsed, err := arn.Parse(name); err == nil {
		name, _, _ = strings.Cut(strings.TrimPrefix(parsed.Resource, "group/"), "/")
		region = parsed.Region
	}
	if region, err := r.regionOr(ctx, region); !failed(&resp.Diagnostics, "Could not import", err) {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("name"), name)...)
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("region"), region)...)
	}
}
