package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/fill"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/topology"
)

// privateState is what Terraform keeps for a resource beside its attributes, and never shows.
type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// privateKey names a value of one type in the private state. The names are stored in users' state, so they may not change.
type privateKey[T any] string

const (
	purchaseRecord privateKey[reservation.Record] = "purchase"
	topologyRecord privateKey[topology.Record]    = "topology"
	fillRecord     privateKey[fill.Record]        = "fill"
	membersRecord  privateKey[members]            = "members"
	// readAs is the account whose credentials last refreshed a billing accepter.
	readAs privateKey[string] = "read_as"

	// Terraform plans a replacement twice: once with the prior state, and then as a create that is given only the
	// first plan's private state. It hands the second plan's private state to the Delete. These keys use that.

	// plannedID tells the second plan which resource it replaces.
	plannedID privateKey[string] = "planned_id"
	// successor tells the Delete what is to be bought after it.
	successor privateKey[reservation.Purchase] = "successor"
	// nextBill tells the Delete of an assignment what its replacement assigns.
	nextBill privateKey[sharing.Bill] = "next_bill"
)

// get returns nil if there is no such value.
func (key privateKey[T]) get(ctx context.Context, private privateState, diags *diag.Diagnostics) *T {
	text, problems := private.GetKey(ctx, string(key))
	diags.Append(problems...)
	if len(text) == 0 {
		return nil
	}
	value := new(T)
	if failed(diags, "Could not read the private state", json.Unmarshal(text, value)) {
		return nil
	}
	return value
}

func (key privateKey[T]) set(ctx context.Context, private privateState, value T, diags *diag.Diagnostics) {
	text, err := json.Marshal(value)
	failed(diags, "Could not write the private state", err)
	diags.Append(private.SetKey(ctx, string(key), text)...)
}

func (key privateKey[T]) remove(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	diags.Append(private.SetKey(ctx, string(key), nil)...)
}
