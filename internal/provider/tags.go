package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

var validTags = []validator.Map{
	mapvalidator.KeysAre(stringvalidator.UTF8LengthBetween(1, 128), unreservedTagKey{}),
	mapvalidator.ValueStringsAre(stringvalidator.UTF8LengthAtMost(256)),
	mapvalidator.NoNullValues(),
}

var (
	tagsAttribute = schema.MapAttribute{
		Optional: true, ElementType: types.StringType, Validators: validTags,
		MarkdownDescription: "Tags. Keys that start with `aws:` or `capacity:` are reserved.",
	}
	tagsAllAttribute = schema.MapAttribute{
		Computed: true, ElementType: types.StringType,
		MarkdownDescription: "`tags` over the provider's `default_tags`.",
	}
)

func isReservedTag(key string) bool { return reservation.IsReservedTag(key) }

type unreservedTagKey struct{}

func (unreservedTagKey) Description(context.Context) string {
	return "must not start with aws: or capacity:"
}

func (v unreservedTagKey) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (unreservedTagKey) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if isReservedTag(req.ConfigValue.ValueString()) {
		resp.Diagnostics.AddAttributeError(req.Path, "Reserved tag",
			"Keys that start with aws: belong to AWS, and the provider finds its purchases by those that start with capacity:. Choose another key.")
	}
}

// plannedTags gives tags_all, which never has an ignored tag.
func (e *environment) plannedTags(own types.Map) types.Map {
	if own.IsUnknown() || e.defaultTags.IsUnknown() || e.ignoredTags.unknown {
		return types.MapUnknown(types.StringType)
	}
	all := e.defaultTags.Elements()
	maps.Copy(all, own.Elements())
	maps.DeleteFunc(all, func(key string, _ attr.Value) bool { return e.ignoredTags.has(key) })
	return types.MapValueMust(types.StringType, all)
}

// observedTags sorts what AWS shows into tags and tags_all. A default tag counts as the resource's own only if it was before.
func (e *environment) observedTags(remote map[string]string, before types.Map) (own, all types.Map) {
	ownTags, allTags := map[string]attr.Value{}, map[string]attr.Value{}
	defaults, wasOwn := e.defaultTags.Elements(), before.Elements()
	for key, value := range remote {
		if isReservedTag(key) || e.ignoredTags.has(key) {
			continue
		}
		configured := defaults[key] != nil || wasOwn[key] != nil
		if e.ignoredTags.unknown && !configured {
			// It may turn out to be ignored.
			continue
		}
		allTags[key] = types.StringValue(value)
		if defaults[key] == nil || wasOwn[key] != nil {
			ownTags[key] = allTags[key]
		}
	}
	// An ignored tag that is also configured keeps its configured value, so that it never shows as drift.
	for key, value := range wasOwn {
		if e.ignoredTags.has(key) {
			ownTags[key] = value
		}
	}
	own = types.MapValueMust(types.StringType, ownTags)
	if len(ownTags) == 0 && before.IsNull() {
		own = types.MapNull(types.StringType)
	}
	return own, types.MapValueMust(types.StringType, allTags)
}

// ownTags picks out of what AWS shows the tags that a resource with these configured tags manages.
func (e *environment) ownTags(configured types.Map) func(map[string]string) map[string]string {
	return func(remote map[string]string) map[string]string {
		_, all := e.observedTags(remote, configured)
		return stringMap(all)
	}
}

// stringMap reads a map of strings that is known.
func stringMap(value types.Map) map[string]string {
	plain := map[string]string{}
	for key, element := range value.Elements() {
		if text, ok := element.(types.String); ok {
			plain[key] = text.ValueString()
		}
	}
	return plain
}
