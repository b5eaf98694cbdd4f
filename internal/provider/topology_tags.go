package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/topology"
)

// sourceResource is a purchase that a topology can divide.
type sourceResource[M any, P purchase[M]] struct{ *purchaseResource[M, P] }

func asSource[M any, P purchase[M]](bought *purchaseResource[M, P]) resource.Resource {
	return sourceResource[M, P]{bought}
}

// ModifyPlan also tells the topology of a change of tags, so that the slices follow in the same apply.
func (r sourceResource[M, P]) ModifyPlan(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	r.purchaseResource.ModifyPlan(ctx, req, resp)
	inPlace := !req.State.Raw.IsNull() && !req.Plan.Raw.IsNull() && len(resp.RequiresReplace) == 0
	if r.environment == nil || !inPlace || resp.Diagnostics.HasError() {
		return
	}
	var (
		id            types.String
		before, after types.Map
	)
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("id"), &id)...)
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("tags_all"), &before)...)
	resp.Diagnostics.Append(resp.Plan.GetAttribute(ctx, path.Root("tags_all"), &after)...)
	if after.Equal(before) {
		return
	}
	source := r.walk.find(id.ValueString())
	source.sourceChange.Tags = &topology.TagChange{To: stringMap(after), Unknown: tagsUnknown(after)}
	r.walk.note(source)
}

func tagsUnknown(tags types.Map) bool {
	return tags.IsUnknown() || slices.ContainsFunc(slices.Collect(maps.Values(tags.Elements())), attr.Value.IsUnknown)
}

// knownTags is nil for tags that are null or not known.
func knownTags(tags types.Map) map[string]string {
	if tags.IsNull() || tagsUnknown(tags) {
		return nil
	}
	return stringMap(tags)
}

// nullIfNil is the reverse of knownTags.
func nullIfNil(tags map[string]string) types.Map {
	if tags == nil {
		return types.MapNull(types.StringType)
	}
	return stringMapValue(tags)
}

// nullIfEmpty is how a configuration has no tags.
func nullIfEmpty(tags map[string]string) types.Map {
	if len(tags) == 0 {
		return types.MapNull(types.StringType)
	}
	return stringMapValue(tags)
}

func (m topologyModel) tagging(env *environment) topology.Tagging {
	return topology.Tagging{
		Own:        stringMap(m.Tags),
		SkipSource: m.InheritTags.Equal(types.BoolValue(false)),
		Ignored:    env.ignoredTags.has,
		Unknown:    tagsUnknown(m.TagsAll) || m.InheritTags.IsUnknown(),
	}
}

// importTags fills in the tags that would give the slices what they have.
func (m *topologyModel) importTags(env *environment, reading topology.Reading) {
	layout := reading.Imported(stringMap(env.defaultTags))
	m.Tags = nullIfEmpty(layout.Tagging.Own)
	m.TagsAll = stringMapValue(stringMap(env.plannedTags(m.Tags)))
	for name, slice := range m.Slices {
		slice.Tags = nullIfEmpty(layout.Slices[name].Tags)
		slice.TagsAll = stringMapValue(layout.Slices[name].AllTags)
		m.Slices[name] = slice
	}
}
