// Package topology divides a reservation into named slices, by splitting and moving free slots only. It never buys or cancels capacity.
package topology

import (
	"fmt"
	"math/bits"
	"slices"
)

// exactLimit is how many parts can change at once while the fewest steps are still searched for. Beyond it, equal amounts are paired.
const exactLimit = 16

// Part is the source, which comes first, or a slice. A new slice has a Total of 0, and one to remove has a Want of 0.
type Part struct {
	Name        string
	Total, Free int
	// Want is ignored for the source, which gets what is left.
	Want int
}

// Step takes slots from one part to another, by their places in the list. A split makes the part that it gives to.
type Step struct {
	From, To, Count int
	Split           bool
}

// Refusal is a layout that cannot be reached with free slots.
type Refusal struct {
	// Slice is empty for the source.
	Slice, Constraint, WayOut string
}

func (r *Refusal) Error() string {
	subject := "The source"
	if r.Slice != "" {
		subject = fmt.Sprintf("The slice %q", r.Slice)
	}
	return fmt.Sprintf("%s %s. %s.", subject, r.Constraint, r.WayOut)
}

// Plan gives the steps to a layout. Each takes only free slots that a part can spare, so any prefix of them is safe, and planning again from there finishes the job.
func Plan(parts []Part) ([]Step, error) {
	p := newPlanner(parts)
	if err := p.check(parts); err != nil {
		return nil, err
	}
	for _, group := range p.groups() {
		p.settle(group)
	}
	return p.steps, nil
}

type planner struct {
	totals, surplus []int
	steps           []Step
}

func newPlanner(parts []Part) *planner {
	p := &planner{totals: make([]int, len(parts)), surplus: make([]int, len(parts))}
	for i, part := range parts {
		p.totals[i] = part.Total
		if i > 0 {
			p.surplus[i] = part.Total - part.Want
			p.surplus[0] -= p.surplus[i]
		}
	}
	return p
}

// reachable reports whether Plan would find steps.
func reachable(parts []Part) bool { return newPlanner(parts).check(parts) == nil }

func (p *planner) check(parts []Part) error {
	if left := parts[0].Total - p.surplus[0]; left < 1 && p.surplus[0] > 0 {
		return &Refusal{"", fmt.Sprintf("would be left with %d instances, and AWS cancels a reservation that is emptied", left),
			fmt.Sprintf("Give the slices %d fewer, or raise the source's instance_count by that", 1-left)}
	}
	for i, part := range parts {
		ends := i > 0 && part.Want == 0
		if ends && p.surplus[i] > part.Free {
			return &Refusal{part.Name, fmt.Sprintf("is to end, and has instances running in %d of its %d slots", part.Total-part.Free, part.Total),
				"Only an empty slice can be merged back. Stop the instances first"}
		}
		if p.surplus[i] > part.Free {
			return &Refusal{part.Name, fmt.Sprintf("must give up %d instances, and has %d free", p.surplus[i], part.Free),
				fmt.Sprintf("Stop %d that run in it, or leave it at least %d", p.surplus[i]-part.Free, part.Total-part.Free)}
		}
	}
	return nil
}

// groups divides the parts into as many sets as possible that can settle among themselves, since a set of n takes n-1 steps.
func (p *planner) groups() [][]int {
	var groups [][]int
	var open []int
	for i, surplus := range p.surplus {
		if surplus != 0 {
			open = append(open, i)
		}
	}
	for i := 0; len(open) > exactLimit && i < len(open); i++ {
		if j := slices.IndexFunc(open, func(other int) bool { return p.surplus[other] == -p.surplus[open[i]] }); j > i {
			groups = append(groups, []int{open[i], open[j]})
			open, i = slices.Delete(slices.Delete(open, j, j+1), i, i+1), i-1
		}
	}
	if len(open) > exactLimit {
		return append(groups, open)
	}
	return append(groups, p.mostGroups(open)...)
}

// mostGroups finds the order of the parts in which the running surplus is most often 0, and cuts it there.
func (p *planner) mostGroups(open []int) (groups [][]int) {
	sets := 1 << len(open)
	sum, score := make([]int, sets), make([]int, sets)
	// began is the set as it was when its latest group started.
	began := make([]int, sets)
	members := func(set int) (group []int) {
		for ; set != 0; set &= set - 1 {
			group = append(group, open[bits.TrailingZeros(uint(set))])
		}
		return group
	}
	for set := 1; set < sets; set++ {
		sum[set], score[set] = sum[set&(set-1)]+p.surplus[open[bits.TrailingZeros(uint(set))]], -1
		for rest := set; rest != 0; rest &= rest - 1 {
			before := set &^ (rest & -rest)
			from, gain := began[before], 0
			if sum[before] == 0 {
				from = before
			}
			if sum[set] == 0 && !p.needsExtraStep(members(set&^from)) {
				gain = 1
			}
			if score[before]+gain > score[set] {
				score[set], began[set] = score[before]+gain, from
			}
		}
	}
	for set := sets - 1; set != 0; set = began[set] {
		groups = append(groups, members(set&^began[set]))
	}
	return groups
}

// stays is true of a part that exists, and will.
func (p *planner) stays(i int) bool { return p.totals[i] > 0 && p.totals[i] != p.surplus[i] }

// needsExtraStep is true where removed slices only feed new ones, since a split cannot take a slice's last slot.
func (p *planner) needsExtraStep(group []int) bool { return !slices.ContainsFunc(group, p.stays) }

// settle gives slots straight to the parts that need them where each step can finish a part, and otherwise pools them in one that stays.
func (p *planner) settle(group []int) {
	direct := planner{totals: slices.Clone(p.totals), surplus: slices.Clone(p.surplus), steps: slices.Clone(p.steps)}
	if direct.giveDirectly(group) {
		*p = direct
		return
	}
	pool := 0
	if i := slices.IndexFunc(group, p.stays); i >= 0 {
		pool = group[i]
	}
	for _, from := range group {
		if from != pool {
			p.take(from, pool, p.surplus[from])
		}
	}
	for _, to := range group {
		if to != pool {
			p.take(pool, to, -p.surplus[to])
		}
	}
}

// giveDirectly makes the new slices first, while removed ones still have slots to split off.
func (p *planner) giveDirectly(group []int) bool {
	share := func(from, to int) int { return min(p.surplus[from], -p.surplus[to]) }
	for _, to := range group {
		if p.totals[to] > 0 {
			continue
		}
		i := slices.IndexFunc(group, func(from int) bool { return share(from, to) > 0 && share(from, to) < p.totals[from] })
		if i < 0 {
			return false
		}
		p.take(group[i], to, share(group[i], to))
	}
	for _, to := range group {
		for _, from := range group {
			p.take(from, to, share(from, to))
		}
	}
	return true
}

func (p *planner) take(from, to, count int) {
	if count <= 0 {
		return
	}
	p.steps = append(p.steps, Step{From: from, To: to, Count: count, Split: p.totals[to] == 0 && to != 0})
	p.totals[from], p.surplus[from] = p.totals[from]-count, p.surplus[from]-count
	p.totals[to], p.surplus[to] = p.totals[to]+count, p.surplus[to]+count
}
