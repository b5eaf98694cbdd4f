package provider

import (
	"regexp"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/fill"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

type fillModel struct {
	Name           types.String         `tfsdk:"name"`
	Region         types.String         `tfsdk:"region"`
	InstanceTypes  types.List           `tfsdk:"instance_types"`
	Zones          types.List           `tfsdk:"availability_zones"`
	ZoneIDs        types.List           `tfsdk:"availability_zone_ids"`
	Count          types.Int64          `tfsdk:"instance_count"`
	MinCount       types.Int64          `tfsdk:"min_count"`
	SingleZone     types.Bool           `tfsdk:"single_zone"`
	KeepTrying     timetypes.GoDuration `tfsdk:"keep_trying_for"`
	Platform       types.String         `tfsdk:"instance_platform"`
	Tenancy        types.String         `tfsdk:"tenancy"`
	PlacementGroup types.String         `tfsdk:"placement_group_arn"`
	Match          types.String         `tfsdk:"instance_match_criteria"`
	End            timetypes.RFC3339    `tfsdk:"end_date"`
	Tags           types.Map            `tfsdk:"tags"`
	TagsAll        types.Map            `tfsdk:"tags_all"`
	AllowReplace   types.Bool           `tfsdk:"allow_replace"`
	ProtectInUse   types.Bool           `tfsdk:"protect_in_use"`

	ID           types.String `tfsdk:"id"`
	OwnerID      types.String `tfsdk:"owner_id"`
	State        types.String `tfsdk:"state"`
	Held         types.Int64  `tfsdk:"held_count"`
	Shortfall    types.Int64  `tfsdk:"shortfall"`
	Reservations types.List   `tfsdk:"reservations"`
	ARNs         types.Set    `tfsdk:"reservation_arns"`
}

var fillFixed = []string{"region", "instance_platform", "tenancy", "placement_group_arn"}

var validZoneID = stringvalidator.RegexMatches(regexp.MustCompile(`^[a-z0-9-]+-az\d+$`),
	"must be a zone ID, such as use1-az1. Zone names go in availability_zones")

func preferenceList(each validator.String, more ...validator.List) []validator.List {
	return append(more, listvalidator.SizeAtLeast(1), listvalidator.UniqueValues(), listvalidator.NoNullValues(),
		listvalidator.ValueStringsAre(each))
}

var fillAttributes = resourceAttributes{
	"name":   purchaseAttributes["name"],
	"region": regionAttribute,
	"instance_types": schema.ListAttribute{
		Required: true, ElementType: types.StringType, Validators: preferenceList(validInstanceType),
		MarkdownDescription: "Instance types, the most preferred first. Each instance counts as one, whatever its type. " +
			"The first type is tried in every zone before the second.",
	},
	"availability_zone_ids": schema.ListAttribute{
		Optional: true, ElementType: types.StringType,
		Validators: preferenceList(validZoneID, listvalidator.ExactlyOneOf(path.MatchRoot("availability_zones"))),
		MarkdownDescription: "Zone IDs, the most preferred first. Unlike names, they are the same in every account. " +
			"Set this or `availability_zones`.",
	},
	"availability_zones": schema.ListAttribute{
		Optional: true, ElementType: types.StringType, Validators: preferenceList(stringvalidator.LengthAtLeast(1)),
		MarkdownDescription: "Zone names, the most preferred first.",
	},
	"instance_count": schema.Int64Attribute{
		Required: true, Validators: []validator.Int64{int64validator.Between(1, fill.MaxCount)},
		MarkdownDescription: "The target, up to 1,000. While the fill holds fewer, each apply asks for the rest. " +
			"Write a literal: the floor is a limit, never an input.",
	},
	"min_count": schema.Int64Attribute{
		Optional: true, Computed: true, Default: int64default.StaticInt64(1),
		Validators: []validator.Int64{int64validator.Between(1, fill.MaxCount)},
		MarkdownDescription: "The fewest instances that are of use. Default 1. An apply that cannot reach it gives back " +
			"what the fill holds, unless instances run in that.",
	},
	"single_zone": schema.BoolAttribute{
		Optional: true, Computed: true, Default: booldefault.StaticBool(false),
		MarkdownDescription: "Holds everything in one zone: the one that has most at the first purchase. Default `false`.",
	},
	"keep_trying_for": schema.StringAttribute{
		Optional: true, CustomType: timetypes.GoDurationType{},
		MarkdownDescription: "How long an apply goes on asking for what is missing, such as `30m`. Default: it asks once.",
	},
	"instance_platform": purchaseAttributes["instance_platform"],
	"tenancy":           odcrAttributes["tenancy"],
	"placement_group_arn": schema.StringAttribute{
		Optional: true, MarkdownDescription: "Cluster placement group to reserve in, for a fill with one zone. Fixed.",
	},
	"instance_match_criteria": odcrAttributes["instance_match_criteria"],
	"end_date": schema.StringAttribute{
		Optional: true, CustomType: timetypes.RFC3339Type{},
		MarkdownDescription: "When its reservations end, and it stops asking. Default: never.",
	},
	"tags":     tagsAttribute,
	"tags_all": tagsAllAttribute,
	"allow_replace": schema.BoolAttribute{
		Optional: true,
		MarkdownDescription: "Lets an edit give back capacity and ask for it anew: dropping a type or a zone that holds some, " +
			"changing a fixed argument, or raising the end or count of a fill that has ended. Without it, such an edit is a plan error.",
	},
	"protect_in_use": protectInUseAttribute("destroy it, replace it, cancel one of its reservations, or give it an earlier end"),

	"id":               computedText("The fill's own ID. It is not a reservation's, so a launch cannot target it."),
	"owner_id":         purchaseAttributes["owner_id"],
	"state":            computedText("`active`, or `ended` once its end date or someone else has ended all of its reservations."),
	"held_count":       computedCount("Instances that it holds."),
	"shortfall":        computedCount("How many fewer than `instance_count` it holds."),
	"reservation_arns": computedSet("The ARNs of its live reservations, for a `capacity_group` or a `capacity_share`."),
	// Terraform and OpenTofu cannot both mock a list of nested attributes, and both can mock a list of objects.
	"reservations": schema.ListAttribute{
		Computed: true, ElementType: fillReservationType,
		MarkdownDescription: "Its live reservations, the most preferred first. Each has its `id`, `arn`, `availability_zone`, " +
			"`availability_zone_id`, `instance_type` and `instance_count`.",
	},
}

var fillReservationType = types.ObjectType{AttrTypes: map[string]attr.Type{
	"id": types.StringType, "arn": types.StringType,
	"availability_zone": types.StringType, "availability_zone_id": types.StringType,
	"instance_type": types.StringType, "instance_count": types.Int64Type,
}}

func (m fillModel) label() label {
	return label{family: purchaseFamily, region: m.Region.ValueString(), name: m.Name.ValueString()}
}

func (m fillModel) spec() fill.Spec {
	return fill.Spec{
		Name: m.Name.ValueString(), Region: m.Region.ValueString(),
		InstanceTypes: knownTexts(m.InstanceTypes), Zones: knownTexts(m.Zones), ZoneIDs: knownTexts(m.ZoneIDs),
		Count: intOf(m.Count), MinCount: intOf(m.MinCount), SingleZone: m.SingleZone.ValueBool(),
		Platform: m.Platform.ValueString(), Tenancy: m.Tenancy.ValueString(), PlacementGroup: m.PlacementGroup.ValueString(),
		Match: m.Match.ValueString(), End: timeOf(m.End), Tags: stringMap(m.TagsAll),
	}
}

func (m fillModel) keepTrying() time.Duration {
	// The attribute's type has validated it. One that is null or unknown gives 0.
	limit, _ := time.ParseDuration(m.KeepTrying.ValueString())
	return limit
}

// knownTexts returns the known elements of a list of strings.
func knownTexts(list types.List) []string {
	var texts []string
	for _, element := range list.Elements() {
		if text, ok := element.(types.String); ok && !text.IsUnknown() {
			texts = append(texts, text.ValueString())
		}
	}
	return texts
}

// optionalList is null for no texts.
func optionalList(texts []string) types.List {
	if len(texts) == 0 {
		return types.ListNull(types.StringType)
	}
	var elements []attr.Value
	for _, text := range texts {
		elements = append(elements, types.StringValue(text))
	}
	return types.ListValueMust(types.StringType, elements)
}

// observeArguments takes the configuration that was last applied, with whatever has been changed outside since.
func (m *fillModel) observeArguments(env *environment, record fill.Record) {
	asked := record.Asked
	m.Region, m.InstanceTypes = types.StringValue(asked.Region), optionalList(asked.InstanceTypes)
	m.Zones, m.ZoneIDs = optionalList(asked.Zones), optionalList(asked.ZoneIDs)
	m.Count, m.MinCount, m.SingleZone = intValue(asked.Count), intValue(asked.MinCount), types.BoolValue(asked.SingleZone)
	m.Platform, m.Tenancy = types.StringValue(asked.Platform), types.StringValue(asked.Tenancy)
	m.PlacementGroup = optionalString(asked.PlacementGroup)

	terms := record.TermsAgainst(asked, env.ownTags(m.Tags))
	m.Name, m.Match, m.End = optionalString(terms.Name), optionalString(terms.Match), observedTime(terms.End, m.End)
	m.Tags, m.TagsAll = env.observedTags(terms.Tags, m.Tags)
}

// observeResults takes what a fill holds. spec has the target, and the order of preference.
func (m *fillModel) observeResults(record fill.Record, spec fill.Spec) {
	m.ID, m.OwnerID, m.State = types.StringValue(record.ID), types.StringValue(record.Owner), types.StringValue("active")
	if record.Ending != "" {
		m.State = types.StringValue("ended")
	}
	m.Held, m.Shortfall = intValue(record.Held()), intValue(max(0, spec.Count-record.Held()))
	m.observeReservations(spec.InOrder(record.Members), func(member fill.Member) types.Int64 { return intValue(member.Held()) })
}

func (m *fillModel) observeReservations(members []fill.Member, count func(fill.Member) types.Int64) {
	var (
		arns    []string
		objects []attr.Value
	)
	for _, member := range members {
		arns = append(arns, member.ARN)
		objects = append(objects, types.ObjectValueMust(fillReservationType.AttrTypes, map[string]attr.Value{
			"id": types.StringValue(member.ID()), "arn": types.StringValue(member.ARN),
			"availability_zone": types.StringValue(member.Zone), "availability_zone_id": types.StringValue(member.ZoneID),
			"instance_type": types.StringValue(member.InstanceType), "instance_count": count(member),
		}))
	}
	m.Reservations, m.ARNs = types.ListValueMust(fillReservationType, objects), stringSet(arns)
}

// recalled is the record of a state that has none, as the Delete of a tainted fill can be given.
func (m fillModel) recalled() fill.Record {
	record := fill.Record{ID: m.ID.ValueString(), Owner: m.OwnerID.ValueString(), Asked: m.spec(), Unread: true}
	if m.State.ValueString() == "ended" {
		record.Ending = reservation.Missing
	}
	for _, element := range m.Reservations.Elements() {
		fields := element.(types.Object).Attributes()
		text := func(name string) string { return fields[name].(types.String).ValueString() }
		count := intOf(fields["instance_count"].(types.Int64))
		seen := reservation.Standing{
			ID: text("id"), Name: record.Asked.Name, Kind: reservation.Immediate, State: reservation.Active,
			Held: count, Match: record.Asked.Match, End: record.Asked.End,
		}
		record.Members = append(record.Members, fill.Member{
			ARN: text("arn"), InstanceType: text("instance_type"), Zone: text("availability_zone"), ZoneID: text("availability_zone_id"),
			Count: reservation.Recalled(reservation.Terms{Count: count}, seen),
		})
	}
	return record
}
