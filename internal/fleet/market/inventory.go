package market

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// mostInventoryBytes is far above a real fleet's.
const mostInventoryBytes = 256 << 20

const takeInventory = "write one with capacity inventory --format json"

// ReadInventory reads the JSON of capacity inventory, however a shell has encoded it.
func ReadInventory(file io.Reader) (inventory.Inventory, error) {
	var read inventory.Inventory
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, mostInventoryBytes+1))
	if err != nil {
		return read, err
	}
	if len(text) > mostInventoryBytes {
		return read, errors.New("it is over 256 MiB: take the inventory of one region")
	}
	err = json.Unmarshal(text, &read)
	switch {
	case err != nil:
		return read, fmt.Errorf("it is not an inventory (%w): %s", err, takeInventory)
	case read.Holdings == nil || read.MeasuredAt.IsZero():
		return read, fmt.Errorf("it is not an inventory, since it lacks holdings or measured_at: %s", takeInventory)
	case read.FormatVersion > inventory.FormatVersion:
		return read, fmt.Errorf("it has format %d, which a later release wrote: upgrade", read.FormatVersion)
	}
	return read, checkHoldings(read.Holdings, text)
}

// checkHoldings reads the counts again, since one that is missing would pass for 0.
func checkHoldings(holdings []inventory.Holding, text []byte) error {
	var written struct{ Holdings []struct{ Count *int } }
	err := json.Unmarshal(text, &written)
	if err != nil {
		return err
	}
	for i, holding := range holdings {
		lacksCount := written.Holdings[i].Count == nil || holding.Count < 0
		lacksPool := holding.InstanceType == "" || holding.Region == ""
		if holdsCapacity(holding) && (lacksCount || lacksPool) {
			return fmt.Errorf("holdings[%d] needs an instance_type, a region and a count: %s", i, takeInventory)
		}
	}
	return nil
}

// CheckInventory refuses one that cannot say what a region holds now.
func CheckInventory(taken inventory.Inventory, region string, now time.Time, maxAgeDays float64) error {
	ageDays := now.Sub(taken.MeasuredAt).Hours() / 24
	if ageDays > maxAgeDays {
		return fmt.Errorf("it was taken on %s, and may be at most %s days old: %s",
			taken.MeasuredAt.UTC().Format(time.DateOnly), words.Number(maxAgeDays), takeInventory)
	}
	if len(taken.Regions) > 0 && !slices.Contains(taken.Regions, region) {
		return fmt.Errorf("it does not cover the region %q: %s --region REGION", region, takeInventory)
	}
	return nil
}

func holdsCapacity(holding inventory.Holding) bool {
	isDiscount := holding.Kind == inventory.SavingsPlan || holding.Kind == inventory.ReservedInstance
	return holding.ReservesCapacity || !isDiscount
}

// AddInventory counts the capacity that an inventory has in the request's region, and notes its discounts and gaps.
func AddInventory(request *advice.Request, taken inventory.Inventory, source string) {
	region := request.Pool.Region
	request.HeldFrom = append(request.HeldFrom, source)
	discounts := 0
	for _, holding := range taken.Holdings {
		inRegion := holding.Region == region || holding.Region == ""
		mayCoverPool := holding.Kind == inventory.SavingsPlan || holding.InstanceType == request.Pool.InstanceType
		switch {
		case !inRegion:
		case holdsCapacity(holding):
			request.TakenNames = append(request.TakenNames, holding.Name)
			request.Held = append(request.Held, advice.Holding{
				ID:           holding.ID,
				InstanceType: holding.InstanceType,
				Count:        float64(holding.Count),
				Zone:         holding.Zone,
				ZoneID:       holding.ZoneID,
				Start:        holding.Start,
				End:          holding.End,
				Source:       source,
				Kind:         string(holding.Kind),
			})
		case mayCoverPool:
			discounts++
		}
	}
	if discounts > 0 {
		request.Warnings = append(request.Warnings, fmt.Sprintf(
			"This usage may already be covered by %s (Savings Plans or regional Reserved Instances, in %s). "+
				"No total counts them, and usage is discounted only once.", words.Count(discounts, "discount"), source))
	}
	harmless := []inventory.Subject{inventory.Use, inventory.Billing, inventory.Prices}
	for _, gap := range taken.Gaps {
		hidesHoldings := !slices.Contains(harmless, gap.Subject)
		if hidesHoldings && (gap.Region == region || gap.Region == "") {
			request.Warnings = append(request.Warnings, fmt.Sprintf(
				"More may be held than is counted: %s has a gap (account %s, %s). %s",
				source, gap.Account, gap.Subject, gap.Reason))
		}
	}
}
