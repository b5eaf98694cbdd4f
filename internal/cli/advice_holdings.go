package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
)

func (f *adviceFlags) addHoldings(cmd *cobra.Command, request *advice.Request, _ time.Time) error {
	instanceType := request.Pool.InstanceType
	for _, text := range f.held {
		holding, err := parseAdviceHolding(text)
		if err != nil {
			return err
		}
		holding.InstanceType = instanceType
		request.Held = append(request.Held, holding)
	}
	if len(f.held) > 0 {
		request.HeldFrom = append(request.HeldFrom, "--held")
	}
	if cmd.Flags().Changed("already-committed") {
		const source = "--already-committed"
		_, isAmount := parseAmount(fmt.Sprint(f.alreadyCommitted))
		if !isAmount {
			return fmt.Errorf("%s is %v: give a number, from 0 up", source, f.alreadyCommitted)
		}
		count := f.alreadyCommitted / advice.UnitsPerInstance(request.History, instanceType)
		request.Held = append(request.Held, advice.Holding{InstanceType: instanceType, Count: count, Source: source})
		request.HeldFrom = append(request.HeldFrom, source)
	}
	return nil
}

func parseAdviceHolding(text string) (advice.Holding, error) {
	countText, endText, hasEnd := strings.Cut(text, ",")
	count, isAmount := parseAmount(countText)
	if !isAmount {
		return advice.Holding{}, fmt.Errorf("--held %q is not a count of instances: write it like 4 or 4,2027-03-01", text)
	}
	holding := advice.Holding{Count: count, Source: "--held"}
	if hasEnd {
		end, err := parseTime(endText)
		if err != nil {
			return holding, fmt.Errorf("--held: %w", err)
		}
		holding.End = &end
	}
	return holding, nil
}
