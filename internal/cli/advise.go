package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	measurefile "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
)

type adviseFlags struct {
	advice                adviceFlags
	format, product, into string
}

// adviceJSON is capacity_options' table, with the floor that it rests on.
type adviceJSON struct {
	advice.Result
	// Evidence is null if nothing was measured.
	Evidence *measure.Measurement `json:"evidence"`
}

func adviseCommand(env Env) *cobra.Command {
	var f adviseFlags
	cmd := &cobra.Command{
		Use:   "advise [FILE]",
		Short: "Price each way to get the capacity, and recommend one",
		Long: "Price each way to get the capacity that you need, and recommend one or say to wait. It buys " +
			"nothing.\n\n" +
			"The count is the floor (the least that you used in any hour), less what you hold. The order is " +
			"for the first of --instance-types, in the first of --zones. If you have AWS credentials, AWS " +
			"supplies the prices, offers and holdings that no flag gives.\n\n" +
			"The usage comes from a FILE (a CSV, Parquet or Slurm export), or from Prometheus, CloudWatch, " +
			"Capacity Manager or Athena.",
		Example: examples(
			example("Compare the options at your own prices, for one GPU and hour",
				`capacity advise gpus.csv --unit gpu --instance-types p5.48xlarge \`,
				"  --region us-east-1 --on-demand-rate 3.99 --committed-rate 3.19"),
			example("Take the prices from AWS, and write the order as Terraform",
				`capacity advise gpus.csv --unit gpu --instance-types p5.48xlarge \`,
				"  --zones us-east-1a --duration-days 90 --format hcl --into . > order.tf"),
		),
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args, env) },
	}
	f.advice.register(cmd)
	choiceFlag(cmd, &f.format, "format", "text", "`form` of the output", "text", "json", "hcl", "html")
	var products []string
	for _, product := range advice.Products {
		products = append(products, string(product))
	}
	choiceFlag(cmd, &f.product, "product", "", "`option` that --format hcl orders (default: the recommended one)",
		products...)
	cmd.Flags().StringVar(&f.into, "into", "",
		"`folder` of the configuration that --format hcl adds to, so that it repeats no block, address or name")
	return cmd
}

func (f *adviseFlags) run(cmd *cobra.Command, args []string, env Env) error {
	err := f.checkPool()
	if err != nil {
		return err
	}
	var folder adviceFolder
	if f.format == "hcl" {
		folder, err = readAdviceFolder(f.into, env.Stdout)
	}
	if err != nil {
		return err
	}
	// They go first, since a refusal also leaves the file empty.
	for _, warning := range folder.warnings() {
		fmt.Fprintln(env.Stderr, "Warning:", warning)
	}
	f.advice.takenNames = folder.takenNames()
	advised, err := f.advice.advise(cmd, args, env)
	if err != nil {
		return err
	}
	switch f.format {
	case "json":
		output := adviceJSON{Result: advised.result}
		if advised.isMeasured() {
			output.Evidence = &advised.measured
		}
		return writeJSON(env.Stdout, output)
	case "hcl":
		return f.writeHCL(env, advised, folder)
	case "html":
		return decidereport.AdvicePage(env.Stdout, advised.result, advised.measured)
	}
	return decidereport.Advice(env.Stdout, advised.result, advised.measured)
}

// checkPool takes no region from the environment, since usage may cover several and only the user knows which is meant.
func (f *adviseFlags) checkPool() error {
	pool := f.advice.usage.pool
	namesZone := len(pool.Zones) > 0 && advice.RegionOf(pool.Zones[0]) != ""
	switch {
	case len(pool.InstanceTypes) == 0:
		return errors.New("name what to order with --instance-types, such as p5.48xlarge")
	case pool.Region == "" && !namesZone:
		return errors.New("name the region with --region: capacity is held in one, and usage may cover several regions")
	case f.product != "" && f.format != "hcl":
		return errors.New("--product chooses what --format hcl orders: add that, or leave it out")
	case f.into != "" && f.format != "hcl":
		return errors.New("--into names the folder that --format hcl joins: add that, or leave it out")
	}
	return nil
}

func (f *adviseFlags) writeHCL(env Env, a advised, folder adviceFolder) error {
	config := decidereport.AdviceConfig{
		Result:   a.result,
		Option:   a.result.Chosen(),
		Profile:  f.advice.usage.profile,
		Pricing:  a.pricing,
		Existing: folder.existing(),
	}
	if f.product != "" && f.product != string(a.result.Recommended) {
		i := slices.IndexFunc(a.result.Options, func(o advice.Option) bool { return string(o.Product) == f.product })
		if i < 0 {
			return errors.New("there is no quote: give one with --quote")
		}
		config.Option = a.result.Options[i]
	}
	var err error
	if a.isMeasured() {
		config.Floor, err = floorConfigOf(a)
	}
	if err == nil {
		err = decidereport.AdviceHCL(env.Stdout, config)
	}
	if err != nil {
		return err
	}
	// Standard output usually goes to a file unread.
	for _, warning := range a.result.Warnings {
		fmt.Fprintln(env.Stderr, "Warning:", words.OneLine(warning))
	}
	for _, caveat := range a.result.Notes() {
		fmt.Fprintln(env.Stderr, "Note:", words.OneLine(caveat))
	}
	if a.result.Demand.Held > 0 && !folder.isKnown {
		fmt.Fprintln(env.Stderr, "Note: It adds to what is held. Save it as a new file, and keep the earlier ones.")
	}
	if len(config.Option.Gate.Waivers) > 0 {
		fmt.Fprintln(env.Stderr, "Warning: it needs the waivers at its top to pass the gate.")
	}
	return nil
}

// floorConfigOf makes a file's path absolute, since the configuration may be saved anywhere.
func floorConfigOf(a advised) (*decidereport.FloorConfig, error) {
	floor := decidereport.FloorConfig{Pool: a.usage.pool, Window: a.usage.window, Source: a.usage.choice}
	floor.Pool.Zones = a.zones
	if floor.Source.File == nil {
		return &floor, nil
	}
	file := *floor.Source.File
	absolute, err := filepath.Abs(file.Path)
	file.Path = absolute
	if file.MissingStart == measurefile.MissingStartSkip {
		// It is the default, which the flag fills in.
		file.MissingStart = ""
	}
	floor.Source.File = &file
	return &floor, err
}
