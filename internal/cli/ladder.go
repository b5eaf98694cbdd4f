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
		Short: "Say how much to commit to this week, and replay that policy",
		Long: "Size a standing commitment that is topped up every week, so that it also runs off in steps.\n" +
			"It replays the same policy on the whole history, against the best possible ladder.",
		Example: "  capacity ladder usage.csv --term-days 182 --on-demand-rate 1 --committed-rate 0.75\n" +
			"  capacity ladder usage.csv --unit gpu --instance-types p5.48xlarge --region us-east-1 " +
			"--on-demand-rate 3.99 --committed-rate 3.19 --held 8,2027-03-01\n" +
			"  capacity ladder bill.parquet --unit hourly_spend --on-demand-rate 1 --committed-rate 0.72 " +
			"--inventory inventory.json",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args, env) },
	}
	f.usage.register(cmd, decide.BacktestWindowDays)
	flags := cmd.Flags()
	windowDays := flags.Lookup("window-days")
	windowDays.Usage = "days of history to read (default: all of a file, and five years of another source)"
	windowDays.DefValue = "0"
	flags.Float64Var(&f.spec.OnDemandRate, "on-demand-rate", 0, "on-demand price per unit and hour; 1 for hourly_spend")
	flags.Float64Var(&f.spec.CommittedRate, "committed-rate", 0, "committed price per unit and hour")
	flags.IntVar(&f.spec.TermDays, "term-days", 0, "length of each purchase (default 182, or 365 for hourly_spend)")
	choiceFlag(cmd, &f.limit, "limit", string(ladder.FloorLimit), "the most to hold; above the floor needs a waiver",
		string(ladder.FloorLimit), string(ladder.ForecastLimit))
	flags.StringArrayVar(&f.held, "held", nil,
		"`[TYPE=]COUNT[,END[,START]]` held: instances, or the history's units if it has no types, "+
			"or a Savings Plan's commitment; may be repeated")
	flags.Float64Var(&f.spec.HeldDiscount, "held-discount", 0,
		"for hourly_spend, the held Savings Plans' discount, such as 0.45 (default: from the bill, or else 0.72)")
	flags.StringArrayVar(&f.inventories, "inventory", nil,
		"what is held, as the JSON `FILE` of capacity inventory; may be repeated")
	flags.IntVar(&f.spec.MaxIgnoredHours, "max-ignored-hours", 0,
		"skipped or excluded hours that the reviewers allow in 90 days")
	choiceFlag(cmd, &f.format, "format", "text", "form of the output", "text", "json", "html")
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
