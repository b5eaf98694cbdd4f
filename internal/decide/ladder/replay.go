package ladder

import (
	"math"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// warmUpHours are the whole weeks that hold a floor's window.
const warmUpHours = 13 * weekHours

// Replay is how the policy would have fared, starting with nothing held.
//
// Every hour from Start to End is scored, and no other: a term that outlasts the data is charged, and earns, only up
// to End. The best ladder is scored in the same way. Money is in the rates' currency.
type Replay struct {
	Start     time.Time  `json:"start"`
	End       time.Time  `json:"end"`
	Purchases []Purchase `json:"purchases"`

	// OnDemandCost is the whole bill with no commitment. Saving is negative for a loss.
	OnDemandCost float64 `json:"on_demand_cost"`
	Saving       float64 `json:"saving"`
	SavingShare  float64 `json:"saving_share"`
	// The best ladder buys on the same days, for the same term and in the same steps, with no limit.
	BestSaving      float64 `json:"best_saving"`
	BestSavingShare float64 `json:"best_saving_share"`
	// HindsightShare is Saving over BestSaving, and 0 where no ladder saves anything.
	HindsightShare float64 `json:"hindsight_share"`
	// Utilization is the share of what was held that was used.
	Utilization float64 `json:"utilization"`
	// WorstDrawdown is the most that the running saving fell from an earlier high, week by week.
	WorstDrawdown float64 `json:"worst_drawdown"`
	// StillOwed is the cost of the hours after End, which no other figure counts.
	StillOwed float64 `json:"still_owed"`

	Weeks []Week `json:"weeks"`

	// weakWeeks had a floor that ignored too many hours, and so bought nothing.
	weakWeeks int
}

// Purchase is a quantity that is held for one term from At.
type Purchase struct {
	At       time.Time `json:"at"`
	Quantity float64   `json:"quantity"`
}

// Week is one week of a replay. The last may be cut short.
type Week struct {
	At time.Time `json:"at"`
	// Low is the least minimum of the week's hours. Mean and Peak are of their means.
	Low  float64 `json:"low"`
	Mean float64 `json:"mean"`
	Peak float64 `json:"peak"`
	// Limit is the floor or the forecast, as known at At. Held is above it while earlier purchases run off.
	Limit float64 `json:"limit"`
	// Held and BestHeld are means over the week, since terms may overlap for a day.
	Held     float64 `json:"held"`
	BestHeld float64 `json:"best_held"`
	// Saving is the policy's in this week.
	Saving float64 `json:"saving"`
}

func (s Spec) replay() *Replay {
	if len(s.History.Hours) <= warmUpHours {
		return nil
	}
	// An hour that was skipped or excluded has a mean of 0, since a commitment is paid for in it too.
	var demand decide.Demand
	for _, hour := range s.History.Hours[warmUpHours:] {
		demand = append(demand, hour.Mean)
	}
	r := &Replay{Start: s.timeOf(warmUpHours), End: s.dataEnd(), Purchases: []Purchase{}}
	termHours := s.TermDays * dayHours
	var starts []int
	for start := 0; start < len(demand); start += weekHours {
		starts = append(starts, start)
	}
	held := demand.HeldEachHour(starts, r.buyWeekly(s), termHours)
	best := demand.BestLadder(starts, termHours, s.breakEven(), s.step())
	bestHeld := demand.HeldEachHour(starts, best, termHours)
	r.addScores(s, demand, held, bestHeld)
	r.addWeeklyScores(s, demand, held, bestHeld)
	return r
}

// buyWeekly runs the policy, and returns each week's purchase.
func (r *Replay) buyWeekly(s Spec) []float64 {
	var bought []float64
	var held holdings
	for hour := warmUpHours; hour < len(s.History.Hours); hour += weekHours {
		at := s.timeOf(hour)
		outlook := s.outlookAt(hour)
		quantity := 0.0
		if s.ignoresTooMuch(outlook) {
			r.weakWeeks++
		} else {
			quantity = s.topUp(outlook, held, at)
		}
		bought = append(bought, quantity)
		if quantity > 0 {
			held = append(held, Held{Quantity: quantity, Starts: at, Expires: at.Add(s.term())})
			r.Purchases = append(r.Purchases, Purchase{At: at, Quantity: quantity})
		}

		week := Week{At: at, Limit: outlook.floor}
		if s.Limit == ForecastLimit {
			week.Limit = outlook.forecast
		}
		r.Weeks = append(r.Weeks, week)
	}
	return bought
}

// use is a ladder's unit-hours: those that are paid for, and those of them that serve demand.
type use struct{ paid, served float64 }

func useOf(demand decide.Demand, held []float64) use {
	var u use
	for hour, mean := range demand {
		u.paid += held[hour]
		u.served += min(mean, held[hour])
	}
	return u
}

// saving is in money. Spend is in money already, so only the ratio of its rates counts.
func (s Spec) saving(u use) float64 { return (u.served - u.paid*s.breakEven()) * s.unitPrice() }

func (s Spec) unitPrice() float64 {
	if s.countsSpend() {
		return 1
	}
	return s.OnDemandRate
}

func (r *Replay) addScores(s Spec, demand decide.Demand, held, bestHeld []float64) {
	policy := useOf(demand, held)
	bill := demand.Total() * s.unitPrice()
	saving := s.saving(policy)
	bestSaving := s.saving(useOf(demand, bestHeld))

	r.OnDemandCost = decimal.Round(bill)
	r.Saving = decimal.Round(saving)
	r.SavingShare = share(saving, bill)
	r.BestSaving = decimal.Round(bestSaving)
	r.BestSavingShare = share(bestSaving, bill)
	r.HindsightShare = share(saving, r.BestSaving)
	r.Utilization = share(policy.served, policy.paid)

	owedHours := 0.0
	for _, purchase := range r.Purchases {
		afterData := purchase.At.Add(s.term()).Sub(r.End)
		owedHours += purchase.Quantity * max(0, afterData.Hours())
	}
	r.StillOwed = decimal.Round(owedHours * s.breakEven() * s.unitPrice())
}

func (r *Replay) addWeeklyScores(s Spec, demand decide.Demand, held, bestHeld []float64) {
	drawdown := 0.0
	for i := range r.Weeks {
		from := i * weekHours
		until := min(from+weekHours, len(demand))
		week := &r.Weeks[i]
		week.Low = math.Inf(1)
		for _, hour := range s.History.Hours[warmUpHours:][from:until] {
			week.Low = min(week.Low, hour.Min)
		}
		week.Mean = decimal.Round(demand[from:until].Mean())
		week.Peak = slices.Max(demand[from:until])
		week.Held = decimal.Round(decide.Demand(held[from:until]).Mean())
		week.BestHeld = decimal.Round(decide.Demand(bestHeld[from:until]).Mean())
		week.Saving = decimal.Round(s.saving(useOf(demand[from:until], held[from:until])))

		drawdown = max(0, drawdown-week.Saving)
		r.WorstDrawdown = max(r.WorstDrawdown, decimal.Round(drawdown))
	}
}

// share is 0 of nothing.
func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return decimal.Round(part / whole)
}
