package decide

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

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

// A Savings Plan runs for a year or for three.
const (
	shortPlanMonths = 12
	longPlanMonths  = 36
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
	// Now is what the history's age is judged by. If it is zero, the history is not judged.
	Now time.Time `json:"-"`
}

// BreakEvenResult is what a Quote comes to. A figure that the quote gives no basis for is nil.
type BreakEvenResult struct {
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
	// A loss is what the term costs beyond all on-demand if demand changes on its first day. It is 0 if it still pays.
	// The term is LossMonths long: the quote's, or else the longest that it earns, or the shortest Savings Plan.
	LossIfHalves *float64 `json:"loss_if_demand_halves"`
	LossIfEnds   *float64 `json:"loss_if_demand_ends"`
	LossMonths   int64    `json:"loss_term_months"`
	// OrderedQuantity is what the money is for: the quantity that was asked for, or else the recommended one in whole
	// instances, where the pool has one type.
	OrderedQuantity  *float64 `json:"ordered_quantity"`
	OrderedCostShare *float64 `json:"ordered_cost_share"`
	QuantityAsked    bool     `json:"-"`
	// Commitment is the Savings Plan that covers OrderedQuantity, in discounted dollars an hour.
	// It is nil for other units.
	Commitment *float64 `json:"commitment"`
	// WeakEvidence is true if the gate would deny the history under its default settings. The caveats say why.
	WeakEvidence  bool     `json:"weak_evidence"`
	HeldOverFloor *float64 `json:"held_over_floor"`

	RecommendedQuantity  *float64         `json:"recommended_quantity"`
	RecommendedInstances map[string]int64 `json:"recommended_instances"`
	ForecastQuantity     *float64         `json:"forecast_quantity"`
	DemandFalling        *bool            `json:"demand_falling"`
	OptimalQuantity      *float64         `json:"optimal_quantity"`
	OptimalCostShare     *float64         `json:"optimal_cost_share"`

	Caveats []string `json:"caveats"`
}

// BreakEven works out how busy a commitment must be to beat on-demand and, given a history, how one would have fared.
func BreakEven(q Quote) (BreakEvenResult, error) {
	err := q.validate()
	if err != nil {
		return BreakEvenResult{}, err
	}
	r := BreakEvenResult{
		BreakEvenUtilization: decimal.Round(q.breakEven()),
		Discount:             decimal.Round(1 - q.breakEven()),
		MaxTermMonths:        shortTermMonths,
		AlreadyCommitted:     q.AlreadyCommitted,
		SwapRight:            q.SwapRight,
		Quantity:             q.Quantity,
		OrderedQuantity:      q.Quantity,
		QuantityAsked:        q.Quantity != nil,
		WeakEvidence:         len(q.weaknesses()) > 0,
	}
	if q.SwapRight && r.Discount >= longTermDiscount {
		r.MaxTermMonths = longTermMonths
	}
	switch {
	case q.History != nil:
		// What the bill shows to be covered is held, whether or not the quote says so.
		q.AlreadyCommitted = max(q.AlreadyCommitted, q.History.Covered())
		r.addRecommendation(q)
		r.addOutcome(q)
	case q.Utilization != nil:
		r.addExpectation(q)
	}
	r.addCosts(q)
	r.addLosses(q)
	r.Caveats = r.caveats(q)
	return r, nil
}

func (q Quote) breakEven() float64 { return q.CommittedRate / q.OnDemandRate }

func (q Quote) countsSpend() bool { return q.History != nil && countsSpend(*q.History) }

func countsSpend(history usage.History) bool { return history.Unit == string(catalog.HourlySpend) }

// roomUnderFloor is the floor less what is held.
func (q Quote) roomUnderFloor() float64 {
	return decimal.Round(max(0, q.History.Floor()-q.AlreadyCommitted))
}

// isAmount is false of NaN too.
func isAmount(value float64) bool { return value >= 0 && !math.IsInf(value, 0) }

func checkRates(onDemand, committed float64) error {
	for _, rate := range []float64{onDemand, committed} {
		if !isAmount(rate) || rate == 0 {
			return errors.New("both rates must be above 0; spread an upfront fee over the hours of its term")
		}
	}
	return nil
}

func (q Quote) validate() error {
	err := checkRates(q.OnDemandRate, q.CommittedRate)
	if err != nil {
		return err
	}
	if q.Utilization != nil {
		if q.History != nil {
			return errors.New("give a history or a utilization, not both")
		}
		if !isAmount(*q.Utilization) || *q.Utilization > 1 {
			return fmt.Errorf("utilization is a share from 0 to 1, not %v: write 70%% as 0.7", *q.Utilization)
		}
	}
	badQuantity := q.Quantity != nil && !isAmount(*q.Quantity)
	if badQuantity || !isAmount(q.AlreadyCommitted) || q.TermMonths < 0 {
		return errors.New("the quantity, what is already committed and the term cannot be negative")
	}
	return nil
}

