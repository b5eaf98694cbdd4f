package provider

import (
	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// odcrModel is what immediate and future-dated On-Demand Capacity Reservations both have.
type odcrModel struct {
	purchaseModel
	Tenancy      types.String `tfsdk:"tenancy"`
	EBSOptimized types.Bool   `tfsdk:"ebs_optimized"`
	SliceIDs     types.Set    `tfsdk:"slice_ids"`
}

var odcrFixed = []string{"availability_zone", "availability_zone_id", "tenancy", "ebs_optimized"}

var odcrAttributes = resourceAttributes{
	"instance_type": schema.StringAttribute{Required: true, Validators: []validator.String{validInstanceType}, MarkdownDescription: "Instance type. Fixed."},
	"instance_count": schema.Int64Attribute{
		Required: true, Validators: []validator.Int64{int64validator.Between(1, 100_000)},
		MarkdownDescription: "Instances asked for, including those in its slices. An edit buys or gives back no more than its own size; see `held_count`. " +
			"At most 1,000 at creation. Write a literal: the floor is a limit, never an input.",
	},
	"availability_zone": schema.StringAttribute{
		Optional: true, Computed: true,
		Validators:          []validator.String{stringvalidator.AtLeastOneOf(path.MatchRoot("availability_zone_id"))},
		MarkdownDescription: "Zone name. Set this or `availability_zone_id`. Only what is imported may have both. Fixed.",
	},
	"availability_zone_id": schema.StringAttribute{
		Optional: true, Computed: true, MarkdownDescription: "Zone ID, which unlike the name is the same in every account. Fixed.",
	},
	"instance_match_criteria": choiceAttribute("`targeted` (default), or `open` to let any matching instance in. It changes in place while no instance runs in it.", "targeted", "open"),
	"tenancy":                 choiceAttribute("`default` or `dedicated`. Fixed.", "default", "dedicated"),
	"ebs_optimized":           schema.BoolAttribute{Optional: true, Computed: true, MarkdownDescription: "Whether it is for EBS-optimized instances. Fixed."},
	"end_date":                schema.StringAttribute{Optional: true, CustomType: timetypes.RFC3339Type{}, MarkdownDescription: "When it and its slices end. Default: never."},
	"slice_ids":               computedSet("Its live slices. " + settlingNote),
}

func (m *odcrModel) observeODCR(env *environment, f reservation.Family, record reservation.Record) {
	configuredEnd := m.End
	m.observeCommon(env, f.Reservation, record)
	m.Tenancy, m.EBSOptimized = types.StringValue(f.Tenancy), types.BoolValue(f.EBSOptimized)
	// A slice whose end was changed outside is drift of the whole reservation.
	if record.Seen.StraySlice != "" && reservation.SameTime(f.End, record.Asked.End) {
		m.End = observedTime(record.Seen.StrayEnd, configuredEnd)
	}
	if !f.JustRearranged() || m.SliceIDs.IsNull() || m.SliceIDs.IsUnknown() {
		m.SliceIDs = stringSet(f.SliceIDs())
	}
}

func (m *odcrModel) holdingODCR(terms reservation.Terms) reservation.Holding {
	holding := m.holdingCommon(terms)
	holding.Seen.SliceIDs = textsOf[string](m.SliceIDs)
	return holding
}

func (m *odcrModel) wantedFor(request reservation.Request) reservation.Wanted {
	return reservation.Wanted{
		Terms: request.Terms, AllowReplace: m.AllowReplace.ValueBool(),
		Purchase: reservation.Purchase{Region: m.Region.ValueString(), Request: &request},
	}
}

// observeFees has nothing to take, since these are billed by the hour.
func (m *odcrModel) observeFees(reservation.Outcome) {}

func (m *odcrModel) planCreate(tftypes.Value) {}

func (m *odcrModel) terms() reservation.Terms {
	terms := m.labels()
	terms.Count, terms.Match, terms.End = intOf(m.Count), m.Match.ValueString(), timeOf(m.End)
	return terms
}

func (m *odcrModel) request() reservation.Request {
	return reservation.Request{Terms: m.terms(), Shape: reservation.Shape{
		InstanceType: m.InstanceType.ValueString(), Platform: m.Platform.ValueString(), Tenancy: m.Tenancy.ValueString(),
		Zone: m.Zone.ValueString(), ZoneID: m.ZoneID.ValueString(), EBSOptimized: m.EBSOptimized.ValueBool(),
	}}
}
