package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/fill"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const fillType = "capacity_fill"

var (
	_ resource.ResourceWithModifyPlan  = (*fillResource)(nil)
	_ resource.ResourceWithImportState = (*fillResource)(nil)
)

type fillResource struct{ configuredResource }

func (*fillResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = fillType
}

func (*fillResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A target count, reached with whatever capacity AWS has in several zones and types. " +
			"It keeps what it gets, and each later apply asks for the rest. " +
			"What it holds is billed at the On-Demand rate, used or not. See [Get scarce capacity](../guides/fill.md).",
		Attributes: fillAttributes,
	}
}

func (r *fillResource) client(ctx context.Context, m fillModel, diags *diag.Diagnostics) *fill.Client {
	reservations := r.ownersClient(ctx, m.ID, m.OwnerID, m.Region, diags)
	if reservations == nil {
		return nil
	}
	return fill.New(reservations, r.clock)
}

func (r *fillResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.walk.beginApplying()
	plan := decodeFill(ctx, req.Plan, &resp.Diagnostics)
	client := r.client(ctx, plan, &resp.Diagnostics)
	if client == nil {
		return
	}
	outcome, err := client.Create(ctx, fill.Question{Want: plan.wanted(req.Config.Raw), Now: r.now()})
	err = reservation.WithNote(err, r.walk.cancelledFor(plan.label()))
	if failed(&resp.Diagnostics, "Could not buy the capacity", err) {
		return
	}
	fillRecord.set(ctx, resp.Private, outcome.Record, &resp.Diagnostics)
	saveFill(ctx, plan, outcome, req.Plan, &resp.State, &resp.Diagnostics)
}

// saveFill takes from an outcome only the results that the plan left unknown.
func saveFill(ctx context.Context, m fillModel, outcome fill.Outcome, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics) {
	m.observeResults(outcome.Record, outcome.Record.Asked)
	diags.Append(state.Set(ctx, m)...)
	state.Raw = keepPlanned(plan.Raw, state.Raw)
	warn(diags, outcome.Warnings...)
}

// Read never removes a fill from the state, since the next apply would then buy it again.
func (r *fillResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	model := decodeFill(ctx, req.State, &resp.Diagnostics)
	client := r.client(ctx, model, &resp.Diagnostics)
	if client == nil {
		return
	}
	record, err := r.refresh(ctx, client, model, req.Private, &resp.Diagnostics)
	if failed(&resp.Diagnostics, "Could not read "+model.ID.ValueString(), err) {
		return
	}
	model.observeArguments(r.environment, record)
	model.observeResults(record, record.Asked)
	resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
	fillRecord.set(ctx, resp.Private, record, &resp.Diagnostics)
	prior := r.prior(ctx, model, resp.Private, &resp.Diagnostics)
	prior.refreshed = true
	r.walk.note(prior)
}

func (r *fillResource) refresh(
	ctx context.Context, client *fill.Client, model fillModel, private privateState, diags *diag.Diagnostics,
) (fill.Record, error) {
	// An import has put only the ID and the region in the state.
	if model.State.IsNull() {
		return client.Import(ctx, model.ID.ValueString(), r.ownTags(model.Tags))
	}
	record, listing, err := client.Refresh(ctx, *r.prior(ctx, model, private, diags).fill)
	if err == nil {
		r.walk.noteListing(listing)
	}
	return record, err
}

func (r *fillResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.walk.beginApplying()
	plan, state := decodeFill(ctx, req.Plan, &resp.Diagnostics), decodeFill(ctx, req.State, &resp.Diagnostics)
	client := r.client(ctx, state, &resp.Diagnostics)
	if client == nil {
		return
	}
	prior := r.prior(ctx, state, req.Private, &resp.Diagnostics)
	outcome, err := client.Update(ctx, r.changeQuestion(plan, prior, req.Config.Raw, req.Plan.Raw, req.State.Raw))
	fillRecord.set(ctx, resp.Private, outcome.Record, &resp.Diagnostics)
	if failed(&resp.Diagnostics, "Could not change "+prior.id, err) {
		return
	}
	saveFill(ctx, plan, outcome, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r *fillResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.walk.beginApplying()
	next := successor.get(ctx, req.Private, &resp.Diagnostics)
	// Terraform stores the private state of a Delete that fails, and the next one may have no successor.
	successor.remove(ctx, resp.Private, &resp.Diagnostics)
	state := decodeFill(ctx, req.State, &resp.Diagnostics)
	client := r.client(ctx, state, &resp.Diagnostics)
	if client == nil {
		return
	}
	prior := r.prior(ctx, state, req.Private, &resp.Diagnostics)
	outcome, err := client.LetGo(ctx, r.destroyQuestion(state, prior), next)
	fillRecord.set(ctx, resp.Private, outcome.Record, &resp.Diagnostics)
	warn(&resp.Diagnostics, outcome.Warnings...)
	failed(&resp.Diagnostics, "Could not end "+prior.id, err)
	if err == nil && prior.fill.Held() > 0 && next != nil {
		r.walk.noteCancelled(prior.id, *next)
	}
}

// ImportState takes a fill's ID or name, or the ID of one of its reservations, each with an optional @REGION.
func (r *fillResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	text, region := cutRegion(strings.TrimSpace(req.ID))
	client, err := r.reservationsIn(ctx, region)
	if failed(&resp.Diagnostics, "Could not import", err) {
		return
	}
	listing, err := client.Recent(ctx)
	if failed(&resp.Diagnostics, "Could not import", err) {
		return
	}
	id, err := fill.Find(listing, client.Account, text)
	if failed(&resp.Diagnostics, "Could not import", err) {
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), id)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("region"), client.Region)...)
}

// cutRegion leaves alone an @ that no region follows, since a name may have one.
func cutRegion(text string) (rest, region string) {
	at := strings.LastIndex(text, "@")
	if at < 0 || regionOfZone.FindString(text[at+1:]) != text[at+1:] {
		return text, ""
	}
	return text[:at], text[at+1:]
}
