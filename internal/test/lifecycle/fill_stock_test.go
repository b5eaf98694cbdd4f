package lifecycle_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

var (
	fillTypes = []string{"g5.12xlarge", "g6.12xlarge"}
	fillZones = []string{"use1-az1", "use1-az2", "use1-az3"}
	allPlaces = fillTerms{types: fillTypes, zones: fillZones}.places()
)

// place is an instance type in a zone.
type place struct{ instanceType, zone string }

func (p place) String() string { return p.instanceType + " in " + p.zone }

func placeOf(h sandbox.Holding) place { return place{h.InstanceType, h.Zone} }

// counts are instances by place.
type counts map[place]int

func countsOf(holdings []sandbox.Holding) counts {
	all := counts{}
	for _, h := range holdings {
		if h.Live {
			all[placeOf(h)] += h.Total
		}
	}
	return all
}

func (c counts) total() int {
	total := 0
	for _, count := range c {
		total += count
	}
	return total
}

// String leaves out the places that have nothing.
func (c counts) String() string {
	var parts []string
	for _, at := range those(allPlaces, func(at place) bool { return c[at] != 0 }) {
		parts = append(parts, fmt.Sprintf("%d x %s", c[at], at))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// plenty is more than any sequence asks of a place.
const plenty = 500

var stockLevels = []int{0, 0, 0, 1, 2, 3, 5, 6, 9, 20}

// setStock says how many instances can be reserved in a place in all, with those that are reserved already.
func (f *fillWorld) setStock(at place, instances int) {
	f.stock[at] = instances
	f.cloud.Behave(func(b *sandbox.Behavior) {
		b.Capacity = nil
		for _, each := range allPlaces {
			limit := sandbox.Capacity{InstanceType: each.instanceType, Zone: each.zone, Instances: f.stock[each]}
			b.Capacity = append(b.Capacity, limit)
		}
	})
}

// offer leaves a place with that many instances that nobody has reserved.
func (f *fillWorld) offer(at place, free int) { f.setStock(at, countsOf(f.cloud.Holdings())[at]+free) }

func (s step) random() *rand.Rand { return rand.New(rand.NewPCG(uint64(s.target), uint64(s.size))) }

// stockChanges can also happen between a plan and its apply.
var stockChanges = []action{
	{"stock changes in one place", 12, onFills(changeStock)},
	{"stock changes everywhere", 6, onFills(stockEveryPlace)},
}

func stockEveryPlace(f *fillWorld, s step) string {
	random := s.random()
	for _, at := range allPlaces {
		f.offer(at, pick(stockLevels, random.Int()))
	}
	return fmt.Sprint("AWS has in all ", f.stock)
}

func changeStock(f *fillWorld, s step) string {
	at := pick(allPlaces, s.target)
	f.offer(at, pick(stockLevels[2:], s.size))
	return fmt.Sprintf("AWS has in all %d x %s", f.stock[at], at)
}

// shift changes the stock just before a call of an apply. It reports whether it did.
type shift func(sinceStart time.Duration) bool

func shiftStockBetweenCalls(f *fillWorld, s step) string {
	random, oneIn := s.random(), 1+s.size%4
	f.onlyArrivals = false
	f.shift = func(time.Duration) bool {
		if random.IntN(oneIn) > 0 {
			return false
		}
		f.offer(pick(allPlaces, random.Int()), pick(stockLevels, random.Int()))
		return true
	}
	return fmt.Sprintf("in the next apply, the stock changes before 1 call in %d", oneIn)
}

func deliverStockDuringApply(f *fillWorld, s step) string {
	r := pick(f.config.of(fill), 0)
	if r == nil {
		return ""
	}
	at, more, after := pick(r.places(), s.target), 1+s.size, time.Duration(1+s.size%3)*time.Minute
	arrived := false
	f.onlyArrivals = true
	f.shift = func(sinceStart time.Duration) bool {
		if arrived || sinceStart < after {
			return false
		}
		arrived = true
		f.setStock(at, f.stock[at]+more)
		return true
	}
	r.keepTrying = 10 * time.Minute
	return fmt.Sprintf("%s keeps trying for 10m, and %d x %s arrive %v into the next apply", r.address(), more, at, after)
}
