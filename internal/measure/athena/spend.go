package athena

import (
	"context"
	"errors"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// readSpend returns the On-Demand dollars of each hour that a Savings Plan could cover.
func (s Spec) readSpend(
	ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window,
) (usage.Series, error) {
	if s.IncludeSpot {
		return usage.Series{}, errors.New("no Savings Plan covers Spot: leave out include_spot")
	}
	bill, err := s.ask(ctx, access, s.ofSpend(pool), pool.Region, window)
	if err != nil {
		return usage.Series{}, err
	}
	if len(bill.lines) == 0 {
		return usage.Series{}, fmt.Errorf("no line in the window bills usage of %s that a Savings Plan could cover: "+
			"check the types, the region and the accounts, and that the table's partitions are loaded", pool.InWords())
	}
	series, err := bill.series(bill.lines, func(l line) float64 { return l.amount })
	series.Caveats = bill.caveats(usage.SpendCaveat)
	series.ReadAs = s.readAs("dollars from line_item_unblended_cost", pool)
	return series, err
}
