package decide

import (
	"math"
	"slices"
	"sort"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/flow"
)

// BestLadder returns what to buy at each of the starts, in multiples of step, to save the most on this demand.
// A term that outlasts the demand is cut at its end.
//
// It is a circulation of least cost. The nodes are the hours at which a term can start or end. A purchase flows
// forward from its start to its end, and returns through each stretch between two nodes on the way. So the flow
// through a stretch is what is held in it, and the stretch's cost is convex in that.
func (d Demand) BestLadder(starts []int, termHours int, breakEven, step float64) []float64 {
	endOf := func(start int) int { return min(start+termHours, len(d)) }
	var nodes []int
	for _, start := range starts {
		nodes = append(nodes, start, endOf(start))
	}
	bought := make([]float64, len(starts))
	if breakEven >= 1 {
		return bought
	}
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)

	net := flow.New(len(nodes))
	var purchases []*flow.Arc
	for _, start := range starts {
		from, _ := slices.BinarySearch(nodes, start)
		to, _ := slices.BinarySearch(nodes, endOf(start))
		purchases = append(purchases, net.Connect(from, to, free))
	}
	for node := 1; node < len(nodes); node++ {
		hours := newStretch(d[nodes[node-1]:nodes[node]])
		net.Connect(node, node-1, func(low, high int64) float64 {
			return breakEven*float64(len(hours.sorted)) - hours.busy(float64(low)*step, float64(high)*step)
		})
	}
	net.Circulate(int64(math.Ceil(slices.Max(d) / step)))

	for i, purchase := range purchases {
		bought[i] = float64(purchase.Flow) * step
	}
	return bought
}

func free(_, _ int64) float64 { return 0 }

// stretch is the demand in a run of hours, in order of size.
type stretch struct{ sorted []float64 }

func newStretch(demand Demand) stretch {
	return stretch{sorted: slices.Sorted(slices.Values(demand))}
}

// busy is the hours for which the units between two levels are in use, on average.
func (s stretch) busy(low, high float64) float64 {
	firstPartly := sort.SearchFloat64s(s.sorted, low)
	firstWholly := sort.SearchFloat64s(s.sorted, high)
	hours := float64(len(s.sorted) - firstWholly)
	for _, mean := range s.sorted[firstPartly:firstWholly] {
		hours += (mean - low) / (high - low)
	}
	return hours
}

// HeldEachHour lays each purchase over its term, as far as the demand goes.
func (d Demand) HeldEachHour(starts []int, bought []float64, termHours int) []float64 {
	held := make([]float64, len(d))
	for i, start := range starts {
		for hour := start; hour < min(start+termHours, len(d)); hour++ {
			held[hour] += bought[i]
		}
	}
	return held
}
