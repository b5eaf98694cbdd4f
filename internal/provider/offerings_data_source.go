package provider

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

type offeringsArgs struct {
	Region        string              `json:"region"`
	InstanceType  string              `json:"instance_type"`
	Count         int                 `json:"instance_count"`
	UltraServer   string              `json:"ultraserver_type"`
	Days          int                 `json:"duration_days"`
	EarliestStart time.Time           `json:"earliest_start"`
	LatestEnd     time.Time           `json:"latest_end"`
	Ignored       reservation.Ignored `json:"ignore_limits"`
}

type offerings struct {
	Region    string        `json:"region"`
	Offerings []offeringRow `json:"offerings"`
}

type offeringRow struct {
	ID           string    `json:"id"`
	InstanceType string    `json:"instance_type"`
	Count        int       `json:"instance_count"`
	Zone         string    `json:"availability_zone"`
	Start        time.Time `json:"start_date"`
	End          time.Time `json:"end_date"`
	Hours        float64   `json:"duration_hours"`
	Fee          float64   `json:"upfront_fee"`
	Currency     string    `json:"currency"`
	InstanceRate float64   `json:"instance_hour_rate"`
	GPURate      *float64  `json:"gpu_hour_rate"`
	Segments     int       `json:"segments"`
	Fits         bool      `json:"fits"`
}

func newOfferingsDataSource() datasource.DataSource {
	return &dataSource[offeringsArgs, offerings]{
		name:        "capacity_block_offerings",
		failure:     "Could not search for blocks",
		read:        readOfferings,
		description: "The Capacity Blocks on sale for a shape, cheapest first. It buys nothing.",
		attributes: dataAttributes{
			"region": regionArgument,
			"instance_type": optional.text("Instance type. Set it with `instance_count`, or set `ultraserver_type`.",
				typeOrUltraServer...),
			"instance_count": optional.whole("Instances.",
				int64validator.AtLeast(1), int64validator.AlsoRequires(path.MatchRoot("instance_type"))),
			"ultraserver_type": optional.text("Type of one UltraServer, such as `u-p6e-gb200x72`.",
				stringvalidator.LengthAtLeast(1)),
			"duration_days": required.whole("Whole days up to 14, then whole weeks up to 182 days.",
				int64validator.Between(1, 3660)),
			"earliest_start": optional.time("Earliest start. Default: now."),
			"latest_end":     optional.time("Latest end."),
			"ignore_limits": optional.set("Booking limits to leave to AWS, as on `capacity_block`.",
				validBlockLimit),
			"offerings": result.objects("The offers. AWS gives at most a few.", dataAttributes{
				"id": result.text(
					"Offering ID. It is new at every search, so do not pass it to a resource."),
				"instance_type":     result.text("Instance type."),
				"instance_count":    result.whole("Instances."),
				"availability_zone": result.text("Zone."),
				"start_date":        result.text("Start."),
				"end_date":          result.text("End."),
				"duration_hours": result.number(
					"Real length. A block that starts at once is shorter or longer than asked."),
				"upfront_fee":        result.number("The whole price."),
				"currency":           result.text("Its currency."),
				"instance_hour_rate": result.number("Fee per instance and hour."),
				"gpu_hour_rate":      result.number("Fee per GPU and hour. Null for a type that the catalog lacks."),
				"segments": result.whole(
					"Above 1, it is several reservations in turn, perhaps in different zones."),
				"fits": result.flag(
					"Whether `capacity_block` would consider it: one segment, in dollars, and at least as long as " +
						"asked."),
			}),
		},
	}
}

func readOfferings(ctx context.Context, env *environment, args offeringsArgs) (offerings, error) {
	search := reservation.Search{
		UltraServer:   args.UltraServer,
		InstanceType:  args.InstanceType,
		Count:         args.Count,
		Days:          args.Days,
		EarliestStart: args.EarliestStart,
		LatestEnd:     args.LatestEnd,
		Ignored:       args.Ignored,
	}
	err := errors.Join(search.CheckShape()...)
	if err != nil {
		return offerings{}, err
	}
	client, err := env.reservationsIn(ctx, args.Region)
	if err != nil {
		return offerings{}, err
	}
	offers, err := client.Offers(ctx, search)
	if err != nil {
		return offerings{}, err
	}
	rows := []offeringRow{}
	for _, offer := range offers {
		rows = append(rows, newOfferingRow(offer, search))
	}
	return offerings{Region: client.Region, Offerings: rows}, nil
}

func newOfferingRow(offer reservation.Offer, search reservation.Search) offeringRow {
	row := offeringRow{
		ID:           offer.ID,
		InstanceType: offer.InstanceType,
		Count:        offer.Count,
		Zone:         offer.Zone,
		Start:        offer.Start.UTC(),
		End:          offer.End.UTC(),
		Hours:        decimal.Round(offer.Hours()),
		Fee:          offer.Fee,
		Currency:     offer.Currency,
		InstanceRate: decimal.Round(offer.InstanceRate()),
		Segments:     offer.Segments,
		Fits:         search.Fits(offer),
	}
	gpuRate, known := offer.GPURate()
	if known {
		row.GPURate = new(decimal.Round(gpuRate))
	}
	return row
}
