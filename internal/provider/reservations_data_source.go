package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

var validState = stringvalidator.OneOf("pending", "assessing", "scheduled", "delayed", "payment-pending", "active", "unavailable",
	"cancelling", "unsupported", "failed", "payment-failed", "expired", "cancelled")

type inventoryArgs struct {
	Region        string              `json:"region"`
	InstanceTypes []string            `json:"instance_types"`
	Zones         []string            `json:"availability_zones"`
	States        []reservation.State `json:"states"`
	Kinds         []reservation.Kind  `json:"kinds"`
	Tags          map[string]string   `json:"tags"`
	Owner         string              `json:"owner"`
}

type inventory struct {
	Region       string         `json:"region"`
	Owner        string         `json:"owner"`
	MeasuredAt   time.Time      `json:"measured_at"`
	IDs          []string       `json:"ids"`
	Reservations []inventoryRow `json:"reservations"`
}

type inventoryRow struct {
	ID            string            `json:"id"`
	ARN           string            `json:"arn"`
	Name          string            `json:"name,omitempty"`
	Kind          reservation.Kind  `json:"kind"`
	State         reservation.State `json:"state"`
	Region        string            `json:"region"`
	InstanceType  string            `json:"instance_type"`
	Zone          string            `json:"availability_zone"`
	ZoneID        string            `json:"availability_zone_id,omitempty"`
	Count         int               `json:"instance_count"`
	Available     int               `json:"available_count"`
	Match         string            `json:"instance_match_criteria"`
	Tenancy       string            `json:"tenancy"`
	Start         *time.Time        `json:"start_date"`
	End           *time.Time        `json:"end_date"`
	CommitmentEnd *time.Time        `json:"commitment_end_date"`
	OwnerID       string            `json:"owner_id"`
	Owned         bool              `json:"owned"`
	SourceID      string            `json:"source_id,omitempty"`
	Tags          map[string]string `json:"tags"`
}

func newReservationsDataSource() datasource.DataSource {
	return &dataSource[inventoryArgs, inventory]{
		name: "capacity_reservations", failure: "Could not list the reservations", read: readInventory,
		description: "The reservations that an account holds or is given, of every kind. The gate adds those of other states to each pool.",
		attributes: dataAttributes{
			"region":             regionArgument,
			"instance_types":     optional.set("Keep these types.", validInstanceType),
			"availability_zones": optional.set("Keep these zones, by name or ID."),
			"states":             optional.set("Keep these states. Default: all that have not ended.", validState),
			"kinds":              optional.set("Keep these of `immediate`, `future`, `block` and `loan`.", stringvalidator.OneOf("immediate", "future", "block", "loan")),
			"tags":               optional.mapOf("Keep those with all these tags. An account sees only its own tags on a shared reservation.", types.StringType),
			"owner":              echoed.text("`self`, `others` (shared with this account) or `any` (default).", stringvalidator.OneOf("self", "others", "any")),

			"measured_at": result.text("When this was read."),
			"ids":         result.list("The IDs, in order.", types.StringType),
			"reservations": result.objects("The reservations, in order of ID. A slice is a row of its own.", dataAttributes{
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
				"tags":                    result.mapOf("All its tags.", types.StringType),
			}),
		},
	}
}

func readInventory(ctx context.Context, env *environment, args inventoryArgs) (inventory, error) {
	client, err := env.reservationsIn(ctx, args.Region)
	if err != nil {
		return inventory{}, err
	}
	listing, err := client.List(ctx)
	if err != nil {
		return inventory{}, err
	}
	found := inventory{Region: client.Region, Owner: "any", MeasuredAt: env.clock.Now().UTC().Truncate(time.Second), IDs: []string{}, Reservations: []inventoryRow{}}
	filter := reservation.Filter{InstanceTypes: args.InstanceTypes, Zones: args.Zones, States: args.States, Kinds: args.Kinds, Tags: args.Tags}
	if args.Owner == "self" || args.Owner == "others" {
		found.Owner, filter.Owned = args.Owner, new(args.Owner == "self")
	}
	for _, r := range client.Select(listing, filter) {
		found.IDs = append(found.IDs, r.ID)
		found.Reservations = append(found.Reservations, inventoryRow{
			ID: r.ID, ARN: r.ARN, Name: r.Name(), Kind: r.Kind, State: r.State, Region: r.Region, InstanceType: r.InstanceType, Zone: r.Zone, ZoneID: r.ZoneID,
			Count: r.Size(), Available: r.Available, Match: r.Match, Tenancy: r.Tenancy,
			Start: optionalTime(r.Start), End: optionalTime(r.End), CommitmentEnd: optionalTime(r.CommitmentEnd),
			OwnerID: r.Owner, Owned: r.Owner == client.Account, SourceID: r.SourceID(), Tags: r.Tags,
		})
	}
	return found, nil
}
