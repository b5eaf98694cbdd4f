package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

type reservationModel struct {
	odcrModel
	PlacementGroup types.String `tfsdk:"placement_group_arn"`
}

func newReservationResource() *purchaseResource[reservationModel, *reservationModel] {
	return &purchaseResource[reservationModel, *reservationModel]{
		kind: reservation.Immediate, movesFrom: "aws_ec2_capacity_reservation", fixed: append([]string{"placement_group_arn"}, odcrFixed...),
		description: "An On-Demand Capacity Reservation that starts now. It is billed at the On-Demand rate, used or not, until it is cancelled or ends.",
		attributes: merged(odcrAttributes, resourceAttributes{
			"placement_group_arn": schema.StringAttribute{Optional: true, MarkdownDescription: "Cluster placement group to reserve in. Fixed."},
			"start_date":          computedTime("When it started."),
		}),
	}
}

func (m *reservationModel) observe(env *environment, f reservation.Family) {
	m.observeODCR(env, f)
	m.Count, m.PlacementGroup = intValue(f.CountGiven(intOf(m.Count))), optionalString(f.PlacementGroup)
}

func (m *reservationModel) refresh(_ context.Context, env *environment, _ *reservation.Client, f reservation.Family) error {
	m.observe(env, f)
	return nil
}

func (m *reservationModel) planCreate(_ *environment, diags *diag.Diagnostics) { m.checkCreate(diags) }

func (m *reservationModel) planUpdate(state *reservationModel, _ *diag.Diagnostics) []string {
	if !m.Count.Equal(state.Count) {
		m.Available = types.Int64Unknown()
	}
	return nil
}

func (m *reservationModel) create(ctx context.Context, client *reservation.Client) (reservation.Outcome, error) {
	request := m.request()
	request.PlacementGroup, request.Wait = m.PlacementGroup.ValueString(), reservation.Wait{For: reservation.Active, Timeout: m.timeout()}
	return client.Reserve(ctx, request)
}

func (m *reservationModel) update(ctx context.Context, client *reservation.Client, state *reservationModel) (reservation.Outcome, error) {
	return applyChange(ctx, client, reservation.Change{Ref: state.ref(), From: state.terms(), To: m.terms()})
}

func (m *reservationModel) delete(ctx context.Context, client *reservation.Client) error {
	return client.Cancel(ctx, m.ref(), 0, m.state().Live())
}
