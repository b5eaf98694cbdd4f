package ladder

import (
	"math"
	"slices"
	"sort"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

// bestLadder returns the weekly purchases, in multiples of step, that save the most on a demand known in advance.
//
// It is a circulation of least cost. The nodes are the hours at which a term can start or end. A purchase flows
// forward from its start to its end, and returns through each stretch between two nodes on the way. So the flow
// through a stretch is what is held in it, and the stretch's cost is convex in that.
func bestLadder(demand decide.Demand, termHours int, breakEven, step float64) []float64 {
	endOf := func(start int) int { return min(start+termHours, len(demand)) }
	var starts, nodes []int
	for start := 0; start < len(demand); start += weekHours {
		starts = append(starts, start)
		nodes = append(nodes, start, endOf(start))
	}
	bought := make([]float64, len(starts))
	if breakEven >= 1 {
		return bought
	}
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)

	net := newNetwork(len(nodes))
	var purchases []*arc
	for _, start := range starts {
		from, _ := slices.BinarySearch(nodes, start)
		to, _ := slices.BinarySearch(nodes, endOf(start))
		purchases = append(purchases, net.connect(from, to, free))
	}
	for node := 1; node < len(nodes); node++ {
		hours := newStretch(demand[nodes[node-1]:nodes[node]])
		net.connect(node, node-1, func(low, high int64) float64 {
			return breakEven*float64(len(hours.sorted)) - hours.busy(float64(low)*step, float64(high)*step)
		})
	}
	net.circulate(int64(math.Ceil(slices.Max(demand) / step)))

	for week, purchase := range purchases {
		bought[week] = float64(purchase.flow) * step
	}
	return bought
}

func free(_, _ int64) float64 { return 0 }

// stretch is the demand in a run of hours, in order of size.
type stretch struct{ sorted []float64 }

func newStretch(demand decide.Demand) stretch {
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
