package provider

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

var (
	validBlockLimit = stringvalidator.OneOf(string(reservation.LeadTime), string(reservation.Families), string(reservation.BlockSize), string(reservation.Duration))

	typeOrUltraServer = []validator.String{
		validInstanceType, stringvalidator.ExactlyOneOf(path.MatchRoot("ultraserver_type")), stringvalidator.AlsoRequires(path.MatchRoot("instance_count")),
	}
)

type blockModel struct {
	purchaseModel
	UltraServer     types.String      `tfsdk:"ultraserver_type"`
	Days            types.Int64       `tfsdk:"duration_days"`
	EarliestStart   timetypes.RFC3339 `tfsdk:"earliest_start"`
	LatestEnd       timetypes.RFC3339 `tfsdk:"latest_end"`
	MaxFee          types.Float64     `tfsdk:"max_upfront_fee"`
	ExtensionDays   types.Int64       `tfsdk:"extension_days"`
	MaxExtensionFee types.Float64     `tfsdk:"max_extension_fee"`
	Abandon         types.Bool        `tfsdk:"abandon_on_destroy"`
	IgnoreLimits    types.Set         `tfsdk:"ignore_limits"`
	WaitFor         types.String      `tfsdk:"wait_for"`
	Fee             types.Float64     `tfsdk:"upfront_fee"`
	Termination     timetypes.RFC3339 `tfsdk:"termination_date"`
}

func newBlockResource() *purchaseResource[blockModel, *blockModel] {
	searchTime := func(description string) schema.Attribute {
		return schema.StringAttribute{Optional: true, Computed: true, CustomType: timetypes.RFC3339Type{}, MarkdownDescription: description + " It matters only at purchase."}
	}
	dollars := []validator.Float64{float64validator.AtLeast(0)}
	return &purchaseResource[blockModel, *blockModel]{
		kind: reservation.Block, movesFrom: "aws_ec2_capacity_block_reservation",
		fixed: []string{"instance_count", "ultraserver_type", "duration_days", "availability_zone"}, purchaseOnly: []string{"earliest_start", "latest_end", "max_upfront_fee"},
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
				Optional: true, Validators: []validator.String{stringvalidator.OneOf(slices.Sorted(maps.Keys(catalog.UltraServers))...)},
				MarkdownDescription: "Buys one UltraServer: `u-p6e-gb200x36` or `u-p6e-gb200x72`. Fixed.",
			},
			"duration_days": schema.Int64Attribute{
				Required: true, Validators: []validator.Int64{int64validator.Between(1, 3660)},
				MarkdownDescription: "Whole days up to 14, then whole weeks up to 182 days. Fixed; see `extension_days`.",
			},
			"availability_zone": schema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: "Zone. Default: whichever is cheapest. Fixed."},
			"earliest_start":    searchTime("Earliest start, up to 8 weeks ahead. Default: now."),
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
		},
	}
}

func (m *blockModel) ref() reservation.Ref { return reservation.Ref{ID: m.ID.ValueString()} }

func (m *blockModel) observe(env *environment, f reservation.Family) {
	fee, feeKnown := f.Fee()
	if m.isNew() {
		// The search arguments make no diff, provided that the state has some value for them.
		m.EarliestStart, m.LatestEnd, m.MaxFee = timeValue(f.Start), timeValue(f.End), types.Float64Value(fee)
	}
	m.observeCommon(env, f.Reservation)
	m.Count, m.ExtensionDays = intValue(cmp.Or(f.Size(), intOf(m.Count))), intValue(intOf(m.ExtensionDays))
	m.Days, m.UltraServer, m.Termination = intValue(f.Days(intOf(m.ExtensionDays))), optionalString(f.UltraServer()), timeValue(f.Termination())
	if feeKnown {
		m.Fee = types.Float64Value(fee)
	}
}

