package ladder

import (
	"container/heap"
	"math"
	"math/bits"
	"slices"
)

// This file finds a circulation of least cost, with whole flows and convex costs, by capacity scaling:
// Ahuja, Magnanti and Orlin's algorithm for convex cost flows.
// Gonum has no such solver, and its dense simplex method would need a row for each hour.

// noise is the least difference in cost that is more than rounding.
const noise = 1e-9

// arc carries any flow from 0 up.
type arc struct {
	from, to int
	flow     int64
	// slope is the cost of each unit between two flows. It never falls as they rise.
	slope func(low, high int64) float64
}

// move is a way to send flow: along an arc, or back against what it carries.
type move struct {
	*arc
	backward bool
}

func (m move) ends() (from, to int) {
	if m.backward {
		return m.to, m.from
	}
	return m.from, m.to
}

type network struct {
	// moves are listed under the node that they leave.
	moves [][]move
	// excess is what flows into a node, less what flows out.
	excess []int64
	// potential prices the nodes so that no move has a negative cost, which lets Dijkstra's algorithm find paths.
	potential []float64
	// batch is the flow that each move sends. It halves down to 1.
	batch int64
}

func newNetwork(nodes int) *network {
	return &network{moves: make([][]move, nodes), excess: make([]int64, nodes), potential: make([]float64, nodes)}
}

func (n *network) connect(from, to int, slope func(low, high int64) float64) *arc {
	a := &arc{from: from, to: to, slope: slope}
	n.moves[from] = append(n.moves[from], move{arc: a})
	n.moves[to] = append(n.moves[to], move{arc: a, backward: true})
	return a
}

// circulate sets every arc's flow. No arc may gain from a flow above most.
func (n *network) circulate(most int64) {
	for n.batch = 1 << bits.Len64(uint64(most)); n.batch >= 1; n.batch /= 2 {
		for _, m := range slices.Concat(n.moves...) {
			// The flows were best for twice this batch, so one more batch on an arc is all that can gain.
			if n.cost(m) < -noise {
				n.send(m)
			}
		}
		for node := range n.excess {
			for n.excess[node] > 0 {
				n.sendToNearestDeficit(node)
			}
		}
	}
}

// cost is for each unit of a batch, net of the potentials. It is infinite for a move that cannot be made.
func (n *network) cost(m move) float64 {
	from, to := m.ends()
	net := n.potential[from] - n.potential[to]
	switch {
	case !m.backward:
		return net + m.slope(m.flow, m.flow+n.batch)
	case m.flow >= n.batch:
		return net - m.slope(m.flow-n.batch, m.flow)
	}
	return math.Inf(1)
}

func (n *network) send(m move) {
	from, to := m.ends()
	n.excess[from] -= n.batch
	n.excess[to] += n.batch
	if m.backward {
		m.flow -= n.batch
	} else {
		m.flow += n.batch
	}
}

// sendToNearestDeficit always finds one, since the moves that made the excess can be undone.
func (n *network) sendToNearestDeficit(source int) {
	distance := slices.Repeat([]float64{math.Inf(1)}, len(n.moves))
	reachedBy := make([]move, len(n.moves))
	distance[source] = 0
	waiting := &queue{}
	nearest := visit{node: source}
	for n.excess[nearest.node] >= 0 {
		for _, m := range n.moves[nearest.node] {
			_, to := m.ends()
			through := nearest.distance + max(0, n.cost(m))
			if through < distance[to] {
				distance[to], reachedBy[to] = through, m
				heap.Push(waiting, visit{node: to, distance: through})
			}
		}
		nearest = waiting.next(distance)
	}

	for node := range n.potential {
		n.potential[node] += min(distance[node], nearest.distance) - nearest.distance
	}
	for node := nearest.node; node != source; {
		n.send(reachedBy[node])
		node, _ = reachedBy[node].ends()
	}
}

type visit struct {
	node     int
	distance float64
}

// queue is a heap of visits, the nearest first.
type queue []visit

func (q *queue) Len() int           { return len(*q) }
func (q *queue) Less(i, j int) bool { return (*q)[i].distance < (*q)[j].distance }
func (q *queue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(v any)         { *q = append(*q, v.(visit)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// next passes over the visits to which a shorter way has since been found.
func (q *queue) next(distance []float64) visit {
	for {
		v := heap.Pop(q).(visit)
		if v.distance == distance[v.node] {
			return v
		}
	}
}
