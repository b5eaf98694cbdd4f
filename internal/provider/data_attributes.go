package provider

import (
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

var validInstanceType = stringvalidator.RegexMatches(regexp.MustCompile(`^[a-z][a-z0-9-]*\.[a-z0-9-]+$`),
	"must be an instance type in lower case, such as p5.48xlarge")

type dataAttributes = map[string]schema.Attribute

// role is who sets an attribute of a data source.
type role struct{ required, optional, computed bool }

var (
	required = role{required: true}
	optional = role{optional: true}
	// echoed is an optional argument whose default shows in the results.
	echoed = role{optional: true, computed: true}
	result = role{computed: true}
)

func (r role) text(description string, validators ...validator.String) schema.Attribute {
	return schema.StringAttribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
		Validators:          validators,
	}
}

func (r role) secret(description string) schema.Attribute {
	return schema.StringAttribute{
		Required:            r.required,
		Optional:            r.optional,
		Sensitive:           true,
		MarkdownDescription: description,
	}
}

func (r role) time(description string) schema.Attribute {
	return schema.StringAttribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
		CustomType:          timetypes.RFC3339Type{},
	}
}

func (r role) flag(description string) schema.Attribute {
	return schema.BoolAttribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
	}
}

// number is never negative as an argument.
func (r role) number(description string) schema.Attribute {
	return schema.Float64Attribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
		Validators:          []validator.Float64{float64validator.AtLeast(0)},
	}
}

// whole is never negative as an argument.
func (r role) whole(description string, validators ...validator.Int64) schema.Attribute {
	return schema.Int64Attribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
		Validators:          append(validators, int64validator.AtLeast(0)),
	}
}

// set is never empty as an argument, since an empty filter would select everything.
func (r role) set(description string, validators ...validator.String) schema.Attribute {
	return schema.SetAttribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
		ElementType:         types.StringType,
		Validators: []validator.Set{
			setvalidator.SizeAtLeast(1),
			setvalidator.NoNullValues(),
			setvalidator.ValueStringsAre(validators...),
		},
	}
}

func (r role) list(description string, of attr.Type) schema.Attribute {
	return schema.ListAttribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
		ElementType:         of,
	}
}

func (r role) mapOf(description string, of attr.Type) schema.Attribute {
	return schema.MapAttribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
		ElementType:         of,
	}
}

func (r role) object(description string, of dataAttributes, validators ...validator.Object) schema.Attribute {
	return schema.SingleNestedAttribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
		Attributes:          of,
		Validators:          validators,
	}
}

func (r role) objects(description string, of dataAttributes) schema.Attribute {
	return schema.ListNestedAttribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
		NestedObject:        schema.NestedAttributeObject{Attributes: of},
	}
}

func (r role) objectsByName(description string, of dataAttributes) schema.Attribute {
	return schema.MapNestedAttribute{
		Required:            r.required,
		Optional:            r.optional,
		Computed:            r.computed,
		MarkdownDescription: description,
		NestedObject:        schema.NestedAttributeObject{Attributes: of},
	}
}

var (
	regionArgument = echoed.text("Region. Default: the provider's.", validRegion)
	caveatsResult  = result.list("Assumptions and warnings to read before you act on these results.", types.StringType)
)