// addRecommendation also settles the quantity, if the quote has none.
func (r *BreakEvenResult) addRecommendation(q Quote) {
	recommended := 0.0
	hasDiscount := q.breakEven() < 1
	if hasDiscount {
		recommended = math.Floor(q.roomUnderFloor())
	}
	r.RecommendedQuantity = &recommended
	r.RecommendedInstances = q.History.Instances(recommended)
	r.Quantity = cmp.Or(q.Quantity, &recommended)
	r.OrderedQuantity = cmp.Or(q.Quantity, new(inWholeInstances(*q.History, recommended)))
	r.HeldOverFloor = rounded(max(0, q.AlreadyCommitted-q.History.Floor()))

	demand := Demand(q.History.Means())
	forecast := demand.Forecast(q.breakEven())
	r.ForecastQuantity = new(math.Floor(max(0, forecast-q.AlreadyCommitted)))
	r.DemandFalling = new(demand.Falling())
}

// inWholeInstances leaves a quantity as it is where the pool does not say which type would be ordered.
func inWholeInstances(history usage.History, quantity float64) float64 {
	instanceType := onlyType(history)
	if instanceType == "" {
		return quantity
	}
	return decimal.Round(float64(history.Instances(quantity)[instanceType]) * history.UnitsPerInstance[instanceType])
}

// onlyType is empty unless the pool has exactly one.
func onlyType(history usage.History) string {
	if len(history.UnitsPerInstance) != 1 {
		return ""
	}
	return slices.Collect(maps.Keys(history.UnitsPerInstance))[0]
}

// addOutcome replays the quantity over the demand above what is held.
func (r *BreakEvenResult) addOutcome(q Quote) {
	demand := Demand(q.History.Means()).Above(q.AlreadyCommitted)
	quantity, hours := *r.Quantity, float64(len(demand))
	served := demand.Served(quantity)

	r.AboveFloor = new(quantity > q.roomUnderFloor())
	r.IdleCost = rounded(max(0, quantity*hours-served) * q.CommittedRate)
	r.CostShare = costShare(demand, quantity, q.breakEven())
	r.OrderedCostShare = costShare(demand, *r.OrderedQuantity, q.breakEven())
	r.OptimalQuantity = new(demand.Best(q.breakEven()))
	r.OptimalCostShare = costShare(demand, *r.OptimalQuantity, q.breakEven())
	if quantity == 0 {
		r.Worthwhile = new(false)
		return
	}
	lastUnit := min(1, quantity)
	servedByLastUnit := served - demand.Served(quantity-lastUnit)
	r.Utilization = new(served / quantity / hours)
	r.MarginalUtilization = rounded(servedByLastUnit / lastUnit / hours)
	r.Worthwhile = new(decimal.Round(*r.Utilization) > r.BreakEvenUtilization)
}

// costShare is nil for a commitment beside no demand, which has no on-demand cost to compare with.
func costShare(demand Demand, quantity, breakEven float64) *float64 {
	switch {
	case quantity == 0:
		return new(1.0)
	case demand.Total() == 0:
		return nil
	}
	return rounded(1 - demand.Saving(quantity, breakEven)/demand.Total())
}

// addExpectation takes the user's own figure for the utilization.
func (r *BreakEvenResult) addExpectation(q Quote) {
	expected := *q.Utilization
	r.Utilization = &expected
	r.Worthwhile = new(expected > r.BreakEvenUtilization)
	if expected > 0 {
		r.CostShare = rounded(q.breakEven() / expected)
	}
}

func (r *BreakEvenResult) addCosts(q Quote) {
	if r.Quantity == nil {
		return
	}
	quantity := *r.OrderedQuantity
	if q.countsSpend() {
		cents := float64(decimal.Floor(100 * quantity * q.breakEven()))
		r.Commitment = rounded(cents / 100)
	}
	if r.Utilization != nil {
		utilization := *r.Utilization
		r.MonthlyIdleCost = rounded(quantity * (1 - utilization) * q.CommittedRate * catalog.HoursPerMonth)
		r.MonthlySaving = rounded(quantity * (utilization - q.breakEven()) * q.OnDemandRate * catalog.HoursPerMonth)
		// It is rounded only now, since a month's money would magnify the difference.
		r.Utilization = rounded(utilization)
	}
	if q.TermMonths > 0 {
		r.TermCost = rounded(quantity * q.CommittedRate * catalog.HoursPerMonth * float64(q.TermMonths))
	}
}

func (r *BreakEvenResult) addLosses(q Quote) {
	r.LossMonths = cmp.Or(q.TermMonths, r.MaxTermMonths)
	if q.countsSpend() {
		r.LossMonths = cmp.Or(q.TermMonths, shortPlanMonths)
	}
	if r.OrderedQuantity == nil {
		return
	}
	quantity := *r.OrderedQuantity
	hours := catalog.HoursPerMonth * float64(r.LossMonths)
	cost := quantity * q.CommittedRate * hours
	r.LossIfEnds = rounded(cost)
	if q.History == nil {
		return
	}
	halved := Demand(q.History.Means())
	for i := range halved {
		halved[i] /= 2
	}
	usedEachHour := halved.Above(q.AlreadyCommitted).Served(quantity) / float64(len(halved))
	r.LossIfHalves = rounded(max(0, cost-usedEachHour*hours*q.OnDemandRate))
}

func (q Quote) weaknesses() []string {
	if q.History == nil || q.Now.IsZero() {
		return nil
	}
	return Weaknesses(*q.History, q.Now)
}

func rounded(value float64) *float64 { return new(decimal.Round(value)) }

func isTrue(flag *bool) bool { return flag != nil && *flag }
