package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

type futureModel struct {
	odcrModel
	CommitmentDays types.Int64       `tfsdk:"commitment_days"`
	MaxCharge      types.Int64       `tfsdk:"max_cancellation_charge_hours"`
	MaxAddedDays   types.Int64       `tfsdk:"max_added_commitment_days"`
	IgnoreLimits   types.Set         `tfsdk:"ignore_limits"`
	WaitFor        types.String      `tfsdk:"wait_for"`
	Delivered      types.Int64       `tfsdk:"delivered_count"`
	GrantedDays    types.Int64       `tfsdk:"granted_commitment_days"`
	CommitmentEnd  timetypes.RFC3339 `tfsdk:"commitment_end_date"`
	OriginalStart  timetypes.RFC3339 `tfsdk:"original_start_date"`
	ActualStart    timetypes.RFC3339 `tfsdk:"actual_start_date"`
}

func optInAttribute(description string) schema.Attribute {
	return schema.Int64Attribute{Optional: true, Validators: []validator.Int64{int64validator.AtLeast(0)}, MarkdownDescription: description}
}

func waitForAttribute(description string) schema.Attribute {
	return schema.StringAttribute{
		Optional: true, Validators: []validator.String{stringvalidator.OneOf("accepted", string(reservation.Scheduled), string(reservation.Active))},
		MarkdownDescription: description,
	}
}

func newFutureResource() *purchaseResource[futureModel, *futureModel] {
	return &purchaseResource[futureModel, *futureModel]{
		kind: reservation.Future, fixed: append([]string{"commitment_days"}, odcrFixed...),
		description: "A request for a Capacity Reservation that starts 5 to 120 days ahead, with a commitment to pay for it once it is delivered.",
		attributes: merged(odcrAttributes, resourceAttributes{
			"start_date": schema.StringAttribute{
				Required: true, CustomType: timetypes.RFC3339Type{}, MarkdownDescription: "When the capacity is wanted. Once AWS has approved, it can move later, by 30 days in all.",
			},
			"commitment_days": schema.Int64Attribute{
				Required: true, Validators: []validator.Int64{int64validator.Between(1, 2314)},
				MarkdownDescription: "Days to pay for from delivery: at least 14, or 84 for U and X types. Fixed.",
			},
			"max_cancellation_charge_hours": optInAttribute("The most hours that a destroy may be charged, by AWS's quote. Apply it before destroying. Default 0."),
			"max_added_commitment_days":     optInAttribute("The most days of commitment that one postponement may add, by AWS's quote. Default 0."),
			"ignore_limits": ignoreLimitsAttribute("`lead_time`, `commitment`, `vcpus` or `family`",
				stringvalidator.OneOf(string(reservation.LeadTime), string(reservation.Commitment), string(reservation.VCPUs), string(reservation.Families))),
			"wait_for":                waitForAttribute("How far the create waits: `accepted` (default), `scheduled` (about five days) or `active`. Set `wait_timeout` to match."),
			"delivered_count":         computedCount("Instances that AWS has delivered, slices included. 0 until it is active."),
			"granted_commitment_days": computedCount("The commitment as AWS has it. It may approve a shorter one, and postponing may lengthen it. Null while assessing."),
			"commitment_end_date":     computedTime("When the commitment, or a cancellation's charge, ends."),
			"actual_start_date":       computedTime("When AWS says that it started, which may differ from `start_date`. Null until delivery."),
			"original_start_date":     computedTime("The start before any postponement. Cancellation charges go by it."),
		}),
	}
}

func (m *futureModel) observe(env *environment, f reservation.Family, record reservation.Record) {
	configuredStart := m.Start
	if m.isNew() {
		m.CommitmentDays = intValue(f.Days(0))
	}
	m.observeODCR(env, f, record)
	// AWS may restamp the start at delivery, and shows the old one until it has answered a postponement.
	keepsStart := record.Seen.StartIsFinal() || f.Adjustment == reservation.AdjustmentRequested
	if keepsStart && !configuredStart.IsNull() {
		m.Start = configuredStart
	}
	m.Delivered, m.ActualStart, m.GrantedDays = intValue(0), timetypes.NewRFC3339Null(), types.Int64Null()
	if f.State == reservation.Active {
		m.Delivered, m.ActualStart = m.Held, timeValue(f.Start)
	}
	if f.State != reservation.Assessing && f.Commitment > 0 {
		m.GrantedDays = intValue(f.CommitmentDays())
	}
	m.CommitmentEnd, m.OriginalStart = timeValue(f.CommitmentEnd), timeValue(f.OriginalStart)
}

func (m *futureModel) refresh(_ context.Context, env *environment, _ *reservation.Client, f reservation.Family, record reservation.Record) error {
	m.observe(env, f, record)
	return nil
}

func (m *futureModel) request() reservation.Request {
	request := m.odcrModel.request()
	request.Start, request.CommitmentDays, request.Ignored = timeOf(m.Start), intOf(m.CommitmentDays), textsOf[reservation.Limit](m.IgnoreLimits)
	request.Wait = reservation.Wait{For: reservation.State(m.WaitFor.ValueString()), Timeout: m.timeout()}
	return request
}

func (m *futureModel) wanted() reservation.Wanted {
	want := m.wantedFor(m.request())
	want.MaxAddedCommitmentDays = intOf(m.MaxAddedDays)
	return want
}

func (m *futureModel) holding() reservation.Holding {
	holding := m.holdingODCR(m.request().Terms)
	holding.MaxChargeHours = intOf(m.MaxCharge)
	if m.state().Live() && !m.Delivered.IsNull() {
		holding.Seen.Held = intOf(m.Delivered)
	}
	return holding
}

func (m *futureModel) planResults(state *futureModel, decision reservation.Decision) {
	if !m.Held.Equal(state.Held) {
		m.Delivered = m.Held
	}
	if decision.KeepStart {
		m.Start = state.Start
	}
	if m.Start.IsUnknown() || decision.Effects.Has(reservation.Postpone) {
		m.GrantedDays, m.CommitmentEnd = types.Int64Unknown(), timetypes.NewRFC3339Unknown()
	}
}
