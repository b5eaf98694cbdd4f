package provider

import (
	"cmp"
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

var (
	validBlockLimit = stringvalidator.OneOf(string(reservation.LeadTime), string(reservation.Families), string(reservation.BlockSize), string(reservation.Duration))

	validUltraServer = stringvalidator.RegexMatches(regexp.MustCompile(`^u-[a-z0-9-]+$`), "must be an UltraServer type, such as u-p6e-gb200x72")

	typeOrUltraServer = []validator.String{
		validInstanceType,
		stringvalidator.AtLeastOneOf(path.MatchRoot("ultraserver_type")),
		stringvalidator.AlsoRequires(path.MatchRoot("instance_count")),
	}
)

type blockModel struct {
	purchaseModel
	UltraServer     types.String      `tfsdk:"ultraserver_type"`
	Days            types.Int64       `tfsdk:"duration_days"`
	EarliestStart   timetypes.RFC3339 `tfsdk:"earliest_start"`
	LatestStart     timetypes.RFC3339 `tfsdk:"latest_start"`
	LatestEnd       timetypes.RFC3339 `tfsdk:"latest_end"`
	MaxFee          types.Float64     `tfsdk:"max_upfront_fee"`
	ExtensionDays   types.Int64       `tfsdk:"extension_days"`
	MaxExtensionFee types.Float64     `tfsdk:"max_extension_fee"`
	Abandon         types.Bool        `tfsdk:"abandon_on_destroy"`
	IgnoreLimits    types.Set         `tfsdk:"ignore_limits"`
	WaitFor         types.String      `tfsdk:"wait_for"`
	Fee             types.Float64     `tfsdk:"upfront_fee"`
	ExtensionFees   types.Float64     `tfsdk:"extension_fees"`
	Termination     timetypes.RFC3339 `tfsdk:"termination_date"`
}

func newBlockResource() *purchaseResource[blockModel, *blockModel] {
	searchTime := func(description string) schema.Attribute {
		return schema.StringAttribute{Optional: true, Computed: true, CustomType: timetypes.RFC3339Type{}, MarkdownDescription: description + " It matters only at purchase."}
	}
	dollars := []validator.Float64{float64validator.AtLeast(0)}
	return &purchaseResource[blockModel, *blockModel]{
		kind: reservation.Block, movesFrom: "aws_ec2_capacity_block_reservation",
		fixed: []string{"instance_count", "ultraserver_type", "duration_days", "availability_zone"}, purchaseOnly: []string{"earliest_start", "latest_start", "latest_end", "max_upfront_fee"},
		description: "A Capacity Block, bought by shape at the lowest price on offer. It is paid for upfront, and cannot be cancelled.",
		attributes: resourceAttributes{
			"instance_type": schema.StringAttribute{
				Optional: true, Computed: true, Validators: typeOrUltraServer, MarkdownDescription: "A P or Trn type. Set it with `instance_count`, or set `ultraserver_type`. Fixed.",
			},
			"instance_count": schema.Int64Attribute{
				Optional: true, Computed: true, MarkdownDescription: "Instances, up to 64. Fixed.",
				Validators: []validator.Int64{int64validator.Between(1, 100_000), int64validator.AlsoRequires(path.MatchRoot("instance_type"))},
			},
			"ultraserver_type": schema.StringAttribute{
				Optional: true, Validators: []validator.String{validUltraServer},
				MarkdownDescription: "Buys one UltraServer of any `u-` type. The plan knows the size of `u-p6e-gb200x36` and `u-p6e-gb200x72`; " +
					"for another, the gate needs an `unsized` waiver. Fixed.",
			},
			"duration_days": schema.Int64Attribute{
				Required: true, Validators: []validator.Int64{int64validator.Between(1, 3660)},
				MarkdownDescription: "Whole days up to 14, then whole weeks up to 182 days. Fixed; see `extension_days`.",
			},
			"availability_zone": schema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: "Zone. Default: whichever is cheapest. Fixed."},
			"earliest_start":    searchTime("Earliest start, up to 8 weeks ahead. Default: now."),
			"latest_start":      searchTime("Latest start. With neither this nor `latest_end`, the cheapest block may be 8 weeks away, and the plan warns."),
			"latest_end":        searchTime("Latest end. Blocks end at 11:30 UTC."),
			"max_upfront_fee":   schema.Float64Attribute{Required: true, Validators: dollars, MarkdownDescription: "The most to pay, in US dollars. It matters only at purchase."},
			"extension_days": schema.Int64Attribute{
				Optional: true, Computed: true, Validators: []validator.Int64{int64validator.Between(0, 3660)},
				MarkdownDescription: "Days added to the block, in all. Raising it buys an extension, under `max_extension_fee`. It never goes down.",
			},
			"max_extension_fee":  schema.Float64Attribute{Optional: true, Validators: dollars, MarkdownDescription: "The most to pay for one extension, in US dollars."},
			"abandon_on_destroy": schema.BoolAttribute{Optional: true, MarkdownDescription: "Lets a destroy drop a live block from the state. It stays paid for. Apply it before destroying."},
			"ignore_limits":      ignoreLimitsAttribute("`lead_time`, `family`, `block_size` or `duration`", validBlockLimit),
			"wait_for":           waitForAttribute("How far the create waits: `accepted`, `scheduled` (paid; the default) or `active`."),

			"availability_zone_id":    computedText("Zone ID, which is the same in every account."),
			"instance_match_criteria": computedText("Always `targeted`."),
			"start_date":              computedTime("Start."),
			"end_date":                computedTime("End, with the extensions that are paid for."),
			"termination_date":        computedTime("When AWS starts terminating its instances: 30 minutes before the end, or 60 for an UltraServer."),
			"upfront_fee":             schema.Float64Attribute{Computed: true, MarkdownDescription: "What it cost, without extensions. Null if something else bought it."},
			"extension_fees":          schema.Float64Attribute{Computed: true, MarkdownDescription: "What its extensions cost in all, in US dollars. Null if it has none, or AWS does not say."},
		},
	}
}

