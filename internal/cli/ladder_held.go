package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/ladder"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/market"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

// parseLadderHeld reads [TYPE=]COUNT[,END[,START]]. The count is left in Quantity, since the pool says what it counts.
func parseLadderHeld(text string) (ladder.Held, error) {
	var held ladder.Held
	countText, dates, hasEnd := strings.Cut(text, ",")
	endText, startText, hasStart := strings.Cut(dates, ",")
	instanceType, afterType, hasType := strings.Cut(countText, "=")
	if hasType {
		held.InstanceType = strings.ToLower(strings.TrimSpace(instanceType))
		countText = afterType
	}
	var err error
	held.Quantity, err = strconv.ParseFloat(strings.TrimSpace(countText), 64)
	if err != nil {
		return held, errors.New("write a count and when it ends, like 4,2027-03-01 or p5.48xlarge=4,2027-03-01")
	}
	if hasEnd {
		held.Expires, err = parseTime(endText)
	}
	if hasStart && err == nil {
		held.Starts, err = parseTime(startText)
	}
	return held, err
}

// addHeld returns the inventory's caveats. As in capacity advise, --held counts instances if the pool has types.
func (f *ladderFlags) addHeld(measured measure.Measurement, now time.Time) ([]string, error) {
	countsInstances := len(measured.UnitsPerInstance) > 0 && measured.Unit != catalog.HourlySpend
	for i := range f.spec.Held {
		held := &f.spec.Held[i]
		if countsInstances || held.InstanceType != "" {
			held.InstanceCount, held.Quantity = held.Quantity, 0
		}
	}
	if len(f.inventories) == 0 {
		return nil, nil
	}
	var taken []inventory.Inventory
	for _, path := range f.inventories {
		one, err := readLadderInventory(path, measured, now)
		if err != nil {
			return nil, fmt.Errorf("--inventory %s: %w", path, err)
		}
		taken = append(taken, one)
	}
	return market.AddToLadder(&f.spec, taken, measured.Region, measured.Zones), nil
}

func readLadderInventory(path string, measured measure.Measurement, now time.Time) (inventory.Inventory, error) {
	countsSpend := measured.Unit == catalog.HourlySpend
	namesPool := len(measured.UnitsPerInstance) > 0 && measured.Region != ""
	if !countsSpend && !namesPool {
		return inventory.Inventory{}, errors.New(
			"to pick out the pool's holdings, give --instance-types, --region and --unit")
	}
	file, err := os.Open(path)
	if err != nil {
		return inventory.Inventory{}, err
	}
	taken, err := market.ReadInventory(file)
	if countsSpend {
		// Spend is pooled over all regions, so there is no one region that the inventory must cover.
		taken.Regions = nil
	}
	return taken, cmp.Or(err, file.Close(), market.CheckInventory(taken, measured.Region, now, ladder.MaxAgeDays))
}
