package decide

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// MixSpec asks how to pay for a history. Rates are per unit and hour.
type MixSpec struct {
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

// MixAssumptions have defaults where they are nil. The results echo them.
type MixAssumptions struct {
	Reserved            *float64 `json:"reserved_quantity"`
	PriceChange         *float64 `json:"price_change"`
	InterruptionsPerDay *float64 `json:"interruptions_per_day"`
	CheckpointMinutes   *float64 `json:"checkpoint_minutes"`
	RestartMinutes      *float64 `json:"restart_minutes"`
	JobHours            *float64 `json:"job_hours"`
}

// MixResult is the cost of each way to pay, in each scenario.
type MixResult struct {
	MixAssumptions
	Scenarios map[string]Scenario `json:"scenarios"`
	// The monthly cost of the work that spot interruptions make one repeat.
	InterruptionCost              float64  `json:"interruption_cost"`
	InterruptionCostNoCheckpoints float64  `json:"interruption_cost_without_checkpoints"`
	Lending                       *Lending `json:"lending"`
	Caveats                       []string `json:"caveats"`
}

// Scenario is the monthly cost of each way to pay.
type Scenario struct {
	Mix         float64 `json:"mix"`
	AllReserved float64 `json:"all_reserved"`
	AllOnDemand float64 `json:"all_on_demand"`
	Cheapest    string  `json:"cheapest"`
}

// Mix prices a reserved floor, spot for work that checkpoints and on-demand for the rest,
// against reserving the peak and reserving nothing.
func Mix(spec MixSpec) (MixResult, error) {
	assumed := spec.assumptions()
	err := spec.validate(assumed)
	if err != nil {
		return MixResult{}, err
	}
	demand := Demand(spec.History.Means())
	aboveReserved := demand.Above(*assumed.Reserved).Mean() * catalog.HoursPerMonth
	spotHours := aboveReserved * spec.CheckpointingShare
	month := mixMonth{
		spec:          spec,
		demand:        demand,
		reserved:      *assumed.Reserved,
		spotHours:     spotHours,
		onDemandHours: aboveReserved - spotHours,
	}

	hoursBetweenCheckpoints := min(*assumed.JobHours, *assumed.CheckpointMinutes/60)
	repeated := assumed.repeatedShare(hoursBetweenCheckpoints)
	repeatedWithoutCheckpoints := assumed.repeatedShare(*assumed.JobHours)
	effectiveSpotRate := spec.SpotRate * (1 + repeated)
	r := MixResult{
		MixAssumptions: assumed,
		Scenarios: map[string]Scenario{
			"today":         month.cost(1, effectiveSpotRate),
			"prices_rise":   month.cost(1+*assumed.PriceChange, effectiveSpotRate),
			"prices_fall":   month.cost(1-*assumed.PriceChange, effectiveSpotRate),
			"spot_dries_up": month.cost(1, spec.OnDemandRate),
		},
		InterruptionCost:              decimal.Round(spotHours * spec.SpotRate * repeated),
		InterruptionCostNoCheckpoints: decimal.Round(spotHours * spec.SpotRate * repeatedWithoutCheckpoints),
		Caveats: []string{
			"On-demand and spot capacity are taken to be there when asked for. For scarce GPUs they may not be.",
		},
	}
	if spotHours > 0 && effectiveSpotRate >= spec.OnDemandRate {
		r.Caveats = append(r.Caveats, "With its interruptions, spot costs more than on-demand.")
	}
	if spec.TrainingHistory != nil {
		r.Lending, err = lending(spec.History, *spec.TrainingHistory, spec.Reserved)
	}
	return r, err
}

func (s MixSpec) assumptions() MixAssumptions {
	return MixAssumptions{
		Reserved:            cmp.Or(s.Reserved, new(math.Floor(s.History.Floor()))),
		PriceChange:         cmp.Or(s.PriceChange, new(0.3)),
		InterruptionsPerDay: cmp.Or(s.InterruptionsPerDay, new(1.0)),
		CheckpointMinutes:   cmp.Or(s.CheckpointMinutes, new(30.0)),
		RestartMinutes:      cmp.Or(s.RestartMinutes, new(10.0)),
		JobHours:            cmp.Or(s.JobHours, new(24.0)),
	}
}

func (s MixSpec) validate(assumed MixAssumptions) error {
	err := checkRates(s.OnDemandRate, s.CommittedRate)
	if err != nil {
		return err
	}
	shareTooLarge := s.CheckpointingShare > 1 || *assumed.PriceChange >= 1
	lacksSpotRate := s.CheckpointingShare > 0 && s.SpotRate == 0
	if shareTooLarge || lacksSpotRate {
		return errors.New("checkpointing_share and price_change are shares below 1 (write 30% as 0.3), " +
			"and work on spot needs a spot_rate")
	}
	return nil
}

// repeatedShare is the extra time, as a share, to finish a stretch of work that starts again at each interruption.
// With interruptions at random, at a rate λ, a stretch of t hours takes (1/λ + restart)(e^λt - 1) on average.
func (a MixAssumptions) repeatedShare(stretchHours float64) float64 {
	perHour := *a.InterruptionsPerDay / dayHours
	restartHours := *a.RestartMinutes / 60
	if perHour == 0 || stretchHours == 0 {
		return perHour * restartHours
	}
	// Beyond e^30 the work never finishes, and the number only has to say so.
	interruptions := math.Expm1(min(30, perHour*stretchHours))
	hoursTaken := (1/perHour + restartHours) * interruptions
	return hoursTaken/stretchHours - 1
}

// mixMonth is how the mix serves a mean month.
type mixMonth struct {
	spec     MixSpec
	demand   Demand
	reserved float64
	// These are unit-hours.
	spotHours, onDemandHours float64
}

// cost multiplies on-demand and spot prices by priceFactor. What is committed keeps its price.
func (m mixMonth) cost(priceFactor, spotRate float64) Scenario {
	onDemandRate, committedRate := m.spec.OnDemandRate, m.spec.CommittedRate
	reservedCost := m.reserved * committedRate * catalog.HoursPerMonth
	costAbove := priceFactor * (m.spotHours*spotRate + m.onDemandHours*onDemandRate)
	peak := math.Ceil(slices.Max(m.demand))
	s := Scenario{
		Mix:         decimal.Round(reservedCost + costAbove),
		AllReserved: decimal.Round(peak * committedRate * catalog.HoursPerMonth),
		AllOnDemand: decimal.Round(priceFactor * m.demand.Mean() * onDemandRate * catalog.HoursPerMonth),
	}
	// A tie goes to the one that commits to less.
	switch min(s.AllOnDemand, s.Mix, s.AllReserved) {
	case s.AllOnDemand:
		s.Cheapest = "all_on_demand"
	case s.Mix:
		s.Cheapest = "mix"
	default:
		s.Cheapest = "all_reserved"
	}
	return s
}
