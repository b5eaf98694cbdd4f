package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

type reservationModel struct {
	odcrModel
	PlacementGroup types.String `tfsdk:"placement_group_arn"`
	Outpost        types.String `tfsdk:"outpost_arn"`
}

func newReservationResource() *purchaseResource[reservationModel, *reservationModel] {
	return &purchaseResource[reservationModel, *reservationModel]{
		kind: reservation.Immediate, movesFrom: "aws_ec2_capacity_reservation", fixed: append([]string{"placement_group_arn", "outpost_arn"}, odcrFixed...),
		description: "An On-Demand Capacity Reservation that starts now. It is billed at the On-Demand rate, used or not, until it is cancelled or ends.",
		attributes: merged(odcrAttributes, resourceAttributes{
			"placement_group_arn": schema.StringAttribute{Optional: true, MarkdownDescription: "Cluster placement group to reserve in. Fixed."},
			"outpost_arn":         schema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: "Outpost to reserve on. Fixed."},
			"start_date":          computedTime("When it started."),
		}),
	}
}

func (m *reservationModel) observe(env *environment, f reservation.Family, record reservation.Record) {
	m.observeODCR(env, f, record)
	m.PlacementGroup, m.Outpost = optionalString(f.PlacementGroup), optionalString(f.Outpost)
}

func (m *reservationModel) refresh(_ context.Context, env *environment, _ *reservation.Client, f reservation.Family, record reservation.Record) error {
	m.observe(env, f, record)
	return nil
}

func (m *reservationModel) wanted() reservation.Wanted {
	request := m.request()
	request.PlacementGroup, request.Outpost = m.PlacementGroup.ValueString(), m.Outpost.ValueString()
	request.Wait = reservation.Wait{For: reservation.Active, Timeout: m.timeout()}
	return m.wantedFor(request)
}

func (m *reservationModel) holding() reservation.Holding { return m.holdingODCR(m.terms()) }

func (m *reservationModel) planResults(*reservationModel, reservation.Decision) {}
