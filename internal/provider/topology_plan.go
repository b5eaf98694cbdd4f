package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/topology"
)

// ModifyPlan shows the decision. It makes no call: it goes by what the refresh recorded.
func (r *topologyResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if r.environment == nil {
		return
	}
	inPlace := r.planArrangement(ctx, req, resp, []string{"source_id"}, []string{"id", "availability_zone_id"})
	var state topologyModel
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	}
	prior := r.prior(ctx, state, req.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	if req.Plan.Raw.IsNull() {
		r.walk.destroying(prior, &resp.Diagnostics)
		question := topology.Question{Have: prior.layout, Record: prior.record, ProtectInUse: prior.protected}
		r.showDecision(ctx, resp, question, prior.id, "")
		return
	}
	plan, countsUnknown := plannedTopology(ctx, resp)
	for name, slice := range plan.Slices {
		r.ignoredTags.warnOfUnwritten(path.Root("slices").AtMapKey(name).AtName("tags"), slice.Tags, &resp.Diagnostics)
	}
	question := topology.Question{
		Want: new(plan.layout(r.environment)), CountsUnknown: countsUnknown,
		ProtectInUse: r.protects(plan.ProtectInUse),
	}
	if req.State.Raw.IsNull() {
		r.planCreate(ctx, req, resp, question)
		return
	}
	r.walk.planned(ctx, prior, plannedLabel(topologyType, "source_id", resp.Plan), resp)
	question.Have, question.Record, question.Replacing = prior.layout, prior.record, !inPlace
	question.SourceResizes = r.walk.find(prior.id).sourceChange.Resizes()
	question.SourceTags = r.walk.find(prior.id).sourceChange.Tags
	decision := r.showDecision(ctx, resp, question, prior.id, howToDestroy)
	if inPlace && (decision.Needed || !resp.Plan.Raw.Equal(req.State.Raw)) {
		planTopologyResults(ctx, resp, plan, state, prior.record, decision)
	}
}

// showDecision decides, and puts that in the plan. The footer goes after each refusal.
func (r *topologyResource) showDecision(ctx context.Context, resp *resource.ModifyPlanResponse,
	question topology.Question, sourceID, footer string,
) topology.Decision {
	decision := topology.Decide(question)
	decision.Log(ctx, sourceID)
	showVerdict(&resp.Diagnostics, decision.Verdict, footer)
	if decision.MovesSlots {
		r.walk.reshaping(sourceID, &resp.Diagnostics)
	}
	if question.Replacing {
		r.walk.reshaping(question.Want.SourceID, &resp.Diagnostics)
	}
	return decision
}

// plannedTopology reads a plan, leaving out the slices that are not known at all.
func plannedTopology(ctx context.Context, resp *resource.ModifyPlanResponse) (plan topologyModel, countsUnknown bool) {
	var planned types.Map
	resp.Diagnostics.Append(resp.Plan.GetAttribute(ctx, path.Root("slices"), &planned)...)
	countsUnknown = planned.IsUnknown()
	for _, element := range planned.Elements() {
		countsUnknown = countsUnknown || element.IsUnknown()
	}
	known := resp.Plan
	if countsUnknown {
		elements := map[string]attr.Value{}
		for name, element := range planned.Elements() {
			if !element.IsUnknown() {
				elements[name] = element
			}
		}
		resp.Diagnostics.Append(known.SetAttribute(ctx, path.Root("slices"), types.MapValueMust(planned.ElementType(ctx), elements))...)
	}
	resp.Diagnostics.Append(known.Get(ctx, &plan)...)
	for _, slice := range plan.Slices {
		countsUnknown = countsUnknown || slice.Count.IsUnknown()
	}
	return plan, countsUnknown
}

func (r *topologyResource) planCreate(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, question topology.Question) {
	of := plannedLabel(topologyType, "source_id", resp.Plan)
	old, certain := r.walk.predecessor(ctx, req, of, &resp.Diagnostics)
	if !certain {
		r.walk.creating(of, topologyType, &resp.Diagnostics)
	}
	if old != nil {
		question.Have, question.Record, question.Replacing = old.layout, old.record, true
		r.showDecision(ctx, resp, question, old.id, howToDestroy)
		return
	}
	if source := r.walk.find(of.name); source.holding != nil {
		question.Record = topology.RecordOfSource(source.holding.Seen, source.sourceChange)
	}
	r.showDecision(ctx, resp, question, of.name, "")
}

// planTopologyResults keeps the IDs of slices that stay, so that what refers to them shows no change.
func planTopologyResults(ctx context.Context, resp *resource.ModifyPlanResponse, plan, state topologyModel, record *topology.Record, decision topology.Decision) {
	set := func(at path.Path, value attr.Value) {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, at, value)...)
	}
	set(path.Root("remainder"), types.Int64Unknown())
	for name, slice := range plan.Slices {
		was, existed := state.Slices[name]
		count, countKnown := decision.Counts[name], decision.Counts != nil
		ended := record != nil && record.Slices[name].ID == ""
		madeAnew := !existed || ended && (count > 0 || !countKnown)

		held, id, arn, shareARN := intValue(count), was.ID, was.ARN, was.ShareARN
		if !countKnown {
			held = types.Int64Unknown()
		}
		if madeAnew {
			id, arn = types.StringUnknown(), types.StringUnknown()
		}
		switch {
		case !slice.ShareWith.IsUnknown() && len(slice.ShareWith.Elements()) == 0:
			shareARN = types.StringNull()
		case slice.ShareWith.IsUnknown(), madeAnew, ended, was.ShareARN.IsNull():
			shareARN = types.StringUnknown()
		}
		tags, tagsKnown := decision.Tags[name]
		allTags := stringMapValue(tags)
		switch {
		case ended && !madeAnew:
			allTags = was.TagsAll
		case !tagsKnown:
			allTags = types.MapUnknown(types.StringType)
		}
		at := path.Root("slices").AtMapKey(name)
		set(at.AtName("held_count"), held)
		set(at.AtName("tags_all"), allTags)
		set(at.AtName("id"), id)
		set(at.AtName("arn"), arn)
		set(at.AtName("share_arn"), shareARN)
	}
}
