package advice

import (
	"cmp"
	"fmt"
	"math"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// CommittedProducts are those that a committed rate can be for. A plain reservation is not one: it has no discount.
var CommittedProducts = []string{string(SavingsPlan), string(ReservedInstance), string(Block), string(OutsideQuote)}

// Rates are the prices that a user gives, for one unit of the history and one hour. A rate of 0 is not given.
type Rates struct {
	OnDemand float64 `json:"on_demand_rate"`
	// Committed is for CommittedProduct. That defaults to a Savings Plan, or to a quote if no plan has such a term.
	Committed        float64 `json:"committed_rate"`
	CommittedProduct Product `json:"committed_product"`
	// TermMonths and SwapRight go with Committed. The term defaults to a year, and for a quote to the need's length.
	TermMonths int  `json:"term_months"`
	SwapRight  bool `json:"swap_right"`

	SavingsPlan      float64     `json:"savings_plan_rate"`
	ReservedInstance float64     `json:"reserved_instance_rate"`
	Block            float64     `json:"block_rate"`
	Quotes           []UnitQuote `json:"quotes"`
}

// UnitQuote is a Quote as a user gives it.
type UnitQuote struct {
	Name      string  `json:"name"`
	Rate      float64 `json:"rate"`
	Days      int     `json:"term_days"`
	SwapRight bool    `json:"swap_right"`
}

// AddTo prices a request that has its history. spell gives an argument's name as the user wrote it.
func (r Rates) AddTo(request *Request, spell func(argument string) string) error {
	request.spell = spell
	size := UnitsPerInstance(request.History, request.Pool.InstanceType)
	rate := func(perUnit float64, argument string) Rate {
		if perUnit == 0 {
			return Rate{}
		}
		return Rate{InstanceHour: perUnit * size, Source: spell(argument)}
	}
	prices := &request.Prices
	prices.OnDemand = rate(r.OnDemand, "on_demand_rate")
	prices.Block = rate(r.Block, "block_rate")
	if r.SavingsPlan != 0 {
		prices.SavingsPlans = []Term{{Rate: rate(r.SavingsPlan, "savings_plan_rate"), Years: 1}}
	}
	if r.ReservedInstance != 0 {
		prices.ReservedInstances = []Term{{Rate: rate(r.ReservedInstance, "reserved_instance_rate"), Years: 1}}
	}
	for _, quote := range r.Quotes {
		quoted := Rate{InstanceHour: quote.Rate * size, Source: "the quote " + quote.Name}
		request.Quotes = append(request.Quotes,
			Quote{Name: quote.Name, Rate: quoted, Days: quote.Days, SwapRight: quote.SwapRight})
	}
	if r.Committed != 0 {
		return r.addCommitted(request, rate(r.Committed, "committed_rate"), spell)
	}
	if r.CommittedProduct != "" || r.TermMonths != 0 || r.SwapRight {
		return fmt.Errorf("%s, %s and %s describe %s: give that too",
			spell("committed_product"), spell("term_months"), spell("swap_right"), spell("committed_rate"))
	}
	return nil
}

func (r Rates) addCommitted(request *Request, rate Rate, spell func(string) string) error {
	months := cmp.Or(r.TermMonths, 12)
	term := Term{Rate: rate, Years: map[int]int{12: 1, 36: 3}[months]}
	product := r.CommittedProduct
	if product == "" {
		product = SavingsPlan
		// AWS sells no plan of another length, and none of its plans is a contract with a right to swap.
		if term.Years == 0 || r.SwapRight {
			product = OutsideQuote
		}
		request.Caveats = append(request.Caveats, fmt.Sprintf(
			"%s is taken for the option %s. If it is another product's rate, say which with %s.",
			rate.Source, product, spell("committed_product")))
	}
	prices := &request.Prices
	switch product {
	case SavingsPlan:
		prices.SavingsPlans = append(prices.SavingsPlans, term)
	case ReservedInstance:
		prices.ReservedInstances = append(prices.ReservedInstances, term)
	case Block:
		if prices.Block.known() || r.TermMonths != 0 {
			return fmt.Errorf("a block has one rate, and lasts as long as the need: leave out %s and %s",
				spell("block_rate"), spell("term_months"))
		}
		prices.Block = rate
	default:
		days := int(math.Ceil(float64(r.TermMonths) * catalog.HoursPerMonth / day.Hours()))
		request.Quotes = append(request.Quotes,
			Quote{Name: "your supplier", Rate: rate, Days: days, SwapRight: r.SwapRight})
	}
	return nil
}
