package topology_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/topology"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func randomParts(random *rand.Rand, most, size int) []topology.Part {
	source := 1 + random.IntN(3*size)
	parts := []topology.Part{{Total: source, Free: source - random.IntN(2)}}
	for i := range 1 + random.IntN(most) {
		part := topology.Part{Name: fmt.Sprint("s", i), Total: random.IntN(size + 1), Want: random.IntN(size + 1)}
		if part.Free = part.Total; random.IntN(8) == 0 {
			part.Free = random.IntN(part.Total + 1)
		}
		parts = append(parts, part)
	}
	return parts
}

// take carries out a step by AWS's rules, and returns false if AWS would refuse it or displace an instance.
func take(parts []topology.Part, step topology.Step) bool {
	from, to := &parts[step.From], &parts[step.To]
	emptied := step.Count == from.Total
	if step.Count < 1 || step.Count > from.Free || step.Split != (to.Total == 0) || emptied && (step.Split || step.From == 0 || from.Want > 0) || to.Want == 0 && step.To != 0 {
		return false
	}
	from.Total, from.Free, to.Total, to.Free = from.Total-step.Count, from.Free-step.Count, to.Total+step.Count, to.Free+step.Count
	return true
}

func arrived(parts []topology.Part) bool {
	return !slices.ContainsFunc(parts[1:], func(p topology.Part) bool { return p.Total != p.Want })
}

func total(parts []topology.Part) (sum int) {
	for _, part := range parts {
		sum += part.Total
	}
	return sum
}

func reachable(parts []topology.Part) bool {
	left := total(parts)
	for _, part := range parts[1:] {
		if left -= part.Want; part.Want < part.Total-part.Free {
			return false
		}
	}
	return left >= max(1, parts[0].Total-parts[0].Free)
}

func TestRandomReshapes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for done := 0; done < 10_000; {
		start := randomParts(random, map[bool]int{true: 24, false: 7}[done%200 == 0], 8)
		steps, err := topology.Plan(start)
		if (err == nil) != reachable(start) {
			t.Fatalf("%+v: %v", start, err)
		}
		if err != nil {
			continue
		}
		done++
		// Stop anywhere, and plan again.
		parts := slices.Clone(start)
		for _, run := range [][]topology.Step{steps[:random.IntN(len(steps)+1)], nil} {
			if run == nil && len(steps) > 0 {
				run, err = topology.Plan(parts)
			}
			for _, step := range run {
				if !take(parts, step) {
					t.Fatalf("%+v: %+v is not safe at %+v", start, step, parts)
				}
			}
		}
		if again, _ := topology.Plan(parts); err != nil || !arrived(parts) || total(parts) != total(start) || len(again) > 0 {
			t.Fatalf("%+v ended as %+v, %v", start, parts, err)
		}
	}
}

// fewest tries every legal step, breadth first.
func fewest(start []topology.Part) int {
	seen := map[string]bool{}
	for depth, level := 0, [][]topology.Part{start}; ; depth++ {
		var next [][]topology.Part
		for _, parts := range level {
			if arrived(parts) {
				return depth
			}
			for from := range parts {
				for to := range parts {
					for count := 1; count <= parts[from].Free && from != to; count++ {
						after := slices.Clone(parts)
						if take(after, topology.Step{From: from, To: to, Count: count, Split: parts[to].Total == 0}) && !seen[fmt.Sprint(after)] {
							seen[fmt.Sprint(after)], next = true, append(next, after)
						}
					}
				}
			}
		}
		level = next
	}
}

func TestNoShorterPlanExists(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 400 {
		parts := randomParts(random, 4, 3)
		if steps, err := topology.Plan(parts); err == nil && len(steps) > fewest(parts) {
			t.Errorf("%+v: %d steps would do, not %+v", parts, fewest(parts), steps)
		}
	}
}

func TestRefusalsNameTheSliceAndTheWayOut(t *testing.T) {
	for want, parts := range map[string][]topology.Part{
		`The slice "a" must give up 3 instances, and has 1 free. Stop 2 that run in it, or leave it at least 3.`: {{Total: 1, Free: 1}, {Name: "a", Total: 4, Free: 1, Want: 1}},
		"The source would be left with 0 instances":                                                              {{Total: 4, Free: 4}, {Name: "a", Want: 4}},
	} {
		if _, err := topology.Plan(parts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
