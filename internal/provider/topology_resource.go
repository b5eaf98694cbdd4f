package provider

import (
	"context"
	"fmt"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/topology"
)

const topologyType = "capacity_topology"

type topologyResource struct{ configuredResource }

type topologyModel struct {
	ID            types.String          `tfsdk:"id"`
	Region        types.String          `tfsdk:"region"`
	SourceID      types.String          `tfsdk:"source_id"`
	Slices        map[string]sliceModel `tfsdk:"slices"`
	AllowExternal types.Bool            `tfsdk:"allow_external_principals"`
	Tags          types.Map             `tfsdk:"tags"`
	TagsAll       types.Map             `tfsdk:"tags_all"`
	InheritTags   types.Bool            `tfsdk:"inherit_tags"`
	ProtectInUse  types.Bool            `tfsdk:"protect_in_use"`
	Remainder     types.Int64           `tfsdk:"remainder"`
	ZoneID        types.String          `tfsdk:"availability_zone_id"`
}

type sliceModel struct {
	Count     types.Int64  `tfsdk:"instance_count"`
	ShareWith types.Set    `tfsdk:"share_with"`
	Tags      types.Map    `tfsdk:"tags"`
	TagsAll   types.Map    `tfsdk:"tags_all"`
	Held      types.Int64  `tfsdk:"held_count"`
	ID        types.String `tfsdk:"id"`
	ARN       types.String `tfsdk:"arn"`
	ShareARN  types.String `tfsdk:"share_arn"`
}

func (*topologyResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = topologyType
}

func (*topologyResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Divides a reservation into named slices, each of which can be shared. It only splits and moves free slots, and never buys or cancels capacity.",
		Attributes: resourceAttributes{
			"source_id": sourceIDAttribute("The `id` of a `capacity_reservation`, or of a `capacity_future_reservation` whose commitment has ended. A source has one topology."),
			"region":    regionAttribute,
			"slices": schema.MapNestedAttribute{
				Required: true, MarkdownDescription: "The slices, by name. They must leave at least one instance in the source.",
				Validators: []validator.Map{mapvalidator.NoNullValues(), mapvalidator.KeysAre(
					stringvalidator.RegexMatches(regexp.MustCompile(`^[\w.-]{1,100}$`), "must be up to 100 letters, digits and any of _ . -"))},
				NestedObject: schema.NestedAttributeObject{Attributes: resourceAttributes{
					"instance_count": schema.Int64Attribute{Required: true, Validators: []validator.Int64{int64validator.Between(1, 1000)}, MarkdownDescription: "Instances."},
					"share_with": schema.SetAttribute{
						Optional: true, ElementType: types.StringType, Validators: validPrincipals, MarkdownDescription: "Account IDs, or ARNs of OUs or the organization, that may use it.",
					},
					"tags": schema.MapAttribute{
						Optional: true, ElementType: types.StringType, Validators: validTags,
						MarkdownDescription: "Tags for this slice and its share. " +
							"They win over the topology's and the source's.",
					},
					"tags_all": schema.MapAttribute{
						Computed: true, ElementType: types.StringType,
						MarkdownDescription: "Its `tags`, over the topology's, over the source's, " +
							"over the provider's `default_tags`.",
					},
					"held_count": computedCount("Instances that it holds. It is below `instance_count` where slots are gone, and the source cannot make up for them."),
					"id":         computedText("The slice's reservation ID. It stays the same when the slice is resized."),
					"arn":        computedText("Its ARN."),
					"share_arn":  computedText("Its resource share, if it has `share_with`."),
				}},
			},
			"allow_external_principals": allowExternalAttribute,
			"tags":                      tagsAttribute,
			"tags_all":                  tagsAllAttribute,
			"inherit_tags": schema.BoolAttribute{
				Optional: true, MarkdownDescription: "Whether the slices take their source's tags. Default true.",
			},
			"protect_in_use":       protectInUseAttribute("shrink, remove or stop sharing a slice"),
			"id":                   computedText("The source's ID."),
			"remainder":            computedCount("Instances left in the source."),
			"availability_zone_id": computedText("Zone ID of the source and its slices. Zone names differ between accounts, and IDs do not."),
		},
	}
}

func (m topologyModel) layout(env *environment) topology.Layout {
	layout := topology.Layout{
		SourceID: m.SourceID.ValueString(), Slices: map[string]topology.Slice{}, AllowExternal: m.AllowExternal.ValueBool(), Tags: stringMap(m.TagsAll),
		Remainder: intOf(m.Remainder), ZoneID: m.ZoneID.ValueString(), Tagging: m.tagging(env),
	}
	for name, s := range m.Slices {
		layout.Slices[name] = topology.Slice{
			Count: intOf(s.Count), Held: intOf(s.Held), ShareWith: textsOf[string](s.ShareWith), SharesUnknown: hasUnknown(s.ShareWith),
			ID: s.ID.ValueString(), ARN: s.ARN.ValueString(), ShareARN: s.ShareARN.ValueString(),
			Tags: stringMap(s.Tags), TagsUnknown: tagsUnknown(s.Tags), AllTags: knownTags(s.TagsAll),
		}
	}
	return layout
}

