package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/market"
)

func (f *adviceFlags) addHeld(cmd *cobra.Command, request *advice.Request) error {
	instanceType := request.Pool.InstanceType
	for _, text := range f.held {
		holding, err := parseAdviceHolding(text, f.usage.pool.InstanceTypes)
		if err != nil {
			return fmt.Errorf("--held %q: %w", text, err)
		}
		holding.InstanceType = cmp.Or(holding.InstanceType, instanceType)
		request.Held = append(request.Held, holding)
	}
	if len(f.held) > 0 {
		request.HeldFrom = append(request.HeldFrom, "--held")
	}
	if cmd.Flags().Changed("already-committed") {
		const source = "--already-committed"
		count := f.alreadyCommitted / advice.UnitsPerInstance(request.History, instanceType)
		request.Held = append(request.Held, advice.Holding{InstanceType: instanceType, Count: count, Source: source})
		request.HeldFrom = append(request.HeldFrom, source)
	}
	return nil
}

func (f *adviceFlags) addInventories(request *advice.Request, now time.Time, maxAgeDays float64) error {
	for _, path := range f.inventories {
		file, err := os.Open(path)
		if err != nil {
			return fmt.Errorf("--inventory: %w", err)
		}
		taken, err := market.ReadInventory(file)
		err = cmp.Or(err, file.Close(), market.CheckInventory(taken, request.Pool.Region, now, maxAgeDays))
		if err != nil {
			return fmt.Errorf("--inventory %s: %w", path, err)
		}
		market.AddInventory(request, taken, path)
	}
	return nil
}

// parseAdviceHolding reads the same form as capacity ladder does.
func parseAdviceHolding(text string, poolTypes []string) (advice.Holding, error) {
	held, err := parseLadderHeld(text)
	holding := advice.Holding{InstanceType: held.InstanceType, Count: held.Quantity, Source: "--held"}
	if !held.Starts.IsZero() {
		holding.Start = &held.Starts
	}
	if !held.Expires.IsZero() {
		holding.End = &held.Expires
	}
	if err == nil && held.InstanceType != "" && !slices.Contains(poolTypes, held.InstanceType) {
		err = errors.New("its type is not in the pool: add it to --instance-types, or leave it out")
	}
	return holding, err
}
