package decide

import (
	"errors"
	"fmt"
	"math"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// GPU prices fall and hardware is replaced, so only a deep discount with a right to swap earns the longer term.
const (
	shortTermMonths  = 6
	longTermMonths   = 12
	longTermDiscount = 0.40
)

// Quote is an offer, and what is known of the demand for it. Rates are per unit and hour.
type Quote struct {
	OnDemandRate  float64 `json:"on_demand_rate"`
	CommittedRate float64 `json:"committed_rate"`
	// At most one of History and Utilization is set.
	History     *usage.History `json:"history"`
	Utilization *float64       `json:"utilization"`
	// Quantity defaults to the recommendation.
	Quantity         *float64 `json:"quantity"`
	AlreadyCommitted float64  `json:"already_committed"`
	TermMonths       int64    `json:"term_months"`
	SwapRight        bool     `json:"swap_right"`
}

// BreakEven judges a Quote. A figure that the quote gives no basis for is nil.
type BreakEven struct {
	BreakEvenUtilization float64 `json:"break_even_utilization"`
	Discount             float64 `json:"discount"`
	MaxTermMonths        int64   `json:"max_term_months"`
	AlreadyCommitted     float64 `json:"already_committed"`
	SwapRight            bool    `json:"swap_right"`

	Quantity            *float64 `json:"quantity"`
	Utilization         *float64 `json:"utilization"`
	MarginalUtilization *float64 `json:"marginal_utilization"`
	Worthwhile          *bool    `json:"worthwhile"`
	AboveFloor          *bool    `json:"above_floor"`
	CostShare           *float64 `json:"cost_share"`
	// IdleCost is what the unused hours cost over the history.
	IdleCost        *float64 `json:"idle_cost"`
	MonthlyIdleCost *float64 `json:"monthly_idle_cost"`
	MonthlySaving   *float64 `json:"monthly_saving"`
	TermCost        *float64 `json:"term_cost"`

	RecommendedQuantity  *float64         `json:"recommended_quantity"`
	RecommendedInstances map[string]int64 `json:"recommended_instances"`
	ForecastQuantity     *float64         `json:"forecast_quantity"`
	DemandFalling        *bool            `json:"demand_falling"`
	OptimalQuantity      *float64         `json:"optimal_quantity"`
	OptimalCostShare     *float64         `json:"optimal_cost_share"`

	Caveats []string `json:"caveats"`
}

func (q Quote) validate() error {
	finite := func(value float64) bool { return value >= 0 && !math.IsInf(value, 0) }
	switch {
	case !finite(q.OnDemandRate) || q.OnDemandRate == 0 || !finite(q.CommittedRate) || q.CommittedRate == 0:
		return errors.New("both rates must be above 0; spread an upfront fee over the hours of its term")
	case q.History != nil && q.Utilization != nil:
		return errors.New("give a history or a utilization, not both")
	case q.Utilization != nil && !(*q.Utilization >= 0 && *q.Utilization <= 1):
		return fmt.Errorf("utilization is a share from 0 to 1, not %v: write 70%% as 0.7", *q.Utilization)
	case q.Quantity != nil && !finite(*q.Quantity), !finite(q.AlreadyCommitted), q.TermMonths < 0:
		return errors.New("the quantity, what is already committed and the term cannot be negative")
	}
	return nil
}

// Judge works out the break-even of a quote.
func Judge(q Quote) (BreakEven, error) {
	if err := q.validate(); err != nil {
		return BreakEven{}, err
	}
	ratio := q.CommittedRate / q.OnDemandRate
	b := BreakEven{
		BreakEvenUtilization: decimal.Round(ratio), Discount: decimal.Round(1 - ratio), MaxTermMonths: shortTermMonths,
		AlreadyCommitted: q.AlreadyCommitted, SwapRight: q.SwapRight, Quantity: q.Quantity, Caveats: []string{},
	}
	if q.SwapRight && b.Discount >= longTermDiscount {
		b.MaxTermMonths = longTermMonths
	}
	switch {
	case q.History != nil:
		b.replay(q, ratio)
	case q.Utilization != nil:
		b.Utilization, b.Worthwhile = q.Utilization, new(*q.Utilization > b.BreakEvenUtilization)
		if *q.Utilization > 0 {
			b.CostShare = rounded(ratio / *q.Utilization)
		}
	}
	if b.Quantity != nil && b.Utilization != nil {
		b.MonthlyIdleCost = rounded(*b.Quantity * (1 - *b.Utilization) * q.CommittedRate * catalog.HoursPerMonth)
		b.MonthlySaving = rounded(*b.Quantity * (*b.Utilization - ratio) * q.OnDemandRate * catalog.HoursPerMonth)
		b.Utilization = rounded(*b.Utilization)
	}
	if b.Quantity != nil && q.TermMonths > 0 {
		b.TermCost = rounded(*b.Quantity * q.CommittedRate * catalog.HoursPerMonth * float64(q.TermMonths))
	}
	b.addCaveats(q)
	return b, nil
}

func (b *BreakEven) replay(q Quote, ratio float64) {
	whole := Demand(q.History.Means())
	b.ForecastQuantity, b.DemandFalling = new(math.Floor(max(0, whole.Forecast(ratio)-q.AlreadyCommitted))), new(whole.Falling())
	demand := whole.Above(q.AlreadyCommitted)
	hours, total := float64(len(demand)), demand.Total()
	room := decimal.Round(max(0, q.History.Floor()-q.AlreadyCommitted))
	recommended := 0.0
	if ratio < 1 {
		recommended = math.Floor(room)
	}
	b.RecommendedQuantity, b.RecommendedInstances = &recommended, q.History.Instances(recommended)
	if b.Quantity == nil {
		b.Quantity = &recommended
	}
	quantity, best := *b.Quantity, demand.Best(ratio)
	served := demand.Served(quantity)
	b.OptimalQuantity, b.AboveFloor, b.Worthwhile = &best, new(quantity > room), new(false)
	b.IdleCost = rounded(max(0, quantity*hours-served) * q.CommittedRate)
	if quantity > 0 {
		lastUnit := min(1, quantity)
		b.Utilization = new(served / quantity / hours)
		b.MarginalUtilization = rounded((served - demand.Served(quantity-lastUnit)) / lastUnit / hours)
		b.Worthwhile = new(decimal.Round(*b.Utilization) > b.BreakEvenUtilization)
	}
	costShare := func(quantity float64) *float64 {
		switch {
		case quantity == 0:
			return new(1.0)
		case total == 0:
			return nil
		}
		return rounded(1 - demand.Saving(quantity, ratio)/total)
	}
	b.CostShare, b.OptimalCostShare = costShare(quantity), costShare(best)
}

func (b *BreakEven) addCaveats(q Quote) {
	if b.Discount <= 0 {
		b.Caveats = append(b.Caveats, "There is no discount, as with a capacity reservation alone. It is insurance: it secures capacity and saves nothing, and its idle cost is the premium.")
	}
	if b.DemandFalling != nil && *b.DemandFalling {
		b.Caveats = append(b.Caveats, "Demand is falling, so the floor of the months ahead may be lower than this one. Wait before committing.")
	}
	if b.AboveFloor != nil && *b.AboveFloor {
		b.Caveats = append(b.Caveats, "The quantity is above the floor, so part of it would have been idle.")
	}
	if b.MarginalUtilization != nil && *b.Worthwhile && *b.MarginalUtilization < b.BreakEvenUtilization {
		b.Caveats = append(b.Caveats, "The whole pays, but its last unit loses money: a smaller quantity saves more.")
	}
	if q.TermMonths > b.MaxTermMonths {
		b.Caveats = append(b.Caveats, fmt.Sprintf("The term of %d months is over the %d that this quote earns. Twelve need a discount of at least 40%% and a right to swap hardware.", q.TermMonths, b.MaxTermMonths))
	}
}

func rounded(value float64) *float64 { return new(decimal.Round(value)) }
