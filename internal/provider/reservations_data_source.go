package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
)

var validState = stringvalidator.OneOf(
	"pending", "assessing", "scheduled", "delayed", "payment-pending", "active", "unavailable",
	"cancelling", "unsupported", "failed", "payment-failed", "expired", "cancelled")

func newReservationsDataSource() datasource.DataSource {
	return &dataSource[fleet.ReservationsSpec, fleet.Reservations]{
		name:    "capacity_reservations",
		failure: "Could not list the reservations",
		read:    readReservations,
		description: "The reservations that an account holds or is given, of every kind. " +
			"The gate adds those of other states to each pool.",
		attributes: dataAttributes{
			"region":             regionArgument,
			"instance_types":     optional.set("Keep these types.", validInstanceType),
			"availability_zones": optional.set("Keep these zones, by name or ID."),
			"states":             optional.set("Keep these states. Default: all that have not ended.", validState),
			"kinds": optional.set("Keep these of `immediate`, `future`, `block` and `loan`.",
				stringvalidator.OneOf("immediate", "future", "block", "loan")),
			"tags": optional.mapOf(
				"Keep those with all these tags. An account sees only its own tags on a shared reservation.",
				types.StringType),
			"owner": echoed.text("`self`, `others` (shared with this account) or `any` (default).",
				stringvalidator.OneOf(fleet.OwnerSelf, fleet.OwnerOthers, fleet.OwnerAny)),

			"account_id":  result.text("The account that was asked. The gate's report names it."),
			"measured_at": result.text("When this was read."),
			"ids":         result.list("The IDs, in order.", types.StringType),
			"reservations": result.objects("The reservations, in order of ID. "+
				"Each slice, and each reservation of a fill, is a row.",
				dataAttributes{
					"id":                      result.text("ID."),
					"arn":                     result.text("ARN."),
					"name":                    result.text("Its `name`, if this provider manages it."),
					"kind":                    result.text("`immediate`, `future`, `block` or `loan`."),
					"state":                   result.text("AWS's state."),
					"region":                  result.text("Region."),
					"instance_type":           result.text("Instance type."),
					"availability_zone":       result.text("Zone, by this account's name for it."),
					"availability_zone_id":    result.text("Zone ID, which is the same in every account."),
					"instance_count":          result.whole("Instances that it has, or will have on delivery."),
					"available_count":         result.whole("Free slots."),
					"instance_match_criteria": result.text("`open` or `targeted`."),
					"tenancy":                 result.text("`default` or `dedicated`."),
					"start_date":              result.text("Start."),
					"end_date":                result.text("End, or null."),
					"commitment_end_date":     result.text("End of its commitment, or null."),
					"owner_id":                result.text("The owner's account."),
					"owned":                   result.flag("Whether that is this account."),
					"source_id":               result.text("The reservation that a slice or a loan came from."),
					"fill_id":                 result.text("The `capacity_fill` that it is part of, or null."),
					"tags":                    result.mapOf("All its tags.", types.StringType),
				}),
		},
	}
}

func readReservations(ctx context.Context, env *environment, spec fleet.ReservationsSpec) (fleet.Reservations, error) {
	client, err := env.reservationsIn(ctx, spec.Region)
	if err != nil {
		return fleet.Reservations{}, err
	}
	return fleet.ListReservations(ctx, client, spec, env.clock)
}
