package decide

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// MixQuestion asks how to pay for a history. Rates are per unit and hour. A pointer that is nil has its default.
type MixQuestion struct {
	History       usage.History `json:"history"`
	OnDemandRate  float64       `json:"on_demand_rate"`
	CommittedRate float64       `json:"committed_rate"`
	SpotRate      float64       `json:"spot_rate"`
	// CheckpointingShare is of the demand above what is reserved.
	CheckpointingShare float64 `json:"checkpointing_share"`
	MixAssumptions
	// With a TrainingHistory, History is the serving that could lend to it.
	TrainingHistory *usage.History `json:"training_history"`
}

// MixAssumptions have defaults, which the results echo.
type MixAssumptions struct {
	Reserved            *float64 `json:"reserved_quantity"`
	PriceChange         *float64 `json:"price_change"`
	InterruptionsPerDay *float64 `json:"interruptions_per_day"`
	CheckpointMinutes   *float64 `json:"checkpoint_minutes"`
	RestartMinutes      *float64 `json:"restart_minutes"`
	JobHours            *float64 `json:"job_hours"`
}

// Scenario is the monthly cost of each way to pay.
type Scenario struct {
	Mix         float64 `json:"mix"`
	AllReserved float64 `json:"all_reserved"`
	AllOnDemand float64 `json:"all_on_demand"`
	Cheapest    string  `json:"cheapest"`
}

// Mix answers a MixQuestion.
type Mix struct {
	MixAssumptions
	Scenarios map[string]Scenario `json:"scenarios"`
	// The monthly cost of the work that spot interruptions make one repeat.
	InterruptionCost              float64  `json:"interruption_cost"`
	InterruptionCostNoCheckpoints float64  `json:"interruption_cost_without_checkpoints"`
	Lending                       *Lending `json:"lending"`
	Caveats                       []string `json:"caveats"`
}

// Lending is what serving could lend to training, in whole instances.
type Lending struct {
	InstanceType       string  `json:"instance_type"`
	Reserved           float64 `json:"reserved_instances"`
	ServingMinimum     float64 `json:"serving_minimum_instances"`
	AlwaysLendable     float64 `json:"always_lendable_instances"`
	MeanLendable       float64 `json:"mean_lendable_instances"`
	MostLendable       float64 `json:"most_lendable_instances"`
	UtilizationWithout float64 `json:"utilization_without_lending"`
	UtilizationWith    float64 `json:"utilization_with_lending"`
}

// rework is the extra time, as a share, to finish a stretch of work that starts again at each random interruption.
func rework(perHour, stretchHours, restartHours float64) float64 {
	if perHour == 0 || stretchHours == 0 {
		return perHour * restartHours
	}
	// Beyond e^30 the work never finishes, and the number only has to say so.
	return (1/perHour+restartHours)*math.Expm1(min(30, perHour*stretchHours))/stretchHours - 1
}

