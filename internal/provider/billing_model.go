package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

// What the two sides of a billing assignment have in common.

type billingModel struct {
	ID            types.String      `tfsdk:"id"`
	Region        types.String      `tfsdk:"region"`
	ReservationID types.String      `tfsdk:"reservation_id"`
	AccountID     types.String      `tfsdk:"account_id"`
	OwnerID       types.String      `tfsdk:"owner_id"`
	Status        types.String      `tfsdk:"status"`
	ExpiresAt     timetypes.RFC3339 `tfsdk:"expires_at"`
}

func billingAttributes(reservationID string, accountID schema.Attribute) resourceAttributes {
	return resourceAttributes{
		"reservation_id": sourceIDAttribute(reservationID),
		"account_id":     accountID,
		"region":         regionAttribute,
		"id":             computedText("The reservation's ID."),
		"owner_id":       computedText("The account that owns the reservation."),
		"status": computedText("`pending`, `accepted`, `rejected`, `expired`, `cancelled` or `revoked`; `missing` once " +
			"AWS no longer lists the request; `ended` once the reservation has. " +
			"The consumer pays only while it is `accepted`."),
		"expires_at": schema.StringAttribute{
			Computed: true, CustomType: timetypes.RFC3339Type{}, MarkdownDescription: "When a `pending` request expires.",
		},
	}
}

func (m billingModel) bill() sharing.Bill {
	return sharing.Bill{
		ReservationID: m.ReservationID.ValueString(),
		Owner:         m.OwnerID.ValueString(),
		Consumer:      m.AccountID.ValueString(),
		Status:        reservation.BillingStatus(m.Status.ValueString()),
		Expires:       timeOf(m.ExpiresAt),
	}
}

func (m *billingModel) observe(bill sharing.Bill) {
	m.ID = m.ReservationID
	m.OwnerID = optionalString(bill.Owner)
	m.AccountID = optionalString(bill.Consumer)
	m.Status = types.StringValue(string(bill.Status))
	m.ExpiresAt = timeValue(bill.Expires)
}

// planStatus leaves the status to the apply if that makes a call, and otherwise keeps it.
func (m *billingModel) planStatus(state billingModel, calls bool) {
	m.Status, m.ExpiresAt = state.Status, state.ExpiresAt
	if calls {
		m.Status, m.ExpiresAt = types.StringUnknown(), timetypes.NewRFC3339Unknown()
	}
}

func (e *environment) billing(ctx context.Context, m billingModel) (sharing.Billing, error) {
	clients, err := e.sharing(ctx, m.Region)
	return sharing.Billing(clients), err
}

// readBilling never removes the resource, so that a plan can say what became of the request.
func (e *environment) readBilling(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse,
	read func(sharing.Billing, context.Context, sharing.Bill) (sharing.Bill, error),
) {
	var model billingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &model)...)
	imported := model.ReservationID.IsNull()
	model.ReservationID = model.ID
	client, err := e.billing(ctx, model)
	if failed(&resp.Diagnostics, "Could not reach the account", err) {
		return
	}
	bill, err := read(client, ctx, model.bill())
	nothingThere := bill.Status == reservation.BillingMissing || bill.Status == reservation.BillingEnded
	if err == nil && imported && nothingThere {
		err = errors.New("this account has none for a live reservation of that ID. " +
			"Import an assignment with the owner's provider, and an accepter with the consumer's")
	}
	if failed(&resp.Diagnostics, "Could not read the billing request for "+model.ID.ValueString(), err) {
		return
	}
	model.observe(bill)
	resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
}
