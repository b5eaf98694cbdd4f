package reservation

import (
	"sync"
	"time"
)

// index finds reservations in a listing without walking it.
type index struct {
	// byID has each reservation under its ID and its ARN.
	byID     map[string]*Reservation
	bySource map[string][]*Reservation
	byName   map[string][]*Reservation
	byFill   map[string][]*Reservation
	byPlace  map[place][]*Reservation
	// fingerprints holds a uint64 for each place, worked out on first use.
	fingerprints sync.Map
	// nameWanted counts the purchases that could be given each name, on first use.
	nameWanted map[ownedName]int
	countNames sync.Once
}

func newListing(at time.Time, all []Reservation) Listing {
	listing := Listing{At: at, All: all}
	listing.index = listing.indexed()
	return listing
}

func (l Listing) indexed() *index {
	if l.index != nil {
		return l.index
	}
	built := &index{
		byID:     map[string]*Reservation{},
		bySource: map[string][]*Reservation{},
		byName:   map[string][]*Reservation{},
		byFill:   map[string][]*Reservation{},
		byPlace:  map[place][]*Reservation{},
	}
	for i := range l.All {
		r := &l.All[i]
		built.byID[r.ID] = r
		if r.ARN != "" {
			built.byID[r.ARN] = r
		}
		if source := r.Tags[TagSource]; source != "" {
			built.bySource[source] = append(built.bySource[source], r)
		}
		if r.Name() != "" {
			built.byName[r.Name()] = append(built.byName[r.Name()], r)
		}
		if r.FillID() != "" {
			built.byFill[r.FillID()] = append(built.byFill[r.FillID()], r)
		}
		if r.Kind == Immediate || r.Kind == Future {
			built.byPlace[r.place()] = append(built.byPlace[r.place()], r)
		}
	}
	return built
}

// LiveNamed is an account's live reservation with a name, or the zero value.
func (l Listing) LiveNamed(owner, name string) Reservation {
	for _, r := range l.indexed().byName[name] {
		if r.Owner == owner && r.State.Live() {
			return *r
		}
	}
	return Reservation{}
}