// Blend prices a reserved floor, spot for work that checkpoints and on-demand for the rest, against the two pure ways to pay.
func Blend(q MixQuestion) (m Mix, err error) {
	m.MixAssumptions = MixAssumptions{
		Reserved: cmp.Or(q.Reserved, new(math.Floor(q.History.Floor()))), PriceChange: cmp.Or(q.PriceChange, new(0.3)),
		InterruptionsPerDay: cmp.Or(q.InterruptionsPerDay, new(1.0)), CheckpointMinutes: cmp.Or(q.CheckpointMinutes, new(30.0)),
		RestartMinutes: cmp.Or(q.RestartMinutes, new(10.0)), JobHours: cmp.Or(q.JobHours, new(24.0)),
	}
	if err := (Quote{OnDemandRate: q.OnDemandRate, CommittedRate: q.CommittedRate}).validate(); err != nil {
		return m, err
	}
	if q.CheckpointingShare > 1 || *m.PriceChange >= 1 || q.CheckpointingShare > 0 && q.SpotRate == 0 {
		return m, errors.New("checkpointing_share and price_change are shares below 1 (write 30% as 0.3), and work on spot needs a spot_rate")
	}
	demand := Demand(q.History.Means())
	burst, perHour := demand.Above(*m.Reserved).Mean()*catalog.HoursPerMonth, *m.InterruptionsPerDay/24
	onSpot, repeated := burst*q.CheckpointingShare, rework(perHour, min(*m.JobHours, *m.CheckpointMinutes/60), *m.RestartMinutes/60)
	m.InterruptionCost = decimal.Round(onSpot * q.SpotRate * repeated)
	m.InterruptionCostNoCheckpoints = decimal.Round(onSpot * q.SpotRate * rework(perHour, *m.JobHours, *m.RestartMinutes/60))
	scenario := func(market, spotRate float64) Scenario {
		s := Scenario{
			Mix:         decimal.Round(*m.Reserved*q.CommittedRate*catalog.HoursPerMonth + market*(onSpot*spotRate+(burst-onSpot)*q.OnDemandRate)),
			AllReserved: decimal.Round(math.Ceil(slices.Max(demand)) * q.CommittedRate * catalog.HoursPerMonth),
			AllOnDemand: decimal.Round(market * demand.Mean() * q.OnDemandRate * catalog.HoursPerMonth),
		}
		s.Cheapest = []string{"all_on_demand", "mix", "all_reserved"}[slices.Index([]float64{s.AllOnDemand, s.Mix, s.AllReserved}, min(s.AllOnDemand, s.Mix, s.AllReserved))]
		return s
	}
	spot := q.SpotRate * (1 + repeated)
	m.Scenarios = map[string]Scenario{
		"today": scenario(1, spot), "prices_rise": scenario(1+*m.PriceChange, spot), "prices_fall": scenario(1-*m.PriceChange, spot), "spot_dries_up": scenario(1, q.OnDemandRate),
	}
	m.Caveats = []string{"On-demand and spot capacity are taken to be there when asked for. For scarce GPUs they may not be."}
	if onSpot > 0 && spot >= q.OnDemandRate {
		m.Caveats = append(m.Caveats, "With its interruptions, spot costs more than on-demand.")
	}
	if q.TrainingHistory != nil {
		m.Lending, err = lend(q.History, *q.TrainingHistory, q.Reserved)
	}
	return m, err
}

// lend takes serving to hold its peak, unless told what it reserves.
func lend(serving, training usage.History, reserved *float64) (*Lending, error) {
	if serving.Unit != training.Unit || len(serving.UnitsPerInstance) != 1 {
		return nil, errors.New("for lending, the two histories must have the same unit, and the serving pool one instance type")
	}
	l := Lending{InstanceType: slices.Collect(maps.Keys(serving.UnitsPerInstance))[0]}
	size := serving.UnitsPerInstance[l.InstanceType]
	whole := func(units float64) float64 { return math.Ceil(decimal.Round(units / size)) }
	l.Reserved, l.ServingMinimum = whole(slices.Max(serving.Means())), whole(serving.Floor())
	if reserved != nil {
		l.Reserved = math.Floor(decimal.Round(*reserved / size))
	}
	var lendable, own, borrowed Demand
	offset := int(serving.Start.Sub(training.Start).Hours())
	for i, hour := range serving.Hours {
		if j := i + offset; hour.Present && j >= 0 && j < len(training.Hours) && training.Hours[j].Present {
			idle := max(0, l.Reserved-whole(hour.Mean))
			lendable, own, borrowed = append(lendable, idle), append(own, min(hour.Mean, l.Reserved*size)), append(borrowed, min(idle*size, training.Hours[j].Mean))
		}
	}
	if len(lendable) == 0 {
		return nil, errors.New("the serving and training histories have no hour in common: give them the same window_end")
	}
	l.AlwaysLendable, l.MeanLendable, l.MostLendable = slices.Min(lendable), decimal.Round(lendable.Mean()), slices.Max(lendable)
	l.UtilizationWithout, l.UtilizationWith = share(own.Mean(), l.Reserved*size), share(own.Mean()+borrowed.Mean(), l.Reserved*size)
	return &l, nil
}
