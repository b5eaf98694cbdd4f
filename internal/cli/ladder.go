package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/ladder"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

type ladderFlags struct {
	usage             usageFlags
	spec              ladder.Spec
	held, inventories []string
	limit, format     string
}

// ladderJSON is capacity_ladder's results, with how the usage was read.
type ladderJSON struct {
	ladder.Result
	ReadAs string `json:"read_as"`
}

func ladderCommand(env Env) *cobra.Command {
	var f ladderFlags
	cmd := &cobra.Command{
		Use:   "ladder [FILE]",
		Short: "Say how much to commit to this week",
		Long: "Say how much to commit to this week. A ladder is a commitment that you top up every week, so that " +
			"it also expires a little at a time. The command replays that habit over your history, and " +
			"compares it with the best that hindsight allows.\n\n" +
			"The usage comes from a FILE (a CSV, Parquet or Slurm export), or from Prometheus, CloudWatch, " +
			"Capacity Manager or Athena.",
		Example: examples(
			example("This week's purchase, if you hold one instance already",
				`capacity ladder gpus.csv --unit gpu --instance-types p5.48xlarge \`,
				"  --region us-east-1 --on-demand-rate 3.99 --committed-rate 3.19 --held 1"),
			example("This week's Savings Plan, from hourly spend, at a discount of 28%",
				`capacity ladder spend.csv --unit hourly_spend \`,
				"  --on-demand-rate 1 --committed-rate 0.72 --inventory inventory.json"),
		),
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args, env) },
	}
	f.usage.register(cmd, decide.BacktestWindowDays)
	flags := cmd.Flags()
	windowDays := flags.Lookup("window-days")
	windowDays.Usage = "`days` of history to read (default: all of a file, and five years of another source)"
	windowDays.DefValue = "0"
	flags.Float64Var(&f.spec.OnDemandRate, "on-demand-rate", 0,
		"on-demand `price` of one unit for one hour; 1 for hourly_spend")
	flags.Float64Var(&f.spec.CommittedRate, "committed-rate", 0, "committed `price` of one unit for one hour")
	flags.IntVar(&f.spec.TermDays, "term-days", 0,
		"`days` that each purchase lasts (default 182, or 365 for hourly_spend)")
	choiceFlag(cmd, &f.limit, "limit", string(ladder.FloorLimit),
		"`ceiling` on what to hold (above the floor needs a waiver)",
		string(ladder.FloorLimit), string(ladder.ForecastLimit))
	flags.StringArrayVar(&f.held, "held", nil,
		"a `holding`, as [TYPE=]COUNT[,END[,START]]; COUNT is instances, or units if the usage has no types, or a "+
			"Savings Plan's commitment; may be repeated")
	flags.Float64Var(&f.spec.HeldDiscount, "held-discount", 0,
		"for hourly_spend, the discount of the Savings Plans that you hold, as a `share` such as 0.45 (default: "+
			"from the bill, or else 0.72)")
	flags.StringArrayVar(&f.inventories, "inventory", nil,
		"what you hold, as a `file` from capacity inventory --format json; may be repeated")
	flags.IntVar(&f.spec.MaxIgnoredHours, "max-ignored-hours", 0,
		"skipped or excluded `hours` that the gate allows in 90 days")
	choiceFlag(cmd, &f.format, "format", "text", "`form` of the output", "text", "json", "html")
	return cmd
}

func (f *ladderFlags) run(cmd *cobra.Command, args []string, env Env) error {
	err := f.readTerms(cmd)
	if err != nil {
		return err
	}
	measured, err := f.measure(cmd, args, env)
	if err != nil {
		return err
	}
	f.spec.History = measured.History
	inventoryCaveats, err := f.addHeld(measured, env.Now())
	if err != nil {
		return err
	}
	result, err := ladder.Plan(f.spec, env.Now())
	if err != nil {
		return err
	}
	result.Caveats = slices.Concat(result.Caveats, inventoryCaveats, measured.Caveats)
	switch f.format {
	case "json":
		return writeJSON(env.Stdout, ladderJSON{Result: result, ReadAs: measured.ReadAs})
	case "html":
		return decidereport.LadderPage(env.Stdout, result, measured)
	}
	return decidereport.Ladder(env.Stdout, result, measured)
}

// readTerms finds the mistakes that need no data to see.
func (f *ladderFlags) readTerms(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	if !given("on-demand-rate") || !given("committed-rate") {
		return errors.New("a ladder needs --on-demand-rate and --committed-rate: for 25% off, give 1 and 0.75")
	}
	f.spec.Limit = ladder.Limit(f.limit)
	for _, text := range f.held {
		held, err := parseLadderHeld(text)
		if err != nil {
			return fmt.Errorf("--held %q: %w", text, err)
		}
		f.spec.Held = append(f.spec.Held, held)
	}
	if given("term-days") {
		return ladder.CheckTerm(f.spec.TermDays)
	}
	return nil
}

func (f *ladderFlags) measure(cmd *cobra.Command, args []string, env Env) (measure.Measurement, error) {
	request, err := f.usage.request(cmd, args, env)
	if err != nil {
		return measure.Measurement{}, err
	}
	if cmd.Flags().Changed("window-days") {
		return request.measure(cmd.Context())
	}
	if request.choice.File != nil {
		request.window.Days = usage.MaxDays
	}
	measured, err := request.measure(cmd.Context())
	// These are about one floor over the whole history, which a ladder does not use.
	measured.Caveats = slices.DeleteFunc(measured.Caveats, func(caveat string) bool {
		return strings.HasPrefix(caveat, "The data begins inside the window") ||
			strings.HasPrefix(caveat, "The floor is 0 because")
	})
	return measured, err
}
