package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/topology"
)

// ModifyPlan shows the decision. It makes no call: it goes by what the refresh recorded,
// so that it decides the same when Terraform runs it again at apply.
func (r *purchaseResource[M, P]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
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

func decidePurchase(ctx context.Context, question reservation.Question) reservation.Decision {
	decision := reservation.Decide(question)
	decision.Log(ctx, question)
	return decision
}

func (r *purchaseResource[M, P]) planDestroy(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	state := r.decode(ctx, req.State, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	prior := r.prior(ctx, state, req.Private, &resp.Diagnostics)
	successor.remove(ctx, resp.Private, &resp.Diagnostics)
	r.walk.destroying(prior, &resp.Diagnostics)
	question := reservation.Question{Kind: r.kind, Have: prior.holding, ProtectInUse: prior.protected, Now: r.now()}
	showVerdict(&resp.Diagnostics, decidePurchase(ctx, question).Verdict, "")
}

func (r *purchaseResource[M, P]) planCreate(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	plan := r.decodePlan(ctx, resp)
	refuseAlternatives(req.Config.Raw, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	plan.planCreate(req.Config.Raw)
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
	m := plan.common()
	question := reservation.Question{Kind: r.kind, Want: wanted(plan, req.Config.Raw), Now: r.now()}
	successor.set(ctx, resp.Private, question.Want.Purchase, &resp.Diagnostics)

	prior, certain := r.walk.predecessor(ctx, req, m.label(), &resp.Diagnostics)
	if !certain {
		r.walk.creating(m.label(), resourceTypes[r.kind], &resp.Diagnostics)
	}
	// A fill with this name is at another address, so this does not replace it.
	if prior == nil || prior.fill != nil {
		verdict := decidePurchase(ctx, question).Verdict
		r.walk.numberRepeats(verdict)
		showVerdict(&resp.Diagnostics, verdict, r.walk.cancelledFooter(m.label()))
		return
	}
	question.Have, question.Replacing = prior.holding, true
	question.ProtectInUse = prior.protected || r.protects(m.ProtectInUse)
	question.NameHolder = r.walk.nameHolder(prior.holding.Seen.Owner, m.label())
	// The Delete gets this private state, and holds the apply to the record.
	purchaseRecord.set(ctx, resp.Private, prior.holding.Record, &resp.Diagnostics)
	verdict := decidePurchase(ctx, question).Verdict
	if certain {
		showVerdict(&resp.Diagnostics, verdict, howToDestroyPurchase(prior.holding))
	} else {
		showLikelyReplacement(&resp.Diagnostics, verdict, prior)
	}
}

func (r *purchaseResource[M, P]) planChange(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	state := r.decode(ctx, req.State, &resp.Diagnostics)
	configured := r.decode(ctx, req.Config, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	resp.Plan.Raw = keepState(req, resp.Plan.Raw, r.purchaseOnly)
	// What has ended stays in its region, so that another AWS_REGION alone never buys it again there.
	regionIsInherited := attributes(req.Config.Raw)["region"].IsNull()
	if regionIsInherited && !state.common().state().Live() && !configured.common().AllowReplace.ValueBool() {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("region"), state.common().Region)...)
	}
	plan := r.decodePlan(ctx, resp)
	r.ignoredTags.warnOfUnwritten(path.Root("tags"), plan.common().Tags, &resp.Diagnostics)
	prior := r.prior(ctx, state, req.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	question := r.changeQuestion(plan, prior, req.Config.Raw, resp.Plan.Raw, req.State.Raw)
	// A replacement is bought as configured, with none of the values that were kept from the state.
	configured.common().Region, configured.common().TagsAll = plan.common().Region, plan.common().TagsAll
	question.Want.Purchase = wanted(configured, req.Config.Raw).Purchase
	question.Refreshed = r.walk.find(prior.key).refreshed
	decision := decidePurchase(ctx, question)
	for _, argument := range decision.Replace {
		resp.RequiresReplace.Append(path.Root(argument))
	}
	if len(decision.Replace) == 0 {
		countChange := planCounts(plan.common(), decision, prior.holding.Seen)
		prior.sourceChange = withEndChange(countChange, question, decision)
		plan.planResults(state, decision)
	}
	r.walk.planned(ctx, prior, plan.common().label(), resp)
	r.walk.numberRepeats(decision.Verdict)
	showVerdict(&resp.Diagnostics, decision.Verdict, howToDestroyPurchase(prior.holding))
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
	if decision.Effects.Has(reservation.Rename) && plan.common().Name.Equal(state.common().Name) {
		planSuggestedName(ctx, req, resp, prior.id, plan.common().Name)
	}
}

// planCounts plans held_count and available_count, and returns the change for a topology to go by.
func planCounts(plan *purchaseModel, decision reservation.Decision, seen reservation.Standing) topology.SourceChange {
	resize, resizes := decision.Effects.Find(reservation.Resize)
	switch {
	case !seen.State.Live() || seen.Kind == reservation.Block:
	case plan.Count.IsUnknown():
		plan.Held, plan.Available = types.Int64Unknown(), types.Int64Unknown()
		return topology.SourceChange{Unknown: true}
	case resizes && !seen.Undelivered():
		plan.Held, plan.Available = intValue(resize.To), types.Int64Unknown()
		return topology.SourceChange{By: resize.To - resize.From}
	case seen.StraySlice != "", decision.Effects.Has(reservation.Recount):
		// Terraform applies only what differs, and the state's end or count may already be the one configured.
		plan.Available = types.Int64Unknown()
	}
	return topology.SourceChange{}
}

// withEndChange adds what a topology needs in order to give the source's end to a slice that the source cannot find.
func withEndChange(
	change topology.SourceChange, question reservation.Question, decision reservation.Decision,
) topology.SourceChange {
	change.EndUnknown = slices.Contains(question.Want.Unknown, "end_date")
	change.ProtectInUse = question.ProtectInUse
	if decision.Effects.Has(reservation.SetEnd) {
		change.MovesEnd = true
		change.End = question.Want.End
	}
	return change
}

// decodePlan also plans tags_all.
func (r *purchaseResource[M, P]) decodePlan(ctx context.Context, resp *resource.ModifyPlanResponse) P {
	plan := r.decode(ctx, resp.Plan, &resp.Diagnostics)
	plan.common().TagsAll = r.plannedTags(plan.common().Tags)
	return plan
}
