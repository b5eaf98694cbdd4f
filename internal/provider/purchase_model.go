package provider

import (
	"maps"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const (
	defaultWait = 15 * time.Minute
	// settlingNote is for a result that another resource changes later in the same apply.
	settlingNote = "It follows a change by a topology or a loan 15 minutes later, so that the plan after an apply is empty."
)

var validName = stringvalidator.RegexMatches(reservation.NamePattern,
	"must be up to 200 letters, digits, inner spaces and any of _ . : / = + @ -")

// purchaseModel is what reservations, requests and blocks all have.
type purchaseModel struct {
	ID           types.String         `tfsdk:"id"`
	ARN          types.String         `tfsdk:"arn"`
	Name         types.String         `tfsdk:"name"`
	Region       types.String         `tfsdk:"region"`
	OwnerID      types.String         `tfsdk:"owner_id"`
	State        types.String         `tfsdk:"state"`
	InstanceType types.String         `tfsdk:"instance_type"`
	Count        types.Int64          `tfsdk:"instance_count"`
	Held         types.Int64          `tfsdk:"held_count"`
	Available    types.Int64          `tfsdk:"available_count"`
	Platform     types.String         `tfsdk:"instance_platform"`
	Match        types.String         `tfsdk:"instance_match_criteria"`
	Zone         types.String         `tfsdk:"availability_zone"`
	ZoneID       types.String         `tfsdk:"availability_zone_id"`
	Start        timetypes.RFC3339    `tfsdk:"start_date"`
	End          timetypes.RFC3339    `tfsdk:"end_date"`
	Tags         types.Map            `tfsdk:"tags"`
	TagsAll      types.Map            `tfsdk:"tags_all"`
	AllowReplace types.Bool           `tfsdk:"allow_replace"`
	ProtectInUse types.Bool           `tfsdk:"protect_in_use"`
	WaitTimeout  timetypes.GoDuration `tfsdk:"wait_timeout"`
}

type resourceAttributes = map[string]schema.Attribute

func merged(layers ...resourceAttributes) resourceAttributes {
	all := resourceAttributes{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

func computedText(description string) schema.Attribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: description}
}

func computedTime(description string) schema.Attribute {
	return schema.StringAttribute{Computed: true, CustomType: timetypes.RFC3339Type{}, MarkdownDescription: description}
}

func computedCount(description string) schema.Attribute {
	return schema.Int64Attribute{Computed: true, MarkdownDescription: description}
}

func computedSet(description string) schema.Attribute {
	return schema.SetAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: description}
}

// choiceAttribute defaults to the first value.
func choiceAttribute(description string, values ...string) schema.Attribute {
	return schema.StringAttribute{
		Optional: true, Computed: true, Default: stringdefault.StaticString(values[0]),
		Validators: []validator.String{stringvalidator.OneOf(values...)}, MarkdownDescription: description,
	}
}

func ignoreLimitsAttribute(names string, valid validator.String) schema.Attribute {
	return schema.SetAttribute{
		Optional: true, ElementType: types.StringType, Validators: []validator.Set{setvalidator.ValueStringsAre(valid)},
		MarkdownDescription: "Booking limits to leave to AWS, where the provider's are out of date: " + names + ".",
	}
}

var regionAttribute = schema.StringAttribute{
	Optional: true, Computed: true, Validators: []validator.String{validRegion}, MarkdownDescription: "Region. Default: the provider's. Fixed.",
}

var purchaseAttributes = resourceAttributes{
	"name": schema.StringAttribute{
		Required: true, Validators: []validator.String{validName},
		MarkdownDescription: "Unique among the account's live purchases in the region. It is the tag `capacity:name`, by which a second purchase is refused.",
	},
	"region": regionAttribute,
	"instance_platform": schema.StringAttribute{
		Optional: true, Computed: true, Default: stringdefault.StaticString("Linux/UNIX"), MarkdownDescription: "Operating system. Default `Linux/UNIX`. Fixed.",
	},
	"tags":     tagsAttribute,
	"tags_all": tagsAllAttribute,
	"allow_replace": schema.BoolAttribute{
		Optional: true, MarkdownDescription: "Lets an edit that cannot be made in place replace the purchase: a change to a fixed argument, " +
			"or a later end or higher count for one that has ended. Without it, such an edit is a plan error.",
	},
	"protect_in_use": protectInUseAttribute("destroy it, replace it, or give it an earlier end"),
	"wait_timeout": schema.StringAttribute{
		Optional: true, CustomType: timetypes.GoDurationType{},
		MarkdownDescription: "How long to follow a purchase that AWS has accepted. Running out is a warning, never an error. Default `15m`.",
	},
	"id":              computedText("Reservation ID."),
	"arn":             computedText("ARN."),
	"owner_id":        computedText("The account that holds it."),
	"state":           computedText("AWS's state, or `missing` once AWS no longer lists it."),
	"available_count": computedCount("Free slots, not counting those of slices or a loan. " + settlingNote),
	"held_count": computedCount("Instances that it holds, slices and loans included. It is below `instance_count` where slots have ended, " +
		"are not delivered, or have gone elsewhere. A block holds its instances from its purchase to its end."),
}

func (m *purchaseModel) common() *purchaseModel { return m }

func (m *purchaseModel) state() reservation.State { return reservation.State(m.State.ValueString()) }

// isNew is true of a model that holds only an ID, from an import or a listing.
func (m *purchaseModel) isNew() bool { return m.State.IsNull() }

func (m *purchaseModel) timeout() time.Duration {
	if limit, err := time.ParseDuration(m.WaitTimeout.ValueString()); err == nil {
		return limit
	}
	return defaultWait
}

func (m *purchaseModel) observeCommon(env *environment, r reservation.Reservation, record reservation.Record) {
	m.Count, m.Held = intValue(record.Count()), intValue(record.Seen.Held)
	m.ID, m.ARN, m.Name = types.StringValue(r.ID), optionalString(r.ARN), optionalString(r.Name())
	m.Region, m.OwnerID, m.State = types.StringValue(r.Region), optionalString(r.Owner), types.StringValue(string(r.State))
	m.InstanceType, m.Platform, m.Match = types.StringValue(r.InstanceType), types.StringValue(r.Platform), optionalString(r.Match)
	m.Zone, m.ZoneID, m.Available = optionalString(r.Zone), optionalString(r.ZoneID), intValue(r.Available)
	if !r.State.Live() {
		m.Available = intValue(0)
	}
	m.Start, m.End = observedTime(r.Start, m.Start), observedTime(r.End, m.End)
	m.Tags, m.TagsAll = env.observedTags(r.Tags, m.Tags)
}

// keepingArguments reads the results of a purchase that can no longer change, so that its arguments show no drift.
func (m *purchaseModel) keepingArguments(read func() error) error {
	before := *m
	err := read()
	*m = before
	return err
}

// labels are the terms that every kind of purchase can change.
func (m *purchaseModel) labels() reservation.Terms {
	return reservation.Terms{Name: m.Name.ValueString(), Tags: stringMap(m.TagsAll)}
}