func (m *topologyModel) observe(layout topology.Layout) {
	before := m.Slices
	m.ID, m.AllowExternal, m.Slices = m.SourceID, types.BoolValue(layout.AllowExternal), map[string]sliceModel{}
	m.Remainder, m.ZoneID = intValue(layout.Remainder), optionalString(layout.ZoneID)
	for name, s := range layout.Slices {
		shareWith := stringSet(s.ShareWith)
		if len(s.ShareWith) == 0 && before[name].ShareWith.IsNull() {
			shareWith = types.SetNull(types.StringType)
		}
		own := types.MapNull(types.StringType)
		if was, existed := before[name]; existed {
			own = was.Tags
		}
		m.Slices[name] = sliceModel{
			Tags: own, TagsAll: nullIfNil(s.AllTags),
			Count: intValue(s.Count), Held: intValue(s.Held), ShareWith: shareWith,
			ID: optionalString(s.ID), ARN: optionalString(s.ARN), ShareARN: optionalString(s.ShareARN),
		}
	}
}

func (r *topologyResource) executor(ctx context.Context, m topologyModel) (topology.Executor, error) {
	clients, err := r.sharing(ctx, m.Region)
	for _, slice := range m.Slices {
		if err == nil {
			err = checkOwner(slice.ARN, clients.Reservations.Account)
		}
	}
	return topology.Executor(clients), err
}

// prior reads a state. Its record is nil if it has none, as release 0.1.0 wrote them.
func (r *topologyResource) prior(ctx context.Context, state topologyModel, private privateState, diags *diag.Diagnostics) priorResource {
	source := state.SourceID.ValueString()
	return priorResource{
		label:        label{family: topologyType, region: state.Region.ValueString(), name: source},
		resourceType: topologyType, key: "the topology of " + source, id: source, protected: r.protects(state.ProtectInUse),
		layout: new(state.layout(r.environment)), record: topologyRecord.get(ctx, private, diags),
	}
}

// apply saves nothing after an error. The tags on the slices say how far it got.
func (r *topologyResource) apply(ctx context.Context, prior priorResource, plan tfsdk.Plan, state *tfsdk.State, private privateState, diags *diag.Diagnostics) {
	r.walk.beginApplying()
	var model topologyModel
	diags.Append(plan.Get(ctx, &model)...)
	executor, err := r.executor(ctx, model)
	if failed(diags, "Could not reach the account", err) {
		return
	}
	outcome, err := executor.Apply(ctx, topology.Question{
		Want: new(model.layout(r.environment)), Have: prior.layout, Record: prior.record,
		ProtectInUse: r.protects(model.ProtectInUse),
	})
	if failed(diags, "Could not reshape "+model.SourceID.ValueString(), err) {
		return
	}
	model.observe(outcome.Layout)
	diags.Append(state.Set(ctx, model)...)
	state.Raw = keepPlanned(plan.Raw, state.Raw)
	topologyRecord.set(ctx, private, outcome.Record, diags)
	warn(diags, outcome.Warnings...)
}

func (r *topologyResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.apply(ctx, priorResource{}, req.Plan, &resp.State, resp.Private, &resp.Diagnostics)
}

func (r *topologyResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state topologyModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	r.apply(ctx, r.prior(ctx, state, req.Private, &resp.Diagnostics), req.Plan, &resp.State, resp.Private, &resp.Diagnostics)
}

func (r *topologyResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var model topologyModel
	resp.Diagnostics.Append(req.State.Get(ctx, &model)...)
	imported := model.SourceID.IsNull()
	if imported {
		model.SourceID = model.ID
	}
	executor, err := r.executor(ctx, model)
	if failed(&resp.Diagnostics, "Could not reach the account", err) {
		return
	}
	// Terraform plans a source before it refreshes what refers to it.
	sourceChange := r.walk.find(model.SourceID.ValueString()).sourceChange
	last := topologyRecord.get(ctx, req.Private, &resp.Diagnostics)
	reading, err := executor.Read(ctx, model.layout(r.environment), last, sourceChange)
	source := reading.Family
	switch {
	case err != nil || !imported:
	case !source.State.Live():
		err = fmt.Errorf("it is %s. Import a topology by the ID of its live source, or remove the topology", source.State)
	case source.HalfMoved():
		err = errUnsettled
	}
	if failed(&resp.Diagnostics, "Could not read the slices of "+model.SourceID.ValueString(), err) {
		return
	}
	model.observe(reading.Layout)
	if imported {
		model.importTags(r.environment, reading)
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
	if reading.Record != nil {
		topologyRecord.set(ctx, resp.Private, *reading.Record, &resp.Diagnostics)
	}
	r.walk.note(r.prior(ctx, model, resp.Private, &resp.Diagnostics))
}

func (r *topologyResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.walk.beginApplying()
	var state topologyModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	executor, err := r.executor(ctx, state)
	if failed(&resp.Diagnostics, "Could not reach the account", err) {
		return
	}
	prior := r.prior(ctx, state, req.Private, &resp.Diagnostics)
	// A busy slice stops the merge whether it is protected or not, by what runs in it now.
	outcome, err := executor.Apply(ctx, topology.Question{Have: prior.layout, Record: prior.record})
	warn(&resp.Diagnostics, outcome.Warnings...)
	failed(&resp.Diagnostics, "Could not move the slots back to "+prior.id, err)
}

// mergeSlices undoes a topology that no state has.
func (e *environment) mergeSlices(ctx context.Context, region types.String, sourceID string) error {
	clients, err := e.sharing(ctx, region)
	if err != nil {
		return err
	}
	_, err = topology.Executor(clients).Apply(ctx, topology.Question{Have: &topology.Layout{SourceID: sourceID}})
	return err
}

func (r *topologyResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.importReservation(ctx, req, resp)
}
