package advice

import (
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// UnitsPerInstance is the size of an instance in a history's unit. It is 1 with no history, or no type.
func UnitsPerInstance(history *usage.History, instanceType string) float64 {
	if history == nil || instanceType == "" {
		return 1
	}
	return history.UnitsPerInstance[instanceType]
}

// sizeOf is 0 for a type that is not in the pool.
func (n need) sizeOf(instanceType string) float64 {
	if instanceType == n.Pool.InstanceType {
		return n.size
	}
	if n.History == nil {
		return 0
	}
	return n.History.UnitsPerInstance[instanceType]
}

// holdingsInPool has each ID once, and nothing that has ended.
func (n need) holdingsInPool() []Holding {
	kept := []Holding{}
	seen := map[string]bool{}
	for _, holding := range n.Held {
		ended := holding.End != nil && !holding.End.After(n.now)
		if ended || !n.Pool.mayHave(holding) || seen[holding.ID] || n.sizeOf(holding.InstanceType) == 0 {
			continue
		}
		seen[holding.ID] = holding.ID != ""
		kept = append(kept, holding)
	}
	return kept
}

// heldFrom names each place that was asked, and each that a holding came from.
func (n need) heldFrom() []string {
	sources := append([]string{}, n.HeldFrom...)
	for _, holding := range n.held {
		if !slices.Contains(sources, holding.Source) {
			sources = append(sources, holding.Source)
		}
	}
	return sources
}

// mayHave is false only for a holding that is known to be in another zone.
func (p Pool) mayHave(holding Holding) bool {
	return len(p.Zones) == 0 || slices.ContainsFunc(p.Zones, func(zone string) bool {
		theirs := holding.Zone
		if IsZoneID(zone) {
			theirs = holding.ZoneID
		}
		return theirs == "" || theirs == zone
	})
}

// level is a stretch of time in which the same units are held.
type level struct {
	span
	held float64
}

// levels cuts a span wherever a holding starts or ends.
func (n need) levels(whole span) []level { return levelsOf(n.held, whole, n.sizeOf) }

func levelsOf(holdings []Holding, whole span, sizeOf func(instanceType string) float64) []level {
	changes := map[time.Time]float64{}
	held := 0.0
	for _, holding := range holdings {
		during := whole
		if holding.Start != nil {
			during.from = later(whole.from, holding.Start.UTC())
		}
		if holding.End != nil {
			during.to = earlier(whole.to, holding.End.UTC())
		}
		if during.hours() > 0 {
			units := holding.Count * sizeOf(holding.InstanceType)
			changes[during.from] += units
			changes[during.to] -= units
		}
	}
	cuts := []time.Time{whole.from, whole.to}
	for at := range changes {
		cuts = append(cuts, at)
	}
	slices.SortFunc(cuts, time.Time.Compare)
	cuts = slices.Compact(cuts)

	var levels []level
	for i := 1; i < len(cuts); i++ {
		held = decimal.Round(held + changes[cuts[i-1]])
		levels = append(levels, level{span: span{from: cuts[i-1], to: cuts[i]}, held: held})
	}
	return levels
}

func (n need) mostHeld(during span) float64 {
	most := 0.0
	for _, level := range n.levels(during) {
		most = max(most, level.held)
	}
	return most
}

// overFloor is the most units by which the pool would be over its floor, with some instances more.
func (n need) overFloor(added int, during span) float64 {
	if n.floor == nil {
		return 0
	}
	return decimal.Round(max(0, n.mostHeld(during)+float64(added)*n.size-*n.floor))
}
