package ladder

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Held is a commitment that is already made. Starts is zero for one that has long run, and Expires for never.
type Held struct {
	// Quantity is in the history's unit. For hourly_spend it is the Savings Plan's commitment, as AWS shows it.
	Quantity float64 `json:"quantity"`
	// InstanceCount is given in place of Quantity. InstanceType may be empty for a pool of one type.
	InstanceCount float64   `json:"instance_count"`
	InstanceType  string    `json:"instance_type"`
	Starts        time.Time `json:"starts"`
	Expires       time.Time `json:"expires"`
	// Discount is a Savings Plan's, and 0 if it is not known.
	Discount float64 `json:"discount"`
	// IsForOneFamily marks an EC2 Instance Savings Plan, whose discount is deeper than a Compute plan's.
	IsForOneFamily bool `json:"-"`
}

func (s Spec) checkHeld(h Held) error {
	for _, amount := range []float64{h.Quantity, h.InstanceCount} {
		if usage.CheckValue(amount) != nil {
			return fmt.Errorf("%v cannot be held: give a number from 0 to %.0f", amount, float64(usage.MaxValue))
		}
	}
	switch {
	case !h.Expires.IsZero() && !h.Expires.After(h.Starts):
		return errors.New("it must end after it starts")
	case h.InstanceCount == 0:
		return nil
	case h.Quantity > 0:
		return errors.New("give a quantity or a count of instances, not both")
	case s.countsSpend():
		return errors.New("a ladder of spend holds Savings Plans: give the commitment in dollars an hour")
	case s.sizeOf(h.InstanceType) == 0:
		types := slices.Sorted(maps.Keys(s.History.UnitsPerInstance))
		return fmt.Errorf("say which of the pool's instance types it is: the pool has [%s]", words.Some(types))
	}
	return nil
}

// sizeOf is 0 for a type that is not in the pool. No type at all means the pool's only one.
func (s Spec) sizeOf(instanceType string) float64 {
	if instanceType == "" && len(s.History.UnitsPerInstance) == 1 {
		return s.step()
	}
	return s.History.UnitsPerInstance[instanceType]
}

func (h Held) endedBy(at time.Time) bool { return !h.Expires.IsZero() && !h.Expires.After(at) }

func (h Held) runsAt(at time.Time) bool { return !h.Starts.After(at) && !h.endedBy(at) }

// holdings are all in the history's unit.
type holdings []Held

// holdings turns instances into units, and a Savings Plan's commitment into the On-Demand dollars that it covers.
func (s Spec) holdings() holdings {
	if s.countsSpend() {
		return s.savingsPlans().covering
	}
	all := slices.Clone(s.Held)
	for i, held := range all {
		all[i].Quantity += held.InstanceCount * s.sizeOf(held.InstanceType)
	}
	return all
}

func (all holdings) at(at time.Time) float64 {
	total := 0.0
	for _, held := range all {
		if held.runsAt(at) {
			total += held.Quantity
		}
	}
	return decimal.Round(total)
}

// mostBetween counts what has yet to start too, since the gate holds every instant of a term to the floor.
func (all holdings) mostBetween(from, until time.Time) float64 {
	most := all.at(from)
	for _, held := range all {
		if held.Starts.After(from) && held.Starts.Before(until) {
			most = max(most, all.at(held.Starts))
		}
	}
	return most
}

// boughtThisWeek looks back six days and not seven, so that a weekly run may be some hours early.
// Nothing says when a queued purchase was made, so it counts if it starts within the weeks that a ladder takes to fill.
func (all holdings) boughtThisWeek(now time.Time) float64 {
	since, until := now.Add(-6*day), now.Add(queuedDays*day)
	total := 0.0
	for _, held := range all {
		isRecent := held.Starts.After(since) && held.Starts.Before(until)
		if isRecent && !held.endedBy(now) {
			total += held.Quantity
		}
	}
	return total
}

// withNoEnd is what runs now and will never run off.
func (all holdings) withNoEnd(now time.Time) float64 {
	endless := slices.DeleteFunc(slices.Clone(all), func(held Held) bool { return !held.Expires.IsZero() })
	return endless.at(now)
}

// endingsAfter adds up what ends at the same time.
func (all holdings) endingsAfter(now time.Time) []Ending {
	ending := slices.DeleteFunc(slices.Clone(all), func(held Held) bool {
		return held.Quantity == 0 || !held.Expires.After(now)
	})
	slices.SortStableFunc(ending, func(a, b Held) int { return a.Expires.Compare(b.Expires) })

	endings := []Ending{}
	for i, held := range ending {
		if i == 0 || !held.Expires.Equal(ending[i-1].Expires) {
			endings = append(endings, Ending{At: held.Expires.UTC(), Left: all.at(held.Expires)})
		}
		last := &endings[len(endings)-1]
		last.Quantity = decimal.Round(last.Quantity + held.Quantity)
	}
	return endings
}
