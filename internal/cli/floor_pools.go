package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/settings"
)

// poolsJSON has changes only with --update.
type poolsJSON struct {
	measure.Pools
	Changes []settings.Change `json:"changes,omitempty"`
}

// runPools is capacity floor with --all-pools, --update or both.
func (f *floorFlags) runPools(cmd *cobra.Command, request usageRequest) error {
	env := request.env
	err := f.checkPoolsFlags(cmd)
	if err != nil {
		return err
	}
	if f.update != "" {
		request, err = request.forUpdateOf(f.update)
		if err != nil {
			return err
		}
	}
	if f.allPools && !cmd.Flags().Changed("region") {
		request = request.inEveryRegion()
	}
	pools, err := f.measurePools(cmd.Context(), request)
	if err != nil {
		return err
	}
	result := poolsJSON{Pools: pools}
	if f.update != "" {
		result.Changes, err = updateFloors(cmd.Context(), f.update, pools.Each)
		if err != nil {
			return err
		}
		warnOfWeakFloors(env, result.Changes)
	}
	switch {
	case f.format == "json":
		return writeJSON(env.Stdout, result)
	case f.format == "settings":
		return writePoolsSettings(env, pools)
	case f.update != "":
		err = measurereport.Changes(env.Stdout, f.update, result.Changes)
		return errors.Join(err, measurereport.PoolsFacts(env.Stdout, pools))
	}
	return measurereport.PoolsText(env.Stdout, pools)
}

// checkPoolsFlags refuses the flags that do not go with these two.
func (f *floorFlags) checkPoolsFlags(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case given("on-demand-rate"), slices.ContainsFunc(needRates, given):
		return errors.New("a break-even is for one pool's rates: run it without --all-pools and --update")
	case !given("update"):
		return nil
	case f.update == "":
		return errors.New("--update needs the path of the settings, such as capacity.yaml")
	case f.format == "settings":
		return errors.New("--update writes the settings itself: use --format text or json")
	}
	return nil
}

// inEveryRegion keeps the profile's region from narrowing a source that covers them all. It is only where to ask.
func (r usageRequest) inEveryRegion() usageRequest {
	switch {
	case r.choice.CapacityManager != nil:
		r.choice.CapacityManager.Region = cmp.Or(r.choice.CapacityManager.Region, r.pool.Region)
		r.pool.Region = ""
	case r.choice.Athena != nil:
		r.choice.Athena.Region = cmp.Or(r.choice.Athena.Region, r.pool.Region)
		r.pool.Region = ""
	}
	return r
}

func (f *floorFlags) measurePools(ctx context.Context, request usageRequest) (measure.Pools, error) {
	if !f.allPools {
		measured, err := request.measure(ctx)
		return measure.Pools{Each: []measure.Measurement{measured}, Caveats: []string{}}, err
	}
	progress := request.showProgress()
	defer progress.clear()
	return measure.AllPools(ctx, request.access, request.choice, request.pool, request.window)
}

func writePoolsSettings(env Env, pools measure.Pools) error {
	text, changes, err := settings.Update(nil, pools.Each)
	if err != nil {
		return err
	}
	err = checkSomeWritten(changes)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if change.Outcome == settings.NotAdded {
			fmt.Fprintln(env.Stderr, "Warning: left out:", whyNotAdded(change))
		}
	}
	warnOfWeakFloors(env, changes)
	_, err = env.Stdout.Write(text)
	return err
}

// warnOfWeakFloors gives each warning once.
func warnOfWeakFloors(env Env, changes []settings.Change) {
	said := map[string]bool{"": true}
	for _, change := range changes {
		if !said[change.Weakness] {
			fmt.Fprintln(env.Stderr, "Warning: a floor may be too high.", change.Weakness)
		}
		said[change.Weakness] = true
	}
}
