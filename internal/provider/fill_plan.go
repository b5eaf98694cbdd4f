package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/fill"
)

// ModifyPlan shows the decision. Like that of the other purchases, it makes no call.
func (r *fillResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	switch {
	case r.environment == nil:
	case req.Plan.Raw.IsNull():
		r.planDestroy(ctx, req, resp)
	case !r.planRegion(ctx, req, resp):
	case req.State.Raw.IsNull():
		r.planCreate(ctx, req, resp)
	default:
		r.planChange(ctx, req, resp)
	}
}

func decideFill(ctx context.Context, question fill.Question) fill.Decision {
	decision := fill.Decide(question)
	decision.Log(ctx, question)
	return decision
}

func (r *fillResource) planDestroy(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	state := decodeFill(ctx, req.State, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	prior := r.prior(ctx, state, req.Private, &resp.Diagnostics)
	successor.remove(ctx, resp.Private, &resp.Diagnostics)
	r.walk.destroying(prior, &resp.Diagnostics)
	showVerdict(&resp.Diagnostics, decideFill(ctx, r.destroyQuestion(state, prior)).Verdict, "")
}

func (r *fillResource) planCreate(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	plan := r.decodePlan(ctx, resp)
	if resp.Diagnostics.HasError() {
		return
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
	question := fill.Question{Want: plan.wanted(req.Config.Raw), Now: r.now(), OwnTags: r.ownTags(plan.Tags)}
	successor.set(ctx, resp.Private, question.Want.Purchase(), &resp.Diagnostics)

	prior, certain := r.walk.predecessor(ctx, req, plan.label(), &resp.Diagnostics)
	if !certain {
		r.walk.creating(plan.label(), fillType, &resp.Diagnostics)
	}
	// A purchase of another kind with this name is at another address, so this does not replace it.
	if prior == nil || prior.fill == nil {
		verdict := decideFill(ctx, question).Verdict
		r.walk.numberRepeats(verdict)
		showVerdict(&resp.Diagnostics, verdict, r.walk.cancelledFooter(plan.label()))
		return
	}
	question.Have, question.Replacing = prior.fill, true
	question.ProtectInUse = prior.protected || r.protects(plan.ProtectInUse)
	question.NameHolder = r.walk.nameHolder(prior.fill.Owner, plan.label())
	// The Delete gets this private state, and holds the apply to the record.
	fillRecord.set(ctx, resp.Private, *prior.fill, &resp.Diagnostics)
	verdict := decideFill(ctx, question).Verdict
	if certain {
		showVerdict(&resp.Diagnostics, verdict, howToDestroy)
	} else {
		showLikelyReplacement(&resp.Diagnostics, verdict, prior)
	}
}

func (r *fillResource) planChange(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	state := decodeFill(ctx, req.State, &resp.Diagnostics)
	configured := decodeFill(ctx, req.Config, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	prior := r.prior(ctx, state, req.Private, &resp.Diagnostics)
	resp.Plan.Raw = keepState(req, resp.Plan.Raw, nil)
	// What has ended stays in its region, so that another AWS_REGION alone never buys it again there.
	if configured.Region.IsNull() && prior.fill.Ending != "" && !configured.AllowReplace.ValueBool() {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("region"), state.Region)...)
	}
	plan := r.decodePlan(ctx, resp)
	r.ignoredTags.warnOfUnwritten(path.Root("tags"), plan.Tags, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	question := r.changeQuestion(plan, prior, req.Config.Raw, resp.Plan.Raw, req.State.Raw)
	question.Refreshed = r.walk.find(prior.key).refreshed
	decision := decideFill(ctx, question)
	for _, argument := range decision.Replace {
		resp.RequiresReplace.Append(path.Root(argument))
	}
	if len(decision.Replace) == 0 {
		plan.planResults(question, decision)
	}
	r.walk.planned(ctx, prior, plan.label(), resp)
	r.walk.numberRepeats(decision.Verdict)
	showVerdict(&resp.Diagnostics, decision.Verdict, howToDestroy)
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
	// Terraform applies only what differs, and a tag of the provider's own is in no attribute.
	// An unknown argument may turn out not to differ, and the final plan may not make a known result unknown.
	mayNotDiffer := resp.Plan.Raw.Equal(req.State.Raw) || len(question.Want.Unknown) > 0
	if len(decision.Effects) > 0 && mayNotDiffer {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("state"), types.StringUnknown())...)
	}
}

// planResults leaves unknown only what AWS's answers can change. That also makes each plan of a short fill an update.
func (m *fillModel) planResults(question fill.Question, decision fill.Decision) {
	want := question.Want.Spec
	left := decision.After(*question.Have)
	m.observeResults(left, want)
	if m.Count.IsUnknown() {
		m.Shortfall = types.Int64Unknown()
	}
	if decision.Ask == 0 && !decision.Undecided {
		return
	}
	m.Held, m.Shortfall = types.Int64Unknown(), types.Int64Unknown()
	if decision.KeepsReservations(question) {
		m.observeReservations(want.InOrder(left.Members), func(fill.Member) types.Int64 { return types.Int64Unknown() })
		return
	}
	m.Reservations, m.ARNs = types.ListUnknown(fillReservationType), types.SetUnknown(types.StringType)
}

// decodePlan also plans tags_all.
func (r *fillResource) decodePlan(ctx context.Context, resp *resource.ModifyPlanResponse) fillModel {
	plan := decodeFill(ctx, resp.Plan, &resp.Diagnostics)
	plan.TagsAll = r.plannedTags(plan.Tags)
	return plan
}

func decodeFill(ctx context.Context, from decoder, diags *diag.Diagnostics) fillModel {
	var model fillModel
	diags.Append(from.Get(ctx, &model)...)
	return model
}

func (m fillModel) wanted(config tftypes.Value) *fill.Wanted {
	return &fill.Wanted{
		Spec: m.spec(), Unknown: unknownArguments(config), AllowReplace: m.AllowReplace.ValueBool(), KeepTrying: m.keepTrying(),
	}
}

func (r *fillResource) prior(ctx context.Context, state fillModel, private privateState, diags *diag.Diagnostics) priorResource {
	record := fillRecord.get(ctx, private, diags)
	if record == nil || record.ID != state.ID.ValueString() {
		record = new(state.recalled())
	}
	known := label{family: purchaseFamily, region: record.Asked.Region, name: record.Asked.Name}
	return priorResource{
		label: known, resourceType: fillType, key: record.ID, id: record.ID,
		protected: r.protects(state.ProtectInUse), fill: record,
	}
}

func (r *fillResource) destroyQuestion(state fillModel, prior priorResource) fill.Question {
	return fill.Question{Have: prior.fill, ProtectInUse: prior.protected, Now: r.now(), OwnTags: r.ownTags(state.Tags)}
}

func (r *fillResource) changeQuestion(plan fillModel, prior priorResource, config, planned, state tftypes.Value) fill.Question {
	want := plan.wanted(config)
	for _, name := range changedAmong(fillFixed, planned, state) {
		want.FixedChanges = append(want.FixedChanges, fixedChange(name, state))
	}
	return fill.Question{
		Want: want, Have: prior.fill, Now: r.now(), OwnTags: r.ownTags(plan.Tags),
		ProtectInUse: prior.protected || r.protects(plan.ProtectInUse),
		NameHolder:   r.walk.nameHolder(prior.fill.Owner, plan.label()),
	}
}