func (m *blockModel) refresh(ctx context.Context, env *environment, client *reservation.Client, f reservation.Family) error {
	// Only a block that is ours, unextended and unchanged is known to have no extensions.
	if f.Tags[reservation.TagDays] == "" || f.Tags[reservation.TagExtending] != "" || !f.End.Equal(timeOf(m.End)) {
		days, err := client.ExtensionDays(ctx, f.ID)
		if err != nil {
			return err
		}
		m.ExtensionDays = intValue(days)
	}
	bought, server := *m, m.UltraServer
	if m.observe(env, f); !bought.isNew() && !bought.Name.IsNull() {
		m.Days, m.UltraServer = bought.Days, server
	}
	return nil
}

func (m *blockModel) order() reservation.BlockOrder {
	return reservation.BlockOrder{
		Name: m.Name.ValueString(), Platform: m.Platform.ValueString(), MaxFee: m.MaxFee.ValueFloat64(), Tags: stringMap(m.TagsAll),
		Wait: reservation.Wait{For: cmp.Or(reservation.State(m.WaitFor.ValueString()), reservation.Scheduled), Timeout: m.timeout()},
		Search: reservation.Search{
			UltraServer: m.UltraServer.ValueString(), InstanceType: m.InstanceType.ValueString(), Count: intOf(m.Count), Days: intOf(m.Days), Zone: m.Zone.ValueString(),
			EarliestStart: timeOf(m.EarliestStart), LatestEnd: timeOf(m.LatestEnd), Ignored: textsOf[reservation.Limit](m.IgnoreLimits),
		},
	}
}

func (m *blockModel) planCreate(_ *environment, diags *diag.Diagnostics) {
	if server, known := catalog.UltraServers[m.UltraServer.ValueString()]; known {
		m.InstanceType, m.Count = types.StringValue(server.InstanceType), intValue(server.Instances)
	}
	if intOf(m.ExtensionDays) > 0 {
		diags.AddAttributeError(path.Root("extension_days"), "A new block has no extension", "Put the days in duration_days, or buy the block first and extend it after.")
	}
	m.Match, m.ExtensionDays = types.StringValue("targeted"), intValue(0)
	failed(diags, "", errors.Join(m.order().CheckShape()...))
}

func (m *blockModel) planUpdate(state *blockModel, diags *diag.Diagnostics) []string {
	if m.ExtensionDays.Equal(state.ExtensionDays) {
		return nil
	}
	m.End, m.Termination = timetypes.NewRFC3339Unknown(), timetypes.NewRFC3339Unknown()
	switch added := intOf(m.ExtensionDays) - intOf(state.ExtensionDays); {
	case m.ExtensionDays.IsUnknown():
		diags.AddAttributeError(path.Root("extension_days"), "The extension is not known", "extension_days buys capacity, so it must be known when planning. Use a literal or a variable.")
	case added < 0:
		failed(diags, "", reservation.Problemf("extension_days", "An extension cannot be undone", "%s has %s days of extensions. Set extension_days to that, or leave it out.", state.ID.ValueString(), state.ExtensionDays))
	case m.MaxExtensionFee.IsNull():
		diags.AddAttributeError(path.Root("extension_days"), "An extension needs a price limit", "Set max_extension_fee to the most that it may cost.")
	default:
		failed(diags, "", m.order().Ignored.CheckDuration("extension_days", added))
	}
	return nil
}

func (m *blockModel) create(ctx context.Context, client *reservation.Client) (reservation.Outcome, error) {
	return client.BuyBlock(ctx, m.order())
}

func (m *blockModel) update(ctx context.Context, client *reservation.Client, state *blockModel) (reservation.Outcome, error) {
	outcome, err := applyChange(ctx, client, reservation.Change{Ref: state.ref(), From: state.labels(), To: m.labels()})
	if err != nil || m.ExtensionDays.Equal(state.ExtensionDays) {
		return outcome, err
	}
	return client.Extend(ctx, reservation.Extension{
		ID: state.ID.ValueString(), FromDays: intOf(state.ExtensionDays), ToDays: intOf(m.ExtensionDays),
		MaxFee: m.MaxExtensionFee.ValueFloat64(), Ignored: m.order().Ignored, Timeout: m.timeout(),
	})
}

func (m *blockModel) delete(ctx context.Context, client *reservation.Client) error {
	return client.Abandon(ctx, m.ID.ValueString(), m.Abandon.ValueBool(), m.state().Live())
}
