// Package flow finds a circulation of least cost, with whole flows and convex costs, by capacity scaling.
//
// It is written here because Gonum has no such solver, and its dense simplex method would need a column for each
// piece of each cost.
package flow

import (
	"container/heap"
	"math"
	"math/bits"
	"slices"
)

// noise is the least difference in cost that is more than rounding.
const noise = 1e-9

// Arc carries any flow from 0 up.
type Arc struct {
	from, to int
	Flow     int64
	slope    func(low, high int64) float64
}

// move is a way to send flow: along an arc, or back against what it carries.
type move struct {
	*Arc
	backward bool
}

func (m move) ends() (from, to int) {
	if m.backward {
		return m.to, m.from
	}
	return m.from, m.to
}

// Network is nodes, numbered from 0, and the arcs between them.
type Network struct {
	// moves are listed under the node that they leave.
	moves [][]move
	// excess is what flows into a node, less what flows out.
	excess []int64
	// potential prices the nodes so that no move has a negative cost, which lets Dijkstra's algorithm find paths.
	potential []float64
	// batch is the flow that each move sends. It halves down to 1.
	batch int64
}

// New makes a network with no arcs.
func New(nodes int) *Network {
	return &Network{moves: make([][]move, nodes), excess: make([]int64, nodes), potential: make([]float64, nodes)}
}

// Connect adds an arc. slope is the cost of each unit between two flows, and never falls as they rise.
func (n *Network) Connect(from, to int, slope func(low, high int64) float64) *Arc {
	a := &Arc{from: from, to: to, slope: slope}
	n.moves[from] = append(n.moves[from], move{Arc: a})
	n.moves[to] = append(n.moves[to], move{Arc: a, backward: true})
	return a
}

// Circulate sets every arc's flow. No arc may gain from a flow above most.
func (n *Network) Circulate(most int64) {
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
func (n *Network) cost(m move) float64 {
	from, to := m.ends()
	net := n.potential[from] - n.potential[to]
	switch {
	case !m.backward:
		return net + m.slope(m.Flow, m.Flow+n.batch)
	case m.Flow >= n.batch:
		return net - m.slope(m.Flow-n.batch, m.Flow)
	}
	return math.Inf(1)
}

func (n *Network) send(m move) {
	from, to := m.ends()
	n.excess[from] -= n.batch
	n.excess[to] += n.batch
	if m.backward {
		m.Flow -= n.batch
	} else {
		m.Flow += n.batch
	}
}

// sendToNearestDeficit always finds one, since the moves that made the excess can be undone.
func (n *Network) sendToNearestDeficit(source int) {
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