func (m *blockModel) observe(env *environment, f reservation.Family, record reservation.Record) {
	fee, feeKnown := f.Fee()
	if m.isNew() {
		// The search arguments make no diff, provided that the state has some value for them.
		m.EarliestStart, m.LatestStart = timeValue(f.Start), timeValue(f.Start)
		m.LatestEnd, m.MaxFee = timeValue(f.End), types.Float64Value(fee)
	}
	// AWS shows neither of these, so they are worked out only for a block that this resource did not buy.
	if m.Name.IsNull() {
		m.Days, m.UltraServer = intValue(f.Days(intOf(m.ExtensionDays))), optionalString(f.UltraServer())
	}
	m.observeCommon(env, f.Reservation, record)
	m.Count = intValue(cmp.Or(f.Size(), record.Asked.Count))
	m.ExtensionDays = intValue(intOf(m.ExtensionDays))
	m.Termination = timeValue(f.Termination(!m.UltraServer.IsNull()))
	if feeKnown {
		m.Fee = types.Float64Value(fee)
	}
}

func (m *blockModel) observeFees(outcome reservation.Outcome) {
	if outcome.ExtensionFees != nil {
		m.ExtensionFees = types.Float64PointerValue(outcome.ExtensionFees)
	}
}

func (m *blockModel) refresh(ctx context.Context, env *environment, client *reservation.Client, f reservation.Family, record reservation.Record) error {
	// Only a block that is ours, unextended and unchanged is known to have no extensions.
	mayDiffer := f.Tags[reservation.TagDays] == "" || f.Tags[reservation.TagExtending] != "" || !f.End.Equal(timeOf(m.End))
	// Release 0.1.0 stored neither held_count nor the fees. In a later state, null fees are ones that AWS did not give.
	feesNeverRead := intOf(m.ExtensionDays) > 0 && m.Held.IsNull()
	if mayDiffer || feesNeverRead {
		days, fees, err := client.Extended(ctx, f.ID)
		if err != nil {
			return err
		}
		m.ExtensionDays, m.ExtensionFees = intValue(days), types.Float64PointerValue(fees)
	}
	m.observe(env, f, record)
	return nil
}

func (m *blockModel) order() reservation.BlockOrder {
	return reservation.BlockOrder{
		Name: m.Name.ValueString(), Platform: m.Platform.ValueString(), MaxFee: m.MaxFee.ValueFloat64(), Tags: stringMap(m.TagsAll),
		Wait: reservation.Wait{For: cmp.Or(reservation.State(m.WaitFor.ValueString()), reservation.Scheduled), Timeout: m.timeout()},
		Search: reservation.Search{
			UltraServer: m.UltraServer.ValueString(), InstanceType: m.InstanceType.ValueString(),
			Count: intOf(m.Count), Days: intOf(m.Days), Zone: m.Zone.ValueString(),
			EarliestStart: timeOf(m.EarliestStart), LatestStart: timeOf(m.LatestStart), LatestEnd: timeOf(m.LatestEnd),
			Ignored: textsOf[reservation.Limit](m.IgnoreLimits),
		},
	}
}

func (m *blockModel) terms() reservation.Terms {
	terms := m.labels()
	terms.Count, terms.ExtensionDays = intOf(m.Count), intOf(m.ExtensionDays)
	return terms
}

func (m *blockModel) wanted() reservation.Wanted {
	return reservation.Wanted{
		Terms: m.terms(), AllowReplace: m.AllowReplace.ValueBool(), MaxExtensionFee: m.MaxExtensionFee.ValueFloat64Pointer(),
		Purchase: reservation.Purchase{Region: m.Region.ValueString(), Block: new(m.order()), ExtensionDays: intOf(m.ExtensionDays)},
	}
}

func (m *blockModel) holding() reservation.Holding {
	holding := m.holdingCommon(m.terms())
	holding.MayAbandon = m.Abandon.ValueBool()
	return holding
}

func (m *blockModel) planCreate(config tftypes.Value) {
	if server, known := catalog.UltraServers[m.UltraServer.ValueString()]; known {
		m.InstanceType, m.Count = types.StringValue(server.InstanceType), intValue(server.Instances)
	}
	if attributes(config)["extension_days"].IsNull() {
		m.ExtensionDays = intValue(0)
	}
	m.Match = types.StringValue("targeted")
}

func (m *blockModel) planResults(state *blockModel, decision reservation.Decision) {
	if decision.Effects.Has(reservation.Extend) {
		m.End, m.Termination = timetypes.NewRFC3339Unknown(), timetypes.NewRFC3339Unknown()
		m.ExtensionFees = types.Float64Unknown()
	}
	if !m.UltraServer.Equal(state.UltraServer) {
		m.Termination = timetypes.NewRFC3339Unknown()
	}
}
