package sandbox

import (
	"cmp"
	"slices"
	"strings"
)

// index lets a call find its reservations, and check its limits, without walking all the others.
type index struct {
	byID map[string]*reservation
	// byTag has, for each value, all that ever carried it, since a lagging listing still matches an old tag.
	byTag map[tagKey]map[string]map[*reservation]bool
	// held counts the instances that take up each pool's capacity.
	held map[pool]int
	// vcpus counts what takes up each account's quota.
	vcpus map[accountRegion]int
}

type tagKey struct{ account, key string }

type accountRegion struct{ account, region string }

type pool struct {
	region, instanceType string
	zone                 zone
}

// footprint is what one reservation adds to the index's counts.
type footprint struct{ held, vcpus int }

func newIndex() index {
	return index{
		byID:  map[string]*reservation{},
		byTag: map[tagKey]map[string]map[*reservation]bool{},
		held:  map[pool]int{},
		vcpus: map[accountRegion]int{},
	}
}

func (f *facts) footprint() footprint {
	switch {
	case !f.live() || f.state == cancelling:
		return footprint{}
	case f.isBlock:
		return footprint{held: f.total}
	case f.state == active:
		return footprint{held: f.total, vcpus: f.total * vcpus(f.instanceType)}
	}
	return footprint{held: f.total, vcpus: max(f.total, f.wanted) * vcpus(f.instanceType)}
}

// update brings the index up to date with a reservation.
func (x index) update(r *reservation) {
	current := r.footprint()
	x.held[r.pool()] += current.held - r.counted.held
	x.vcpus[accountRegion{r.owner, r.region}] += current.vcpus - r.counted.vcpus
	r.counted = current

	for account, tags := range r.tags {
		for key, value := range tags {
			x.addTag(tagKey{account, key}, value, r)
		}
	}
}

func (x index) addTag(key tagKey, value string, r *reservation) {
	if x.byTag[key] == nil {
		x.byTag[key] = map[string]map[*reservation]bool{}
	}
	if x.byTag[key][value] == nil {
		x.byTag[key][value] = map[*reservation]bool{}
	}
	x.byTag[key][value][r] = true
}

// tagged returns the sets of reservations that ever had a value that matches one of the patterns.
func (x index) tagged(key tagKey, patterns []string) (sets []map[*reservation]bool, size int) {
	for _, pattern := range patterns {
		if isLiteral(pattern) {
			sets = append(sets, x.byTag[key][pattern])
			continue
		}
		for value, set := range x.byTag[key] {
			if wildcard(pattern, value) {
				sets = append(sets, set)
			}
		}
	}
	for _, set := range sets {
		size += len(set)
	}
	return sets, size
}

// byID takes an ID or an ARN, and returns nil if there is no such reservation.
func (s *Sandbox) byID(name string) *reservation {
	id := name[strings.LastIndex(name, "/")+1:]
	r := s.index.byID[id]
	if r == nil || name == id || name == r.arn() {
		return r
	}
	return nil
}

// candidates returns, oldest first, all that a listing could show. The caller still applies the filters.
func (s *Sandbox) candidates(account string, ids []string, wanted filters) []*reservation {
	var found []*reservation
	if len(ids) > 0 {
		for _, id := range ids {
			r := s.index.byID[id]
			if r != nil {
				found = append(found, r)
			}
		}
		return oldestFirst(found)
	}

	var narrowest []map[*reservation]bool
	fewest := len(s.reservations)
	for name, patterns := range wanted {
		key, isTag := strings.CutPrefix(name, "tag:")
		if !isTag {
			continue
		}
		sets, size := s.index.tagged(tagKey{account, key}, patterns)
		if size < fewest {
			narrowest, fewest = sets, size
		}
	}
	if fewest == len(s.reservations) {
		return s.reservations
	}
	for _, set := range narrowest {
		for r := range set {
			found = append(found, r)
		}
	}
	return oldestFirst(found)
}

// oldestFirst sorts in place and drops repeats. IDs have one width, and count up.
func oldestFirst(reservations []*reservation) []*reservation {
	slices.SortFunc(reservations, func(a, b *reservation) int { return cmp.Compare(a.id, b.id) })
	return slices.Compact(reservations)
}
