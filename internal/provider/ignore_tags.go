package provider

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// An empty prefix would match every tag.
var noEmptyText = []validator.Set{
	setvalidator.NoNullValues(),
	setvalidator.ValueStringsAre(stringvalidator.LengthAtLeast(1)),
}

var ignoreTagsBlock = schema.SingleNestedBlock{
	MarkdownDescription: "Tags that other tools manage. They are never written or removed, and are not drift.",
	Attributes: map[string]schema.Attribute{
		"keys": schema.SetAttribute{
			Optional: true, ElementType: types.StringType, Validators: noEmptyText,
			MarkdownDescription: "Whole keys to ignore.",
		},
		"key_prefixes": schema.SetAttribute{
			Optional: true, ElementType: types.StringType, Validators: noEmptyText,
			MarkdownDescription: "Beginnings of keys to ignore.",
		},
	},
}

type ignoreTagsModel struct {
	Keys        types.Set `tfsdk:"keys"`
	KeyPrefixes types.Set `tfsdk:"key_prefixes"`
}

// ignoredTags are the tags that belong to other tools. The zero value ignores none.
type ignoredTags struct {
	keys     []string
	prefixes []string
	// unknown says that more keys or prefixes may be known at apply.
	unknown bool
}

func (m *ignoreTagsModel) ignored() ignoredTags {
	if m == nil {
		return ignoredTags{}
	}
	return ignoredTags{
		keys:     textsOf[string](m.Keys),
		prefixes: textsOf[string](m.KeyPrefixes),
		unknown:  hasUnknown(m.Keys) || hasUnknown(m.KeyPrefixes),
	}
}

func hasUnknown(set types.Set) bool {
	return set.IsUnknown() || slices.ContainsFunc(set.Elements(), attr.Value.IsUnknown)
}

// has is false for the provider's own tags whatever is configured, since purchases are found by them.
func (i ignoredTags) has(key string) bool {
	if isReservedTag(key) {
		return false
	}
	startsKey := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
	return slices.Contains(i.keys, key) || slices.ContainsFunc(i.prefixes, startsKey)
}

// warnOfUnwritten names the tags that are both configured and ignored.
func (i ignoredTags) warnOfUnwritten(at path.Path, configured types.Map, diags *diag.Diagnostics) {
	for _, key := range slices.Sorted(maps.Keys(configured.Elements())) {
		if i.has(key) {
			diags.AddAttributeWarning(at, "A configured tag is ignored",
				fmt.Sprintf("ignore_tags covers %q, so it is not written. Remove it from one of the two.", key))
		}
	}
}
