package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// defaultAdviceDays is the longest block, and the longest term that the gate allows by default.
const defaultAdviceDays = 182

// The values of --account.
const (
	accountAuto = "auto"
	accountOn   = "on"
	accountOff  = "off"
)

// adviceFlags are the arguments of capacity_options, for every command that advises.
type adviceFlags struct {
	usage                      usageFlags
	start                      time.Time
	days, count                int
	quantity, alreadyCommitted float64
	reason, account            string

	rates            advice.Rates
	committedProduct string
	quotes           []string

	held, inventories, settings []string
	// takenNames come from the folder that the orders join.
	takenNames []string
}

func (f *adviceFlags) register(cmd *cobra.Command) {
	f.usage.register(cmd, usage.DefaultWindowDays)
	flags := cmd.Flags()
	timeFlag(flags, &f.start, "start", "`time` from which you need it, such as 2027-02-01 (default: tomorrow)")
	flags.IntVar(&f.days, "duration-days", defaultAdviceDays, "how many `days` you need it for")
	flags.IntVar(&f.count, "instance-count", 0, "`number` of instances (default: the floor, less what you hold)")
	flags.Float64Var(&f.quantity, "quantity", 0, "the same in `units` of the usage, rounded down to whole instances")
	cmd.MarkFlagsMutuallyExclusive("instance-count", "quantity")
	choiceFlag(cmd, &f.reason, "reason", "", "`why` you need it",
		"growth", decide.ReasonDeadline, decide.ReasonContention, decide.ReasonSingleTenant)

	flags.Float64Var(&f.rates.OnDemand, "on-demand-rate", 0, "on-demand `price` (default: AWS's)")
	flags.Float64Var(&f.rates.Committed, "committed-rate", 0, "`price` of the commitment that you were offered")
	choiceFlag(cmd, &f.committedProduct, "committed-product", "",
		"`kind` of that commitment (default: a Savings Plan, or a quote if it has another term or --swap-right)",
		advice.CommittedProducts...)
	flags.IntVar(&f.rates.TermMonths, "term-months", 0, "`months` that the commitment lasts (default 12)")
	flags.BoolVar(&f.rates.SwapRight, "swap-right", false, "its contract allows a swap to newer hardware")
	flags.Float64Var(&f.rates.SavingsPlan, "savings-plan-rate", 0, "`price` with a 1-year Compute Savings Plan")
	flags.Float64Var(&f.rates.ReservedInstance, "reserved-instance-rate", 0,
		"`price` with a 1-year zonal Reserved Instance")
	flags.Float64Var(&f.rates.Block, "block-rate", 0, "`price` in a Capacity Block (default: AWS's offers)")
	flags.StringArrayVar(&f.quotes, "quote", nil,
		"another vendor's `offer`, as NAME,RATE[,DAYS[,swap]]; may be repeated")

	flags.StringArrayVar(&f.held, "held", nil,
		"a `holding` of instances, as [TYPE=]COUNT[,END[,START]]; may be repeated")
	flags.Float64Var(&f.alreadyCommitted, "already-committed", 0, "`units` of the usage that you hold with no end")
	flags.StringArrayVar(&f.inventories, "inventory", nil,
		"what you hold, as a `file` from capacity inventory --format json")
	flags.StringArrayVar(&f.settings, "settings", nil,
		"the gate's settings `file`, whose approved outages are left out; several are merged")
	choiceFlag(cmd, &f.account, "account", accountAuto,
		"`when` to ask AWS for the prices, offers and holdings that no flag gives (auto asks if you have "+
			"credentials)",
		accountAuto, accountOn, accountOff)
}

// flagFor spells an argument of capacity_options as its flag.
func flagFor(argument string) string { return "--" + strings.ReplaceAll(argument, "_", "-") }

// checkAmounts refuses a 0 that was typed, which would otherwise pass for a flag that was left out.
func checkAmounts(cmd *cobra.Command) error {
	for _, name := range []string{
		"on-demand-rate", "committed-rate", "savings-plan-rate", "reserved-instance-rate", "block-rate",
		"instance-count", "quantity", "term-months",
	} {
		flag := cmd.Flags().Lookup(name)
		amount, isAmount := parseAmount(flag.Value.String())
		if flag.Changed && (!isAmount || amount == 0) {
			return fmt.Errorf("--%s is %s: give a number above 0, or leave it out", name, flag.Value)
		}
	}
	return nil
}

// parseAmount takes a finite number that is not negative.
func parseAmount(text string) (float64, bool) {
	amount, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return amount, err == nil && amount >= 0 && !math.IsInf(amount, 0)
}

func (f *adviceFlags) givenRates() (advice.Rates, error) {
	rates := f.rates
	rates.CommittedProduct = advice.Product(f.committedProduct)
	for _, text := range f.quotes {
		quote, isQuote := parseAdviceQuote(text)
		if !isQuote {
			return rates, fmt.Errorf("--quote %q is not a name, a rate and a term in days: "+
				"write it like acme,2.49,180 or acme,2.10,365,swap", text)
		}
		rates.Quotes = append(rates.Quotes, quote)
	}
	return rates, nil
}

func parseAdviceQuote(text string) (quote advice.UnitQuote, isQuote bool) {
	fields := strings.Split(text, ",")
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	if len(fields) == 4 && strings.EqualFold(fields[3], "swap") {
		quote.SwapRight = true
		fields = fields[:3]
	}
	if len(fields) == 3 {
		days, err := strconv.Atoi(fields[2])
		if err != nil || days < 1 {
			return quote, false
		}
		quote.Days = days
		fields = fields[:2]
	}
	if len(fields) != 2 || fields[0] == "" {
		return quote, false
	}
	quote.Name = fields[0]
	quote.Rate, isQuote = parseAmount(strings.TrimPrefix(fields[1], "$"))
	return quote, isQuote
}
