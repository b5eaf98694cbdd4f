package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
)

func (p *capacityProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		newFloorDataSource,
		newBreakEvenDataSource,
		newReservationsDataSource,
		newOfferingsDataSource,
		newPriceDataSource,
		newBacktestDataSource,
		newLadderDataSource,
		newMixDataSource,
		newRampDataSource,
		newOptionsDataSource,
		newHealthDataSource,
		newQuotaDataSource,
		newWasteDataSource,
	}
}
